import type { Language } from "../language.ts";
import { definitions } from "./definitions.ts";
import { format } from "./format.ts";
import { imports } from "./imports.ts";
import { modules } from "./modules.ts";
import { prepareJavaScript, prepareJsx, prepareTypeScript } from "./prepare.ts";
import { rebindings } from "./rebindings.ts";
import { references } from "./references.ts";

const rules = { family: "javascript", definitions, imports, rebindings, format, references, modules };
const comments = new Set(["comment", "html_comment"]);

export const javascript: Language = {
  ...rules,
  id: "javascript",
  extensions: [".js", ".jsx", ".mjs", ".cjs"],
  grammar: { name: "javascript", comments, prepare: (source) => prepareJsx(prepareJavaScript(source)) },
};

export const typescript: Language = {
  ...rules,
  id: "typescript",
  extensions: [".ts", ".mts", ".cts"],
  grammar: { name: "typescript", comments, prepare: prepareTypeScript },
};

export const tsx: Language = {
  ...rules,
  id: "typescript",
  extensions: [".tsx"],
  grammar: { name: "tsx", comments, prepare: (source) => prepareJsx(prepareTypeScript(source)) },
};
