import fs from "node:fs";
import { basename, join, resolve } from "node:path";
import * as z from "zod/mini";
import { TrueupError } from "../../model/errors.ts";
import { fails, PARTS, SEVERITIES } from "../../model/finding.ts";
import { isDeeperThan, spelled } from "../../model/json.ts";
import { MAX_MB, MAX_NESTING } from "../../model/limits.ts";
import { sorted } from "../../model/order.ts";
import { decodeText } from "../../model/text.ts";
import { excerpt } from "../../model/wording.ts";
import { readChosen } from "../../system/bounded-read.ts";
import { confinedEntry } from "../../system/confinement.ts";
import { ifPresent } from "../../system/files.ts";
import { type CheckResult, MAX_SHARDS, SHARD_FORMAT } from "./result.ts";

export interface NamedReport {
  name: string;
  result: CheckResult;
}

const count = z.int().check(z.minimum(0));
const part = z.enum(PARTS);
const location = z.object({ file: z.string(), line: z.int() });
const text = z.optional(z.string());
const entries = z.array(z.object({ part, subject: z.string(), rule: z.string() }));

/** What is read from a report. Other keys are carried along. */
const REPORT = z.object({
  ok: z.boolean(),
  checked: count,
  parts: z.array(part),
  findings: z.array(
    z.object({
      part,
      rule: z.string(),
      severity: z.enum(SEVERITIES),
      message: z.string(),
      location,
      fix: z.string(),
      belief: text,
      governing: text,
      diff: text,
      evidence: z.optional(z.array(z.string())),
      subject: text,
      fingerprint: text,
      couldNotRun: text,
    }),
  ),
  links: z.optional(z.record(z.string(), count)),
  unlinked: z.optional(z.array(z.string())),
  notReplayed: z.optional(z.array(z.string())),
  folder: text,
  since: z.optional(z.object({ ref: z.string(), commit: z.string(), existing: count, skipped: count })),
  review: z.optional(
    z.array(
      z.object({
        kind: z.string(),
        part,
        subject: z.string(),
        message: z.string(),
        location,
        why: text,
        before: text,
        after: text,
      }),
    ),
  ),
  baseline: z.optional(z.object({ known: count, stale: entries })),
  shard: z.optional(
    z
      .object({
        version: z.literal(SHARD_FORMAT),
        index: z.int().check(z.minimum(1)),
        count: z.int().check(z.maximum(MAX_SHARDS)),
        trueup: z.string(),
        commit: text,
        tree: z.string(),
        flags: z.array(z.string()),
        unmatched: entries,
      })
      .check(z.refine((shard) => shard.index <= shard.count)),
  ),
});

/** A folder stands for the `.json` files in and below it, which is how CI systems hand back artifacts. */
export function readReports(cwd: string, paths: readonly string[]): NamedReport[] {
  const names = paths.flatMap((path) => {
    const stats = path.includes("\0") ? undefined : ifPresent(() => fs.statSync(resolve(cwd, path)));
    if (!stats) throw unusable(`${path} does not exist.`, "no-such-path");
    if (!stats.isDirectory()) return [path];
    const below = fs.readdirSync(resolve(cwd, path), { recursive: true, encoding: "utf8" });
    const reports = sorted(below.map((file) => join(path, file))).filter(
      (file) =>
        /\.json$/i.test(file) &&
        !basename(file).startsWith("._") &&
        fs.statSync(confinedEntry(resolve(cwd, file))).isFile(),
    );
    if (reports.length === 0) throw unusable(`${path} holds no .json file.`, "shard-missing");
    return reports;
  });
  return names.map((name) => ({ name, result: reportIn(resolve(cwd, name), name) }));
}

function unusable(message: string, code = "invalid-report"): TrueupError {
  return new TrueupError({ code, message, hint: "Write each report with: trueup check --shard I/N --json > FILE" });
}

function reportIn(path: string, name: string): CheckResult {
  return parseReport(decodeText(readChosen(path, MAX_MB.report, name))?.text, name);
}

export function parseReport(content: string | undefined, name: string): CheckResult {
  const value = jsonIn(content, name) as Partial<CheckResult> | null;
  if (isDeeperThan(MAX_NESTING, value)) throw unusable(`${name} is nested more than ${MAX_NESTING} deep.`);
  const version = value?.shard?.version;
  if (typeof version === "number" && version > SHARD_FORMAT)
    throw new TrueupError({
      code: "newer-format",
      message: `${name} has version ${version}, and this release reads version ${SHARD_FORMAT}.`,
      hint: "Merge with the release that ran the shards.",
    });
  if (value?.error && !value.findings)
    throw new TrueupError({
      code: "shard-failed",
      message: `${name} is from a check that could not run: ${excerpt(spelled(value.error.message), 500)}`,
      // In a CI job that saves the JSON and merges it, this is the only place where the cause is shown.
      hint: typeof value.error.hint === "string" ? excerpt(value.error.hint, 500) : "Run that check again.",
    });
  const [issue] = REPORT.safeParse(value).error?.issues ?? [];
  if (issue)
    throw unusable(`${name} is not a report of trueup check: \`${issue.path.join(".") || "ok"}\` is missing or wrong.`);
  // The value itself, since the parsed copy has lost the other keys and the order.
  const result = value as CheckResult;
  if (!result.ok && !result.findings.some(fails)) throw unusable(`${name} says that the check failed, but not why.`);
  return result;
}

function jsonIn(content: string | undefined, name: string): unknown {
  try {
    return JSON.parse(content ?? "");
  } catch {
    throw unusable(`${name} is ${content?.trim() === "" ? "empty" : "not JSON, or was cut short"}.`);
  }
}
