import type { Language } from "../language.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { imports, modules } from "./modules.ts";
import { references } from "./references.ts";

export const java: Language = {
  id: "java",
  extensions: [".java"],
  grammar: { name: "java", comments: new Set(["line_comment", "block_comment"]) },
  definitions,
  imports,
  format,
  references,
  modules,
};
