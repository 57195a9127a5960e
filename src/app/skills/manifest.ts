import fs from "node:fs";
import { join } from "node:path";
import { errorMessage, TrueupError } from "../../model/errors.ts";
import { isObject } from "../../skills/raw-json.ts";
import { readText } from "../../system/files.ts";
import { skillFolderHint } from "./nearby.ts";

const MANIFEST_VERSION = 1;

export interface Manifest {
  language?: string;
  run: string[];
  yield_version?: string;
  /** It was written for Yield, and is launched as Yield would. */
  isYield: boolean;
}

export function readManifest(dir: string): Manifest {
  const path = join(dir, "skill.json");
  const text = readText(path);
  if (text === undefined) {
    if (fs.existsSync(join(dir, "main.go"))) return { language: "go", run: ["go", "run", "."], isYield: true };
    throw new TrueupError({ code: "not-a-skill", message: `${dir} has no skill.json.`, hint: skillFolderHint(dir) });
  }
  const invalid = (problem: string, hint?: string): TrueupError =>
    new TrueupError({
      code: "invalid-manifest",
      message: `${path}: ${problem}.`,
      hint: hint ?? 'It should look like: {"version": 1, "language": "typescript", "run": ["node", "main.ts"]}',
    });
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw invalid(errorMessage(error));
  }
  if (!isObject(json)) throw invalid("it is not a JSON object");
  const { version = MANIFEST_VERSION, language, run, yield_version } = json;
  if (version !== MANIFEST_VERSION)
    throw invalid(
      `its version is ${JSON.stringify(version)}, and this trueup reads version ${MANIFEST_VERSION}`,
      "Correct it, or upgrade: npm install --global trueup@latest",
    );
  if (!Array.isArray(run) || !run[0] || !run.every((word) => typeof word === "string"))
    throw invalid('"run" must list a program and its arguments');
  if (language !== undefined && typeof language !== "string") throw invalid('"language" must be a string');
  if (yield_version !== undefined && typeof yield_version !== "string")
    throw invalid('"yield_version" must be a string');
  return { language, run, yield_version, isYield: yield_version !== undefined };
}
