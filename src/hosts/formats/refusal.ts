import { TrueupError } from "../../model/errors.ts";

export function unparsable(file: string, line: number | undefined, cause: string): TrueupError {
  return new TrueupError({
    code: "invalid-host-file",
    message: `${file}${line === undefined ? "" : `:${line}`}: ${cause}`,
    hint: "Nothing was written. Correct that file and run this again, or name other hosts with --host.",
  });
}
