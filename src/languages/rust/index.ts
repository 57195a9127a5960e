import type { Language } from "../language.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { imports } from "./imports.ts";
import { readMacros } from "./macros/index.ts";
import { modules } from "./modules.ts";
import { prepare } from "./prepare.ts";
import { references } from "./references.ts";

export const rust: Language = {
  id: "rust",
  extensions: [".rs"],
  grammar: { name: "rust", comments: new Set(["line_comment", "block_comment", "shebang"]), prepare },
  // These two are the first to see a tree.
  refine: readMacros,
  definitions,
  imports,
  format,
  references,
  modules,
};
