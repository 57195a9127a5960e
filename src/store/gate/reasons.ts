import { randomBytes } from "node:crypto";
import { TrueupError, UPGRADE_HINT } from "../../model/errors.ts";
import { isJsonObject, parsedJson } from "../../model/json.ts";
import { type Write, writeAtomically } from "../../system/atomic-write.ts";
import { confinedPath, REASONS } from "../workspace/layout.ts";
import { slugOf } from "../workspace/slugs.ts";
import { readWorkspaceFile } from "../workspace/workspace.ts";

const VERSION = 1;

export interface Reason {
  /** As the list for reviewers names them. A link is `FROM TO`. */
  subjects: string[];
  why: string;
}

/** The reason for a change that leaves no other place for one. Each has its own file, so branches never conflict. */
export function reasonFile(root: string, subjects: readonly string[], why: string): Write & { file: string } {
  const file = `${REASONS}/${slugOf(subjects[0] ?? "") || "reason"}-${randomBytes(4).toString("hex")}.json`;
  const content = `${JSON.stringify({ version: VERSION, subjects, why }, null, 2)}\n`;
  return { file, path: confinedPath(root, file), content };
}

export function keepReason(root: string, subjects: readonly string[], why: string): string {
  const { file, path, content } = reasonFile(root, subjects, why);
  writeAtomically(path, content);
  return file;
}

export function readReason(root: string, file: string): Reason {
  const { text } = readWorkspaceFile(root, file);
  const { version, subjects, why } = parsed(text);
  if (typeof version === "number" && version > VERSION)
    throw new TrueupError({
      code: "newer-format",
      message: `${file}:1: this has version ${version}, and this release reads version ${VERSION}.`,
      hint: UPGRADE_HINT,
    });
  const areTexts = Array.isArray(subjects) && subjects.every((subject) => typeof subject === "string");
  if (version === VERSION && areTexts && typeof why === "string") return { subjects, why };
  throw new TrueupError({
    code: "invalid-file",
    message: `${file}:1: this is not JSON with "version", "subjects" and "why".`,
    hint: 'Delete it, and give the reason again with: trueup justify SUBJECT --why "TEXT"',
  });
}

function parsed(text: string): Record<string, unknown> {
  const value = parsedJson(text);
  return isJsonObject(value) ? value : {};
}
