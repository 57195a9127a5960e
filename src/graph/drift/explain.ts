import type { Finding, Location, Severity } from "../../model/finding.ts";
import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import { command, excerpt } from "../../model/wording.ts";
import type { BeliefSet } from "../belief-set.ts";
import { pendingNote } from "../evidence/ruling.ts";
import { type IndirectPolicy, type LinkState, severityOf } from "./anchor.ts";
import type { Evidence } from "./evidence.ts";
import { confirmedCode, currentCode, diffOf, likelySuccessor } from "./history.ts";
import type { Verdict } from "./judge.ts";

/** A link's state, with all that a reader needs to act on it. */
export interface LinkReport {
  from: string;
  to: string;
  state: LinkState;
  now?: string;
  severity: Severity;
  location: Location;
  message?: string;
  governing?: string;
  diff?: string;
  /** For a `gone` link, the symbol that it probably became. */
  successor?: string;
  fix?: string;
  /** What changed in the code's facts. Only `check` looks. */
  factDiff?: string[];
  /** The linked scenarios that can run the changed code. */
  scenarios?: string[];
}

const MAX_GOVERNING_LENGTH = 600;
const MAX_NAMED = 3;

function listed(items: readonly string[]): string {
  const left = items.length - MAX_NAMED;
  return items.slice(0, MAX_NAMED).join(", ") + (left > 0 ? ` and ${left} more` : "");
}

function messageOf(evidence: Evidence, { belief, link, cause, now, isReworded }: Verdict): string {
  const code = now ? `${link.to} (now ${now})` : link.to;
  const also = isReworded ? ` ${belief.id} was reworded too.` : "";
  switch (cause.kind) {
    case "same":
      return isReworded
        ? `The text that governs ${code} changed since the link was confirmed.`
        : `${link.to} is now ${now}.`;
    case "edited":
      return `${code} changed since it was confirmed.${also}`;
    case "never-confirmed":
      return `${code} has no fingerprint: the link was never confirmed.`;
    case "exposure":
      return `${code} went from ${cause.before ?? "not exported"} to ${cause.after ?? "not exported"}.${also}`;
    case "replaced":
      return `${code} is the same, but ${cause.path}:${cause.line} now replaces or alters it.${also}`;
    case "syntax-error":
      return `${code} cannot be judged: ${cause.path}:${cause.line} has a syntax error.`;
    case "not-indexed":
      return `${code} cannot be judged: ${cause.path} is not indexed, because ${cause.reason}.`;
    case "deleted":
      if (cause.lookalikes.length === 0) return `${code} no longer exists.`;
      return `${code} no longer exists. The same code is at ${listed(cause.lookalikes)}, but that cannot be shown to be a rename.`;
    case "uses-changed": {
      const missing = cause.uses.filter((id) => !currentCode(evidence, id));
      if (missing.length > 0)
        return `${code} still uses ${listed(missing)}, which is no longer there. If that was renamed or moved, update this use.${also}`;
      if (cause.rebound) {
        const where = cause.rebound.length > 0 ? `See ${listed(cause.rebound)}.` : "Those statements are gone.";
        const more = cause.uses.length > 0 ? ` It also uses ${listed(cause.uses)}, which changed.` : "";
        return `${code} is the same, but the statements that replace or alter it, or what it uses, are not. ${where}${more}${also}`;
      }
      const what = [...cause.uses, ...(cause.importsChanged ? ["an import"] : [])];
      return `${code} is the same, but uses ${listed(what)}, which changed.${also}`;
    }
  }
}

function fixOf({ belief, link, cause, state }: Verdict, successor: string | undefined): string {
  if (state === "renamed") return command("build");
  if (cause.kind === "syntax-error") {
    return `Mend ${cause.path}:${cause.line}. If that code is valid: ${command("confirm", belief.id, link.to, "--accept-syntax-errors")}`;
  }
  if (successor) return command("confirm", belief.id, link.to, "--now", successor);
  return command(state === "gone" ? "unlink" : "confirm", belief.id, link.to);
}

