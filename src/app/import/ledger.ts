import fs from "node:fs";
import { digest } from "../../model/digest.ts";
import { refuseConflictMarkers } from "../../model/invalid-file.ts";
import { sorted } from "../../model/order.ts";
import { encodeText } from "../../model/text.ts";
import { confinedPath, FORMAT_VERSION, WORKSPACE } from "../../store/workspace/layout.ts";
import { readWorkspaceFile } from "../../store/workspace/workspace.ts";
import { YamlSource } from "../../store/workspace/yaml-fields.ts";
import { writeAtomically } from "../../system/atomic-write.ts";

const LEDGER_FILE = `${WORKSPACE}/imported.yaml`;

const HEADER = `# What \`trueup import\` has brought over, so that it never undoes a later edit, unlink or deletion.
# To import a deleted belief again, delete its line.
version: ${FORMAT_VERSION}
`;

export interface LedgerEntry {
  id: string;
  /** What the source has said so far. See `markOf`. */
  marks: Set<string>;
}

/** By importer, a space, and the draft's key. */
export type Ledger = Map<string, LedgerEntry>;

/** A short digest of one thing that a source said, such as a tick or a link. */
export function markOf(aspect: string, value: string): string {
  return digest(`${aspect} ${value}`).slice(0, 8);
}

/** The mark of a link. Unlike the others, it stays when the source stops saying it, so that an unlink is for good. */
export function linkMarkOf(relation: string, target: string): string {
  return `+${markOf(relation, target)}`;
}

export function linkMarksIn(entry: LedgerEntry | undefined): string[] {
  return [...(entry?.marks ?? [])].filter((mark) => mark.startsWith("+"));
}

export function readLedger(root: string): Ledger {
  if (!fs.existsSync(confinedPath(root, LEDGER_FILE))) return new Map();
  const { text } = readWorkspaceFile(root, LEDGER_FILE);
  refuseConflictMarkers(LEDGER_FILE, text);
  const entries = new YamlSource(LEDGER_FILE, text, 1).fields().expectVersion().section("imported");
  return new Map(
    entries.keys().map((key) => {
      const [id = "", marks = ""] = entries.texts(key);
      return [key, { id, marks: new Set(marks.split(" ").filter(Boolean)) }];
    }),
  );
}

export function writeLedger(root: string, ledger: Ledger): void {
  if (ledger.size === 0) return;
  const lines = [...ledger].map(
    ([key, { id, marks }]) => `  ${JSON.stringify(key)}: [${JSON.stringify(id)}, "${sorted(marks).join(" ")}"]\n`,
  );
  const text = `${HEADER}imported:\n${sorted(lines).join("")}`;
  const path = confinedPath(root, LEDGER_FILE);
  const original = fs.existsSync(path) ? readWorkspaceFile(root, LEDGER_FILE) : undefined;
  if (original?.text !== text) writeAtomically(path, encodeText(text, original));
}
