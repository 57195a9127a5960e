import fs from "node:fs";
import { resolve } from "node:path";
import type { Failure, Workspace } from "../../facts/bosatsu/core.ts";
import { resolveWorkspace, type SourceFile } from "../../facts/bosatsu/workspace.ts";
import { TrueupError } from "../../model/errors.ts";
import { decodeText } from "../../model/text.ts";
import { NearbyPackages } from "./bosatsu-nearby.ts";
import type { Sources } from "./sources.ts";

const SIZE_LIMIT_MB = 16;

/** A package that cannot be parsed or resolved is among the `failures`, and the others are kept. */
export function openBosatsu({ root, bosatsu }: Pick<Sources, "root" | "bosatsu">): Workspace {
  const files: SourceFile[] = [];
  const unread: Failure[] = [];
  for (const file of bosatsu) {
    const path = resolve(root, file);
    const isTooLarge = fs.statSync(path).size > SIZE_LIMIT_MB * 2 ** 20;
    const text = isTooLarge ? undefined : decodeText(fs.readFileSync(path))?.text;
    if (text !== undefined) files.push({ file, text });
    else {
      const message = isTooLarge ? `This file is larger than ${SIZE_LIMIT_MB} MiB.` : "This file is not text.";
      const hint = isTooLarge ? "Split it into several packages." : "Save it as UTF-8, or leave it out.";
      unread.push({ file, origin: "given", at: { line: 1, column: 1 }, code: "bosatsu-syntax", message, hint });
    }
  }
  const nearby = new NearbyPackages(root, SIZE_LIMIT_MB * 2 ** 20);
  const workspace = resolveWorkspace(files, (name, importer) => nearby.find(name, importer));
  return { ...workspace, failures: [...unread, ...workspace.failures] };
}

export function describeFailure({ file, at, message }: Failure): string {
  return `${file}:${at.line}:${at.column}: ${message}`;
}

/** Throws the first failure. A cause always comes before the failures of the packages that import it. */
export function requireResolved(workspace: Workspace): Workspace {
  const [first] = workspace.failures;
  if (first) throw new TrueupError({ code: first.code, message: describeFailure(first), hint: first.hint });
  return workspace;
}
