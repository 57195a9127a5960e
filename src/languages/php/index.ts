import type { Language } from "../language.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { imports, modules } from "./modules.ts";
import { references } from "./references.ts";

export const php: Language = {
  id: "php",
  extensions: [".php", ".phtml"],
  grammar: { name: "php", comments: new Set(["comment"]) },
  definitions,
  imports,
  format,
  references,
  modules,
};
