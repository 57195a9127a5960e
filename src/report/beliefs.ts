import type { ConfirmResult } from "../app/beliefs/confirm.ts";
import type { IntentResult } from "../app/beliefs/intent.ts";
import type { LinkResult } from "../app/beliefs/link.ts";
import type { BeliefListing } from "../app/beliefs/list.ts";
import type { PlansResult } from "../app/beliefs/plan.ts";
import type { PlanListing } from "../app/beliefs/plan-listing.ts";
import { resultLines } from "../graph/evidence/ruling.ts";
import { command, counted, excerpt } from "../model/wording.ts";
import { findingText } from "./findings.ts";
import { capped, indented, lines } from "./layout.ts";

export function intentText({ id, file, created, was, reworded, superseded }: IntentResult): string {
  return lines(
    `${created ? "Created" : "Updated"} ${id} in ${file}`,
    was !== undefined && `It said: ${was}`,
    superseded.map(
      (old) =>
        `It supersedes ${old.id}${old.links > 0 ? `, whose ${counted(old.links, "link")} no longer gate${old.links === 1 ? "s" : ""}` : ""}.`,
    ),
    created && `Link it to the code that it governs: ${command("link", id)} PATH#NAME`,
    reworded > 0 &&
      `Its text changed, so ${counted(reworded, "link is", "links are")} now reworded. Check the code, then: ${command("confirm", id)}`,
  );
}

export function planText({ id, title, file, completed, tasks }: PlanListing): string {
  return lines(
    `${id}${`plan:${title}` === id ? "" : `: ${title}`} (${completed ? "completed, " : ""}${file})`,
    tasks.map(
      (task) =>
        `  [${task.done ? "x" : " "}] ${task.id} ${task.text}${task.serves.length > 0 ? ` (serves ${task.serves.join(", ")})` : ""}`,
    ),
  );
}

export function plansText({ plans, problems = [] }: Pick<PlansResult, "plans"> & Partial<PlansResult>): string {
  return (
    lines(plans.map(planText), problems.map(findingText)) ||
    'No active plans. Write one with: trueup plan SLUG --task "TEXT"'
  );
}

export function linkText({ from, links, warnings }: LinkResult): string {
  const listed = links.map(({ to, added, state }) =>
    state ? `${added ? "Linked" : "Already linked:"} ${from} to ${to}` : `${from} serves ${to}`,
  );
  return lines(
    capped(listed, 20),
    capped(
      warnings.map((warning) => `warning: ${warning}`),
      10,
    ),
  );
}

export function confirmText({ confirmed, refused, dryRun }: ConfirmResult): string {
  if (confirmed.length === 0 && refused.length === 0) return "Nothing to confirm: no such link has drifted.";
  return lines(
    confirmed.map(({ state, from, to, now }) => `${state.padEnd(8)} ${from} ${to}${now ? ` -> ${now}` : ""}`),
    confirmed.length > 0 && `${dryRun ? "Would confirm" : "Confirmed"} ${counted(confirmed.length, "link")}.`,
    [...new Set(confirmed.flatMap(({ evidenceResults = [] }) => resultLines(evidenceResults)))],
    [...new Set(confirmed.flatMap(({ wouldRun = [] }) => wouldRun))].map((name) => `It would first run: ${name}`),
    // The links of one belief are refused for one reason.
    [
      ...new Set(
        refused.map(
          ({ from, message, fix, evidenceResults = [] }) =>
            `Not confirmed for ${from}: ${message}\n${indented(lines(resultLines(evidenceResults), `fix: ${fix}`))}`,
        ),
      ),
    ],
  );
}

export function unlinkText({ from, unlinked }: { from: string; unlinked: string[] }): string {
  return lines(unlinked.map((id) => `Unlinked ${from} from ${id}`));
}

export function listText({ beliefs }: { beliefs: BeliefListing[] }): string {
  const listed = beliefs.flatMap(({ id, statement, inForce, links, proposed }) => [
    `${id} (${!inForce ? "not in force" : links === 0 ? "no links" : counted(links, "link")}): ${excerpt(statement, 160)}`,
    ...proposed.map((to) => `  proposed: ${to}`),
  ]);
  return lines(listed) || 'No beliefs yet. Write one with: trueup intent SLUG -s "TEXT"';
}
