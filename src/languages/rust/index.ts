import type { Language } from "../language.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { imports } from "./imports.ts";
import { modules } from "./modules.ts";
import { parse } from "./parser/index.ts";
import { references } from "./references.ts";

export const rust: Language = {
  id: "rust",
  extensions: [".rs"],
  parse,
  definitions,
  imports,
  format,
  references,
  modules,
};
