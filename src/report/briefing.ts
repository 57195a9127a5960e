import type { Briefing } from "../app/hooks/briefing.ts";
import type { Belief } from "../graph/beliefs.ts";
import { counted, excerpt } from "../model/wording.ts";
import { capped, lines } from "./layout.ts";

/** Codex keeps about 2,500 tokens of a hook's text, and Claude Code 10,000 characters. */
const MAX_BYTES = 6000;

function beliefLine(belief: Belief): string {
  const kind = belief.kind === "task" ? `${belief.done ? "done" : "open"} task` : belief.type;
  const why = belief.kind === "memory" && belief.why ? ` Why: ${excerpt(belief.why, 200)}` : "";
  return `${belief.id} (${kind}): ${excerpt(belief.statement, 400)}${why}`;
}

function editText({ beliefs, drift, renames }: Extract<Briefing, { kind: "edit" }>): string {
  const told = new Set(beliefs.map(({ belief }) => belief.id));
  const drifted = drift.map(({ state, from, governing = "", message, fix }) => {
    const reminder = told.has(from) ? "" : ` ("${excerpt(governing, 120)}")`;
    return `- ${state}, for ${from}${reminder}: ${message} ${state === "gone" || fix?.startsWith("Mend") ? "To clear it:" : "If the belief still holds:"} ${fix}`;
  });
  const governed = beliefs.map(
    ({ belief, code }) => `- ${beliefLine(belief)} [${code.slice(0, 3).join(", ")}${code.length > 3 ? ", …" : ""}]`,
  );
  const followed = renames.flatMap(({ to, now }) => (now ? [`- ${to} is now ${now}`] : []));
  return lines(
    drifted.length > 0 && ["trueup: drift after this edit:", ...capped(drifted, 6, "trueup drift lists all")],
    governed.length > 0 && [
      "trueup: the edited code is governed by:",
      ...capped(governed, 6, "trueup show FILE lists all"),
    ],
    followed.length > 0 && [
      "trueup: links were moved to follow a rename:",
      ...capped([...new Set(followed)], 3, "see git diff .trueup"),
    ],
  );
}

function startText({ plans, served, drifted }: Extract<Briefing, { kind: "start" }>): string {
  const listed = plans.slice(0, 3).flatMap(({ id, title, tasks }) => {
    const open = tasks.filter((task) => !task.done);
    const heading = `trueup: active ${id}${id === `plan:${title}` ? "" : ` (${excerpt(title, 80)})`}, ${tasks.length - open.length} of ${tasks.length} done. Open:`;
    return [
      heading,
      ...capped(
        open.map((task) => `- ${task.id} ${excerpt(task.text, 160)}`),
        8,
        "trueup task list",
      ),
    ];
  });
  return lines(
    drifted > 0 && `trueup: ${counted(drifted, "link has", "links have")} drifted. \`trueup drift\` shows how.`,
    listed,
    plans.length > 3 && `${counted(plans.length - 3, "more plan")}: trueup task list`,
    served.length > 0 && [
      "The open tasks serve:",
      ...capped(
        served.map((belief) => `- ${beliefLine(belief)}`),
        4,
        "trueup task list",
      ),
    ],
  );
}

/** Worded as facts: text that reads like an order can be taken for an injected prompt. Undefined if there is nothing to say. */
export function briefingText(briefing: Briefing): string | undefined {
  let text = briefing.kind === "edit" ? editText(briefing) : startText(briefing);
  if (Buffer.byteLength(text) <= MAX_BYTES) return text || undefined;
  while (Buffer.byteLength(text) > MAX_BYTES) text = text.slice(0, Math.max(text.lastIndexOf("\n"), 0));
  return `${text}\n… cut short. \`trueup drift\` and \`trueup task list\` show the rest.`;
}
