import { asTrueupError } from "../model/errors.ts";
import type { Finding } from "../model/finding.ts";

/** What a program asks the supervisor to find out about the repository that the run is for. */
export type Inquiry =
  | { what: "check"; only?: string[]; since?: string; evidence_of?: string[] }
  | { what: "drift"; from?: string; paths?: string[] }
  | { what: "claims"; claims: unknown[] | string; paths?: string[] }
  | { what: "fact_diff"; since: string; paths?: string[] };

export interface ReportedVerdict {
  claim: unknown;
  /** `invalid`: it is not a claim, so nothing was judged. */
  verdict: "supported" | "refuted" | "not-provable" | "invalid";
  summary: string;
  witness: string[];
}

/** The answer to any inquiry. Logs store it. */
export interface Report {
  ok: boolean;
  summary: string;
  /** How many things were judged. */
  checked: number;
  /** The worst first. */
  findings: (Finding & { fails: boolean })[];
  verdicts: ReportedVerdict[];
  /** How many findings, or entries of the diff, were left out. */
  omitted?: number;
  diff?: object;
  /** By name, a digest of each thing that could be loosened in place of fixing the code. */
  standards?: Record<string, string>;
  /** Why it, or a part of it, could not run. */
  error?: { code: string; message: string; hint: string };
}

/** Every report is made here, stubs too, so that none passes which could not run or judged nothing. */
export function reportOf<Given extends Pick<Report, "ok" | "summary" | "checked"> & Pick<Report, "error">>(
  given: Given,
): Pick<Report, "findings" | "verdicts"> & Given {
  const isEmpty = given.checked === 0 && !given.error;
  const summary = given.error?.message ?? (isEmpty && given.ok ? "Nothing was judged." : given.summary);
  return { findings: [], verdicts: [], ...given, ok: given.ok && !isEmpty && !given.error, summary };
}

export function failedReport(cause: unknown): Report {
  const { code, message, hint } = asTrueupError(cause);
  return reportOf({ ok: false, summary: message, checked: 0, error: { code, message, hint } });
}

type Fits = (value: unknown) => boolean;
const isText: Fits = (value) => typeof value === "string";
const maybeText: Fits = (value) => value === undefined || isText(value);
const maybeTexts: Fits = (value) => value === undefined || (Array.isArray(value) && value.every(isText));

const KEYS: Record<Inquiry["what"], Record<string, Fits>> = {
  check: { only: maybeTexts, since: maybeText, evidence_of: maybeTexts },
  drift: { from: maybeText, paths: maybeTexts },
  claims: { claims: (value) => Array.isArray(value) || isText(value), paths: maybeTexts },
  fact_diff: { since: isText, paths: maybeTexts },
};

export function isInquiry(payload: { what?: unknown }): payload is Inquiry {
  return typeof payload.what === "string" && Object.hasOwn(KEYS, payload.what);
}

/** An unknown key is refused: with a misspelt one, something other than what the author meant would be judged. */
export function isWellFormed({ what, ...given }: Inquiry): boolean {
  const values: Record<string, unknown> = given;
  return Object.keys({ ...KEYS[what], ...values }).every((key) => KEYS[what][key]?.(values[key]) === true);
}
