import fs from "node:fs";
import { resolve } from "node:path";
import { TrueupError } from "../../model/errors.ts";
import { decodeText } from "../../model/text.ts";
import { ifPresent } from "../../system/files.ts";

const MAX_FILE_MB = 256;

/** The text of a file that was named on the command line. */
export function textIn(cwd: string, file: string): string {
  const problem = (code: string, cause: string, hint: string): TrueupError =>
    new TrueupError({ code, message: `${file} ${cause}.`, hint });
  const path = resolve(cwd, file);
  const stats = ifPresent(() => fs.statSync(path));
  if (!stats || stats.isDirectory()) throw problem("no-such-file", "is not a file", "Check the path.");
  if (stats.size > MAX_FILE_MB * 2 ** 20)
    throw problem("too-large", `is larger than ${MAX_FILE_MB} MB`, "Give one run a file.");
  const decoded = decodeText(fs.readFileSync(path));
  if (!decoded) throw problem("invalid-file", "is not text", "Save it as JSON, in UTF-8.");
  return decoded.text;
}
