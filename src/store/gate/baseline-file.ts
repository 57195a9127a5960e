import fs from "node:fs";
import { join } from "node:path";
import type { TrueupError } from "../../model/errors.ts";
import { UPGRADE_HINT } from "../../model/errors.ts";
import { type Finding, PARTS, type Part, SEVERITIES, type Severity } from "../../model/finding.ts";
import { invalidFile } from "../../model/invalid-file.ts";
import { isDeeperThan, isJsonObject, type JsonObject, parsedJson } from "../../model/json.ts";
import { strictJson } from "../../model/lenient-json.ts";
import { MAX_NESTING } from "../../model/limits.ts";
import { didYouMean, resembled } from "../../model/nearest.ts";
import { sorted } from "../../model/order.ts";
import { encodeText } from "../../model/text.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { BASELINE_FILE, confinedPath } from "../workspace/layout.ts";
import { readWorkspaceFile } from "../workspace/workspace.ts";

export const BASELINE_HEADER = { format: "trueup-baseline", version: 1 };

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
  /** A warning about a key that looks like `why`. */
  slip?: Finding;
}

export const BASELINE_KEYS = ["part", "subject", "rule", "severity", "fingerprint", "why"];

interface Row {
  value: JsonObject;
  line: number;
  /** As it was written, below the comments that are about it. */
  written: string[];
}

function rowsIn(text: string): { rows: Row[]; lastComments: string[] } {
  const rows: Row[] = [];
  let comments: string[] = [];
  for (const [index, line] of text.split("\n").entries()) {
    if (/^\s*(?:\/\/|#)/.test(line)) comments.push(line);
    else if (line.trim() !== "") {
      rows.push({ value: objectIn(line, index + 1), line: index + 1, written: [...comments, line] });
      comments = [];
    }
  }
  return { rows, lastComments: comments };
}

function isHeader({ value }: Row): boolean {
  return value.format === BASELINE_HEADER.format;
}

/** Undefined if there is no baseline. */
export function readBaseline(root: string): WrittenEntry[] | undefined {
  if (!fs.existsSync(join(root, BASELINE_FILE))) return undefined;
  const { rows } = rowsIn(readWorkspaceFile(root, BASELINE_FILE).text);
  // Two branches that each began a baseline leave two headers when both sides are kept.
  const headers = rows.filter(isHeader);
  const newer = headers.find(({ value }) => `${value.version}` !== `${BASELINE_HEADER.version}`);
  if (newer) {
    refuseSlip(newer.value, "version", newer.line);
    const cause = `this has version ${JSON.stringify(newer.value.version)}, and this release reads version ${BASELINE_HEADER.version}.`;
    throw problem(newer.line, cause, UPGRADE_HINT, "newer-format");
  }
  if (rows.length > 0 && headers.length === 0)
    throw problem(1, "the header is missing.", `Make this the first line: ${JSON.stringify(BASELINE_HEADER)}`);
  return rows
    .filter((row) => !isHeader(row))
    .map(({ value, line }) => {
      const entry = entryIn(value, line);
      const key = slipFor(value, "why");
      if (key === undefined) return { entry, line };
      const said = { message: `\`${key}\` is not a known key.`, fix: "Did you mean `why`?" };
      return {
        entry,
        line,
        slip: {
          part: entry.part,
          rule: "unknown-key",
          severity: "LOW",
          location: { file: BASELINE_FILE, line },
          ...said,
        },
      };
    });
}

/**
 * One entry a line, sorted, so that branches conflict only on neighbouring entries. An entry that stays keeps its line and
 * its comments. With none, the file is removed.
 */
export function writeBaseline(root: string, entries: readonly BaselineEntry[]): void {
  const path = confinedPath(root, BASELINE_FILE);
  if (entries.length === 0) {
    fs.rmSync(path, { force: true });
    return;
  }
  const original = fs.existsSync(path) ? readWorkspaceFile(root, BASELINE_FILE) : undefined;
  const { rows, lastComments } = rowsIn(original?.text ?? "");
  const keyOf = (entry: BaselineEntry): string => JSON.stringify(entry, BASELINE_KEYS);
  const kept = new Map(
    rows.filter((row) => !isHeader(row)).map(({ value, line, written }) => [keyOf(entryIn(value, line)), written]),
  );
  const lines = sorted(new Set(entries.map(keyOf))).flatMap((key) => kept.get(key) ?? key);
  const header = rows.find(isHeader)?.written ?? [JSON.stringify(BASELINE_HEADER)];
  writeAtomically(path, encodeText([...header, ...lines, ...lastComments, ""].join("\n"), original));
}

function slipFor(value: JsonObject, key: string): string | undefined {
  return key in value
    ? undefined
    : Object.keys(value).find((each) => !BASELINE_KEYS.includes(each) && resembled(each, [key]));
}

function refuseSlip(value: JsonObject, key: string, line: number): void {
  const slip = slipFor(value, key);
  if (slip) throw problem(line, `\`${slip}\` is not a known key.`, `Did you mean \`${key}\`?`);
}

function problem(line: number, cause: string, hint: string, code = "invalid-file"): TrueupError {
  return invalidFile(BASELINE_FILE, line, cause, hint, code);
}

const DELETE_IT = "Delete that line. If its finding should still pass, run: trueup baseline";

function objectIn(text: string, line: number): JsonObject {
  if (/^(?:<{7}|={7}|>{7}|\|{7})/.test(text)) {
    const hint = "Keep both sides' lines, then run: trueup baseline --prune";
    throw problem(line, "this is a merge conflict marker.", hint, "merge-conflict");
  }
  const value = parsedJson(text) ?? parsedJson(strictJson(text).replace(/,\s*$/, ""));
  if (isDeeperThan(MAX_NESTING, value)) throw problem(line, `this is nested more than ${MAX_NESTING} deep.`, DELETE_IT);
  if (isJsonObject(value)) return value;
  throw problem(line, "each line must be one JSON object.", DELETE_IT);
}

function entryIn(value: JsonObject, line: number): BaselineEntry {
  const text = <Text extends string>(key: string, choices?: readonly Text[]): Text => {
    const found = value[key] as Text;
    if (typeof found === "string" && (choices?.includes(found) ?? true)) return found;
    refuseSlip(value, key, line);
    const hint = choices && typeof found === "string" ? didYouMean(found, choices) : DELETE_IT;
    throw problem(line, `"${key}" must be ${choices ? `one of ${choices.join(", ")}` : "text"}.`, hint);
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
