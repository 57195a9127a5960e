import fs from "node:fs";
import { join } from "node:path";
import type { Finding } from "../../../model/finding.ts";
import { compareText, sorted } from "../../../model/order.ts";
import { isWithin } from "../../../model/paths.ts";
import { command } from "../../../model/wording.ts";
import { readBaseline } from "../../../store/gate/baseline-file.ts";
import { readReason } from "../../../store/gate/reasons.ts";
import { BASELINE_FILE, CONFIG_FILE, REASONS, WORKSPACE } from "../../../store/workspace/layout.ts";
import type { Environment } from "../../operation.ts";
import { couldNotRun } from "../context.ts";
import type { Earlier } from "../earlier.ts";
import { identified, KnownFindings, watchesUses } from "../known.ts";
import { beliefsIfReadable, type Opened } from "../parts.ts";
import type { ReviewItem } from "../result.ts";
import { beliefChanges } from "./beliefs.ts";
import { corpusChanges } from "./corpus.ts";
import { type Draft, ifReadable } from "./draft.ts";
import { claimChanges, declarationChanges } from "./facts.ts";
import { linkChanges } from "./links.ts";
import { loosenedSettings } from "./settings.ts";
import { testChanges } from "./tests.ts";
import { workflowChanges } from "./workflows.ts";

const UNREADABLE: Draft = {
  kind: "edited",
  part: "graph",
  subject: WORKSPACE,
  message: `A file in ${WORKSPACE} could not be read before this change, so compare its beliefs and settings by hand.`,
  location: { file: CONFIG_FILE, line: 1 },
};

/** What a change did to the gate itself. It is read from the two trees, so an edit by hand shows like any other. */
export async function reviewOf(
  earlier: Earlier,
  now: Opened,
  environment: Environment,
): Promise<{ items: ReviewItem[]; findings: Finding[] }> {
  const { change, copy } = earlier;
  const drafts: Draft[][] = [];
  const findings: Finding[] = [];
  const { opened } = earlier;
  const before = opened && beliefsIfReadable(opened);
  try {
    const workspace = now.workspace();
    // A change that mends a broken file must be able to pass, so an unreadable past is an item, not an error.
    if (!before) drafts.push([UNREADABLE]);
    else
      drafts.push(
        beliefChanges(before, workspace.beliefs),
        await linkChanges(before, workspace, environment),
        await testChanges(before, workspace, change, environment),
      );
  } catch (error) {
    findings.push(couldNotRun("graph", error));
  }
  drafts.push(
    opened ? loosenedSettings(opened.config, now) : [],
    await claimChanges(change, now, environment),
    declarationChanges(change, now),
    corpusChanges(change, now.root),
    baselineChanges(copy, now.root),
    workflowChanges(change, now.root),
  );

  const reasons = new Map<string, string>();
  for (const file of sorted(change.files).filter((each) => isNewReason(each, earlier, now))) {
    try {
      const { subjects, why } = readReason(now.root, file);
      for (const subject of subjects) reasons.set(subject, [reasons.get(subject), why].filter(Boolean).join(" / "));
    } catch (error) {
      findings.push(couldNotRun("graph", error, file));
    }
  }
  // Otherwise one change could drop the requirement and use its absence.
  const isRequired = now.config.check.requireReason || (opened?.config.check.requireReason ?? false);
  const items = drafts
    .flat()
    .sort(compareItems)
    .map(({ needsReason, alsoKnownAs = [], ...draft }): ReviewItem => {
      const given = [draft.why, ...[draft.subject, ...alsoKnownAs].map((subject) => reasons.get(subject))];
      const item = { ...draft, why: given.find((why) => why?.trim()) };
      if (isRequired && needsReason && item.why === undefined) findings.push(reasonMissing(item));
      return item;
    });
  return { items, findings: findings.map(identified) };
}

/** A reason that was there before explains an earlier change. */
function isNewReason(file: string, { change }: Earlier, { root }: Opened): boolean {
  const isReason = isWithin(file, REASONS) && /\/[^./][^/]*\.json$/.test(file);
  return isReason && !change.filesBefore.has(file) && fs.existsSync(join(root, file));
}

function compareItems(a: Draft, b: Draft): number {
  return compareText(a.kind, b.kind) || compareText(a.subject, b.subject) || compareText(a.message, b.message);
}

function reasonMissing({ part, subject, message, location }: ReviewItem): Finding {
  return {
    part,
    rule: "reason-missing",
    severity: "MEDIUM",
    message: `${message} No reason was given, and check.requireReason in ${CONFIG_FILE} asks for one.`,
    location,
    fix: `${command("justify", subject)} --why "TEXT"`,
    subject: `reason for ${subject}`,
  };
}

function baselineChanges(copy: string, root: string): Draft[] {
  // Today's is reported by the check itself if it cannot be read.
  const [before = [], after = []] = [copy, root].map((folder) => ifReadable(() => readBaseline(folder)));
  const known = new KnownFindings(before.map(({ entry }) => entry));
  return after
    .filter(({ entry }) => !known.covering(entry).some((old) => watchesUses(entry) || !watchesUses(old)))
    .map(({ entry: { part, subject, rule, severity, why }, line }) => ({
      kind: "baselined",
      part,
      subject,
      message: `A ${severity} finding was added to the baseline: ${rule}, on ${subject}.`,
      location: { file: BASELINE_FILE, line },
      why,
      needsReason: true,
    }));
}
