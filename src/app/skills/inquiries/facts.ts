import { resolve } from "node:path";
import { parseClaims } from "../../../facts/claims/parse.ts";
import type { ClaimVerdict } from "../../../facts/claims/verdict.ts";
import { claimName, evidenceLines } from "../../../facts/claims/wording.ts";
import { TrueupError } from "../../../model/errors.ts";
import { counted } from "../../../model/wording.ts";
import { type Inquiry, type Report, type ReportedVerdict, reportOf } from "../../../skills/inquiry.ts";
import { diff } from "../../facts/diff.ts";
import { verify } from "../../facts/verify.ts";
import { type Environment, invalidInput } from "../../operation.ts";

/** Of each list in a diff. */
const MAX_ENTRIES = 100;

function reported({ claim, verdict, evidence }: ClaimVerdict): ReportedVerdict {
  return { claim, verdict, summary: `${claimName(claim)}: ${evidence.summary}`, witness: evidenceLines(evidence) };
}

/** Claims often come from a model, and one that is malformed should not keep the others from their verdicts. */
function ifInvalid(claim: unknown): ReportedVerdict | undefined {
  try {
    parseClaims([claim], (_, cause, hint) => invalidInput(cause, hint));
    return undefined;
  } catch (error) {
    if (!(error instanceof TrueupError)) throw error;
    return { claim, verdict: "invalid", summary: error.message, witness: [error.hint] };
  }
}

export async function claimsReport(
  { claims, paths }: Extract<Inquiry, { what: "claims" }>,
  environment: Environment,
): Promise<Report> {
  const invalid = Array.isArray(claims) ? claims.map(ifInvalid) : [];
  const valid = Array.isArray(claims) ? claims.filter((_, index) => !invalid[index]) : resolve(environment.cwd, claims);
  const judged = valid.length === 0 ? [] : (await verify.run({ claims: valid, paths }, environment)).verdicts;
  const queue = judged.map(reported);
  const verdicts = Array.isArray(claims) ? invalid.map((each) => each ?? (queue.shift() as ReportedVerdict)) : queue;
  const other = verdicts.find(({ verdict }) => verdict !== "supported");
  const summary = other ? `${other.verdict}: ${other.summary}` : `${counted(verdicts.length, "claim")} supported.`;
  return reportOf({ ok: !other, summary, checked: judged.length, verdicts });
}

export async function diffReport(
  { since, paths }: Extract<Inquiry, { what: "fact_diff" }>,
  environment: Environment,
): Promise<Report> {
  const result = await diff.run({ since, paths }, environment);
  const lists = Object.entries(result) as [string, unknown[]][];
  const omitted = lists.reduce((sum, [, list]) => sum + Math.max(0, list.length - MAX_ENTRIES), 0);
  const { introduced, removed, changed } = result;
  const checked = introduced.length + removed.length + changed.length;
  return reportOf({
    ok: checked > 0,
    summary:
      checked > 0
        ? `${counted(changed.length, "binding")} changed; ${counted(introduced.length, "fact")} introduced, and ${removed.length} removed.`
        : `No analysed code differs from ${since}.`,
    checked,
    diff: Object.fromEntries(lists.map(([key, list]) => [key, list.slice(0, MAX_ENTRIES)])),
    ...(omitted > 0 && { omitted }),
  });
}
