import type { Program } from "../../facts/form.ts";
import { lowerProgram } from "../../facts/typescript/lower.ts";
import type { OpenedProgram } from "../../facts/typescript/opened.ts";
import { keepCompilerWarm } from "../../system/typescript.ts";

export { type OpenedTypeScript, openTypeScript } from "./typescript/open.ts";

export function lowerTypeScript(opened: OpenedProgram): Program {
  const program = lowerProgram(opened);
  keepCompilerWarm();
  return program;
}
