import fs from "node:fs";
import { join } from "node:path";
import { TrueupError } from "../../model/errors.ts";
import { PARTS, type Part, SEVERITIES, type Severity } from "../../model/finding.ts";
import { isJsonObject, type JsonObject } from "../../model/json.ts";
import { sorted } from "../../model/order.ts";
import { writeAtomically } from "../../system/files.ts";
import { BASELINE_FILE, confinedPath } from "../workspace/layout.ts";
import { readWorkspaceFile } from "../workspace/workspace.ts";

const HEADER = { format: "trueup-baseline", version: 1 };

/** A finding that is known, and passes. */
export interface BaselineEntry {
  part: Part;
  subject: string;
  rule: string;
  severity: Severity;
  fingerprint: string;
  why?: string;
}

export interface WrittenEntry {
  entry: BaselineEntry;
  line: number;
}

/** Undefined if there is no baseline. */
export function readBaseline(root: string): WrittenEntry[] | undefined {
  if (!fs.existsSync(join(root, BASELINE_FILE))) return undefined;
  const rows = readWorkspaceFile(root, BASELINE_FILE)
    .text.split("\n")
    .flatMap((text, index) => (text.trim() === "" ? [] : [{ value: objectIn(text, index + 1), line: index + 1 }]));
  // Two branches that each began a baseline leave two headers when both sides are kept.
  const headers = rows.filter(({ value }) => value.format === HEADER.format);
  const newer = headers.find(({ value }) => value.version !== HEADER.version);
  if (newer) {
    const cause = `this has version ${JSON.stringify(newer.value.version)}, and this release reads version ${HEADER.version}.`;
    throw problem(newer.line, cause, "Upgrade with: npm install trueup@latest", "newer-format");
  }
  if (rows.length > 0 && headers.length === 0)
    throw problem(1, "the header is missing.", `Make this the first line: ${JSON.stringify(HEADER)}`);
  return rows.filter((row) => !headers.includes(row)).map(({ value, line }) => ({ entry: entryIn(value, line), line }));
}

/** One entry a line, sorted, so that branches conflict only on neighbouring entries. With none, the file is removed. */
export function writeBaseline(root: string, entries: readonly BaselineEntry[]): void {
  const path = confinedPath(root, BASELINE_FILE);
  if (entries.length === 0) fs.rmSync(path, { force: true });
  else {
    const lines = sorted(new Set(entries.map((entry) => JSON.stringify(entry))));
    const end = fs.existsSync(path) && fs.readFileSync(path).includes("\r\n") ? "\r\n" : "\n";
    writeAtomically(path, [JSON.stringify(HEADER), ...lines, ""].join(end));
  }
}

function problem(line: number, cause: string, hint: string, code = "invalid-file"): TrueupError {
  return new TrueupError({ code, message: `${BASELINE_FILE}:${line}: ${cause}`, hint });
}

const DELETE_IT = "Delete that line. If its finding should still pass, run: trueup baseline";

function objectIn(text: string, line: number): JsonObject {
  if (/^(?:<{7}|={7}|>{7})/.test(text)) {
    const hint = "Keep both sides' lines, then run: trueup baseline --prune";
    throw problem(line, "this is a merge conflict marker.", hint, "merge-conflict");
  }
  try {
    const value: unknown = JSON.parse(text);
    if (isJsonObject(value)) return value;
  } catch {
    // Reported below.
  }
  throw problem(line, "each line must be one JSON object.", DELETE_IT);
}

function entryIn(value: JsonObject, line: number): BaselineEntry {
  const text = <Text extends string>(key: string, choices?: readonly Text[]): Text => {
    const found = value[key] as Text;
    if (typeof found === "string" && (choices?.includes(found) ?? true)) return found;
    throw problem(line, `"${key}" must be ${choices ? `one of ${choices.join(", ")}` : "text"}.`, DELETE_IT);
  };
  return {
    part: text("part", PARTS),
    subject: text("subject"),
    rule: text("rule"),
    severity: text("severity", SEVERITIES),
    fingerprint: text("fingerprint"),
    ...(value.why !== undefined && { why: text("why") }),
  };
}
