import { errorCode, isSystemError } from "../model/errors.ts";
import { MAX_MB } from "../model/limits.ts";
import { decodeText } from "../model/text.ts";
import { readChosen, readFound } from "./bounded-read.ts";

const ABSENT = new Set(["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG"]);

/** Runs a file operation, and gives undefined if its path does not exist. */
export function ifPresent<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if (ABSENT.has(errorCode(error) ?? "")) return undefined;
    throw error;
  }
}

/** For writes to a cache, whose failure (a read-only checkout, a full disk) must not stop an answer. */
export function ifPossible<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if (isSystemError(error)) return undefined;
    throw error;
  }
}

/** Undefined for a file that is absent or is not text. It refuses what `readFound` does. */
export function readText(path: string, limitMB: number = MAX_MB.otherFile): string | undefined {
  const bytes = ifPresent(() => readFound(path, limitMB));
  return bytes && decodeText(bytes)?.text;
}

/** As `readText`, for a file of the user's own, which may be a link to anywhere. */
export function readChosenText(path: string, limitMB: number = MAX_MB.otherFile): string | undefined {
  const bytes = ifPresent(() => readChosen(path, limitMB));
  return bytes && decodeText(bytes)?.text;
}
