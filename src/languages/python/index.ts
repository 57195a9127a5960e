import type { Language } from "../language.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { indentationErrors } from "./indentation.ts";
import { imports, modules } from "./modules.ts";
import { prepare } from "./prepare.ts";
import { rebindings } from "./rebindings.ts";
import { references } from "./references.ts";

export const python: Language = {
  id: "python",
  extensions: [".py", ".pyi", ".pyw"],
  grammar: { name: "python", comments: new Set(["comment", "line_continuation"]), prepare },
  definitions,
  imports,
  rebindings,
  format,
  references,
  modules,
  syntaxErrors: indentationErrors,
};
