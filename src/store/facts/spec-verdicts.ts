import fs from "node:fs";
import { TrueupError, UPGRADE_HINT } from "../../model/errors.ts";
import { writeOutput } from "../../system/atomic-write.ts";
import { ifPresent, readChosenText } from "../../system/files.ts";

export const SPEC_FORMAT = { format: "trueup-spec-verdicts", version: 1 };

const SOURCE_FILE = /\.(?:bosatsu|[cm]?[jt]sx?)$/i;

/** `typed` is the path as the user gave it. */
export function requireReplaceable(path: string, typed: string): void {
  const refuse = (message: string, hint = "Name another file for --output.", code = "invalid-output") =>
    new TrueupError({ code, message, hint });
  const stats = ifPresent(() => fs.statSync(path));
  if (!stats) return;
  if (!stats.isFile()) throw refuse(`${typed} is not a file.`);
  if (SOURCE_FILE.test(path)) throw refuse(`${typed} is source code, which --output would overwrite.`);
  const version = versionOf(readChosenText(path) ?? "");
  if (version > SPEC_FORMAT.version) {
    const message = `${typed} holds verdicts in format ${version}, and this trueup writes format ${SPEC_FORMAT.version}.`;
    throw refuse(message, UPGRADE_HINT, "newer-format");
  }
}

/** Zero for anything but saved verdicts. */
function versionOf(text: string): number {
  try {
    const { format, version } = JSON.parse(text);
    return format === SPEC_FORMAT.format ? Number(version) : 0;
  } catch {
    return 0;
  }
}

export function writeSpecVerdicts(path: string, verdicts: typeof SPEC_FORMAT): void {
  writeOutput(path, `${JSON.stringify(verdicts, undefined, 2)}\n`);
}
