import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { writeAtomically } from "../../system/files.ts";
import { confinedPath, REASONS, slugOf } from "../workspace/layout.ts";

const VERSION = 1;

/**
 * Keeps the reason for a change that leaves no other place for one. Each has a file of its own, so branches never
 * conflict. A link's subject is `FROM TO`.
 */
export function keepReason(root: string, subjects: readonly string[], why: string): string {
  const file = `${REASONS}/${slugOf(subjects[0] ?? "") || "reason"}-${randomBytes(4).toString("hex")}.json`;
  fs.mkdirSync(confinedPath(root, REASONS), { recursive: true });
  writeAtomically(confinedPath(root, file), `${JSON.stringify({ version: VERSION, subjects, why }, null, 2)}\n`);
  return file;
}
