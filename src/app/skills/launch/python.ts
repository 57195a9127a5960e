import fs from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { TrueupError } from "../../../model/errors.ts";
import { assetPath } from "../../../system/assets.ts";
import type { LaunchManifest, LaunchPlan } from "./plan.ts";

const IS_WINDOWS = process.platform === "win32";
const NAMES = ["python", "python3"];

function isProgram(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  } catch {
    return false;
  }
}

function findPython(dir: string, asked: string): string {
  if (process.env.YIELD_PYTHON) return process.env.YIELD_PYTHON;
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const names = [...new Set([asked, ...NAMES])];
  const files = IS_WINDOWS ? [...names, "py"].map((name) => `${name}.exe`) : names;
  const found = [
    resolve(dir, ".venv", IS_WINDOWS ? "Scripts/python.exe" : "bin/python"),
    ...files.flatMap((file) => folders.map((folder) => resolve(folder, file))),
  ].find(isProgram);
  if (found) return found;
  throw new TrueupError({
    code: "missing-toolchain",
    message: "This skill needs Python, and neither python nor python3 is on the PATH.",
    hint: "Install Python 3.9 or later, or set YIELD_PYTHON to its path.",
  });
}

/** Finds the interpreter, and puts the SDK on its path. Any other launcher, such as `uv run`, gets the path only. */
export function pythonPlan(dir: string, manifest: LaunchManifest): LaunchPlan | undefined {
  const [program = "", ...args] = manifest.run;
  const isPlainPython = NAMES.includes(program);
  if (!isPlainPython && manifest.language !== "python") return undefined;
  const sdk = assetPath("../sdk/python");
  return {
    argv: [isPlainPython ? findPython(dir, program) : program, ...args],
    env: {
      PYTHONPATH: [process.env.PYTHONPATH, sdk, join(sdk, "stand_in")].filter(Boolean).join(delimiter),
      // Python trusts bytecode by size and whole seconds, so it could run a helper as it was before a quick edit.
      PYTHONDONTWRITEBYTECODE: "1",
    },
  };
}
