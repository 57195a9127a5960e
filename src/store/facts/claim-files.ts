import fs from "node:fs";
import { applyEdits } from "jsonc-parser";
import type { Claim } from "../../facts/claims/claim.ts";
import type { Renaming } from "../../facts/claims/following.ts";
import { parseClaims } from "../../facts/claims/parse.ts";
import { TrueupError } from "../../model/errors.ts";
import type { Location } from "../../model/finding.ts";
import { invalidFile } from "../../model/invalid-file.ts";
import { isJsonObject } from "../../model/json.ts";
import { MAX_MB } from "../../model/limits.ts";
import { decodeText, encodeText } from "../../model/text.ts";
import type { Write } from "../../system/atomic-write.ts";
import { readChosen, readFound } from "../../system/bounded-read.ts";
import { ifPresent } from "../../system/files.ts";
import { JsonSource } from "../json-source.ts";
import { CLAIMS, confinedPath } from "../workspace/layout.ts";
import { readWorkspaceFile, workspaceFilesIn } from "../workspace/workspace.ts";

export interface WrittenClaim {
  claim: Claim;
  at: Location;
}

export function claimsIn(file: string, text: string): WrittenClaim[] {
  const source = new JsonSource(file, text);
  const claims = parseClaims(source.value, (...problem) => source.problem(...problem));
  const list = isJsonObject(source.value) ? ["claims"] : [];
  return claims.map((claim, index) => ({ claim, at: { file, line: source.lineOf([...list, index]) } }));
}

/** Those in a file that the user named. `path` may be 0, for standard input. `shown` is the name for messages. */
export function readClaims(path: string | 0, shown: string): WrittenClaim[] {
  const stats = path === 0 ? undefined : ifPresent(() => fs.statSync(path));
  if (path !== 0 && (!stats || stats.isDirectory()))
    throw new TrueupError({
      code: "no-such-path",
      message: `${shown} is not a file of claims.`,
      hint: "The claims come first: trueup facts verify CLAIMS.json [PATH…]",
    });
  return claimsInBytes(shown, readChosen(path, MAX_MB.workspaceFile, shown));
}

/** Those in a file of the repository. */
export function readOwnClaims(root: string, file: string): WrittenClaim[] {
  return claimsInBytes(file, readFound(confinedPath(root, file), MAX_MB.workspaceFile, file));
}

/** A file of claims with new names in place of old ones. Its comments, layout and encoding stay. */
export function withNewNames(
  root: string,
  file: string,
  claims: readonly { index: number; renamings: readonly Renaming[] }[],
): Write {
  const original = readWorkspaceFile(root, file);
  const source = new JsonSource(file, original.text);
  const list = isJsonObject(source.value) ? ["claims"] : [];
  const edits = claims.flatMap(({ index, renamings }) =>
    renamings.map(({ at, was, now }) => {
      const span = source.spanOf([...list, index, ...at]);
      if (span?.value === was) return { offset: span.offset, length: span.length, content: JSON.stringify(now) };
      throw new TrueupError({
        code: "changed-meanwhile",
        message: `${file} was changed by another program while this command ran, so nothing was written.`,
        hint: "Run it again.",
      });
    }),
  );
  return { path: confinedPath(root, file), content: encodeText(applyEdits(original.text, edits), original) };
}

function claimsInBytes(shown: string, bytes: Buffer): WrittenClaim[] {
  const text = decodeText(bytes)?.text;
  if (text === undefined) throw invalidFile(shown, 1, "this is not text.", "Save it as JSON, in UTF-8.");
  return claimsIn(shown, text);
}

/** The claims that a workspace stands by. */
export function standingClaims(root: string): WrittenClaim[] {
  return standingClaimFiles(root).flatMap((file) => readOwnClaims(root, file));
}

export function standingClaimFiles(root: string): string[] {
  return workspaceFilesIn(root, CLAIMS, (file) => {
    if (/\.(?:ya?ml|toml|json[l5]|json\.txt)$/i.test(file))
      throw invalidFile(
        file,
        1,
        "claims in this file would never be judged.",
        "Write them as NAME.json, or move the file.",
      );
    return /\.jsonc?$/i.test(file);
  });
}