function locationOf({ belief, link, cause, ref, now, state }: Verdict): Location {
  if (cause.kind === "syntax-error") return { file: cause.path, line: cause.line };
  if (state === "gone") return { file: belief.file, line: link.line };
  return { file: (parseCodeLocator(now ?? link.to) as CodeLocator).path, line: ref?.symbol.line ?? 1 };
}

async function whatChanged(
  evidence: Evidence,
  { link, cause, now }: Verdict,
): Promise<Pick<LinkReport, "diff" | "successor">> {
  const { to, anchor } = link;
  if (!anchor || !["edited", "exposure", "deleted", "uses-changed"].includes(cause.kind)) return {};
  if (cause.kind === "uses-changed") {
    const diffs: (string | undefined)[] = [];
    for (const id of cause.uses.slice(0, MAX_NAMED)) {
      const before = await confirmedCode(evidence, id, anchor.uses[id]?.hash ?? "");
      const after = currentCode(evidence, id);
      diffs.push(before && after && diffOf(before, after));
    }
    return { diff: diffs.filter(Boolean).join("\n") || undefined };
  }
  const before = await confirmedCode(evidence, to, anchor.hash);
  if (cause.kind !== "deleted") return { diff: before && diffOf(before, currentCode(evidence, now ?? to)) };
  const locator = parseCodeLocator(to);
  const mayHaveSuccessor = locator?.kind === "sym" && cause.lookalikes.length === 0;
  const touchedFiles = mayHaveSuccessor && before ? evidence.filesTouchedWith(locator.path) : [];
  const successor = mayHaveSuccessor ? likelySuccessor(evidence, { ...locator, before, touchedFiles }) : undefined;
  return {
    successor,
    diff: before && diffOf(before, successor === undefined ? undefined : currentCode(evidence, successor)),
  };
}

export interface ExplainOptions {
  indirect: IndirectPolicy;
  /** Look for old versions, to show a diff and suggest a successor. */
  withHistory: boolean;
  /** The caller runs the evidence, so there is no need to say that `check` would. */
  runsEvidence?: boolean;
}

export async function explain(
  evidence: Evidence,
  beliefs: BeliefSet,
  verdict: Verdict,
  options: ExplainOptions,
): Promise<LinkReport> {
  const { belief, link, state, now } = verdict;
  const severity = severityOf(state, options.indirect);
  const report: LinkReport = { from: belief.id, to: link.to, state, now, severity, location: locationOf(verdict) };
  if (state === "clean") return report;
  const path = state === "gone" ? parseCodeLocator(link.to)?.path : undefined;
  const checkout = path === undefined ? undefined : evidence.checkoutCommand(path);
  // To unlink, or to move the link, would lose one that is right.
  if (checkout)
    return { ...report, message: `${link.to} cannot be judged: ${path} is not checked out.`, fix: checkout };
  const { diff, successor } = options.withHistory ? await whatChanged(evidence, verdict) : {};
  const served =
    belief.kind === "task" ? beliefs.servedBy(belief).map((each) => ` (serves ${each.id}: ${each.statement})`) : [];
  return {
    ...report,
    message:
      messageOf(evidence, verdict) +
      (successor ? ` It probably became ${successor}.` : "") +
      (options.runsEvidence ? "" : pendingNote(beliefs, verdict)),
    governing: excerpt(belief.statement + served.join(""), MAX_GOVERNING_LENGTH),
    diff,
    successor,
    fix: fixOf(verdict, successor),
  };
}

export function findingOf({ from, state, severity, location, message = "", fix = "", ...rest }: LinkReport): Finding {
  const { factDiff = [], scenarios } = rest;
  const notes = [...factDiff.map((line) => `facts: ${line}`), ...(scenarios ? [`affects: ${listed(scenarios)}`] : [])];
  const evidence = notes.length > 0 ? notes : undefined;
  return {
    part: "graph",
    rule: state,
    severity,
    message,
    location,
    fix,
    belief: from,
    ...rest,
    ...(evidence && { evidence }),
  };
}
