import type { OpenedProgram } from "../../facts/typescript/opened.ts";
import { ProjectModules } from "../../facts/typescript/sampling/modules.ts";
import { Sandbox, type SandboxOptions } from "../../system/sandbox/sandbox.ts";

/** A sandbox whose scripts can call `__trueup.load(path)` for any of the project's own files. */
export function projectSandbox(opened: OpenedProgram, options: SandboxOptions): Sandbox {
  return new Sandbox(new ProjectModules(opened), options);
}
