import type { Finding, Severity } from "../model/finding.ts";
import { remembered } from "../model/memo.ts";
import { resembled } from "../model/nearest.ts";
import { groupBy } from "../model/order.ts";
import { command } from "../model/wording.ts";
import type { BeliefSet } from "./belief-set.ts";
import { taskId } from "./beliefs.ts";
import { isInCycle } from "./supersession.ts";

/** Each suggestion compares an id with every other, and a deleted folder can leave thousands dangling. */
const MAX_SUGGESTIONS = 20;

/** What is wrong among the beliefs themselves, usually after a merge or an edit by hand. */
export function beliefProblems(beliefs: BeliefSet): Finding[] {
  return [
    ...beliefs.fileProblems,
    ...duplicates(beliefs),
    ...orphans(beliefs),
    ...danglingReferences(beliefs),
    ...supersessionCycles(beliefs),
    ...weakEvidence(beliefs),
  ];
}

export function problem(
  rule: string,
  severity: Severity,
  at: { file: string; line: number },
  message: string,
  fix: string,
): Finding {
  return { part: "graph", rule, severity, message, location: { file: at.file, line: at.line }, fix };
}

function duplicates(beliefs: BeliefSet): Finding[] {
  return [...groupBy(beliefs.all, (belief) => belief.id.toLowerCase()).values()].flatMap(([first, ...others]) =>
    others.map((other) => {
      const message = `${other.id} is used twice: here, and at ${first?.file}:${first?.line}.`;
      return other.kind === "task"
        ? problem(
            "duplicate-task",
            "HIGH",
            other,
            message,
            "Give one of the tasks a free {#number}, and change `task:` on its links to match.",
          )
        : problem("duplicate-id", "HIGH", other, message, "Rename one of the files.");
    }),
  );
}

function orphans(beliefs: BeliefSet): Finding[] {
  return beliefs.plans.flatMap(({ slug, file, orphans }) =>
    orphans.map(({ task, to, line }) => {
      const id = taskId(slug, task);
      return problem(
        "orphan-link",
        "HIGH",
        { file, line },
        `${id} is linked to ${to}, but the plan has no such task.`,
        command("unlink", id, to),
      );
    }),
  );
}

function danglingReferences(beliefs: BeliefSet): Finding[] {
  const suggestions = new Map<string, string | undefined>();
  return beliefs.all.flatMap((belief) =>
    (["serves", "supersedes"] as const).flatMap((relation) =>
      belief[relation]
        .filter((id) => !beliefs.byId.has(id))
        .map((id) => {
          const fix =
            relation === "serves"
              ? command("unlink", belief.id, id)
              : `Correct or remove \`supersedes\` in ${belief.file}.`;
          const meant = remembered(suggestions, id, () =>
            suggestions.size < MAX_SUGGESTIONS ? resembled(id, [...beliefs.byId.keys()]) : undefined,
          );
          const message = `${belief.id} ${relation} ${id}, which does not exist.`;
          return problem("unknown-belief", "LOW", belief, message, meant ? `Did you mean ${meant}? ${fix}` : fix);
        }),
    ),
  );
}

/** Beliefs that supersede each other would all be out of force, and their links would gate nothing. */
function supersessionCycles(beliefs: BeliefSet): Finding[] {
  return beliefs.all
    .filter((belief) => belief.supersedes.length > 0 && isInCycle(beliefs, belief))
    .map((belief) =>
      problem(
        "supersession-cycle",
        "HIGH",
        belief,
        `${belief.id} is superseded by something that it supersedes.`,
        `Correct \`supersedes\` in ${belief.file}.`,
      ),
    );
}

function weakEvidence(beliefs: BeliefSet): Finding[] {
  return beliefs.all.flatMap((belief) => {
    const { id, file, evidence } = belief;
    if (!evidence || !beliefs.isInForce(belief)) return [];
    if (evidence.items.length === 0) {
      const message = `${id} declares its evidence sufficient, but names none.`;
      return [problem("no-evidence", "LOW", belief, message, command("evidence", id, "--no-sufficient"))];
    }
    const message = `${id} names evidence, which an earlier trueup would skip in silence.`;
    const fix = `Set \`version: 2\` in ${file}, which such a release refuses.`;
    return evidence.isUnversioned ? [problem("unversioned-evidence", "LOW", { file, line: 1 }, message, fix)] : [];
  });
}
