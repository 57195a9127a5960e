import { asRecord, asTexts, headed, paragraphs, type SourceDocument, stemOf } from "../document.ts";
import { type Note, type PlanDraft, type TaskDraft, withDistinctKeys } from "../draft.ts";
import { leftOver, readLinks } from "./records.ts";

const TASK = /^(\s*)- \[([ xX])\]\s*\{#(\d{1,9})\}\s*(.*)$/;
const OTHER_CHECKBOX = /^(\s*(?:[-*+]|\d+[.)])[ \t]+)\[([ xX]?)\](?=[ \t])/;

export function readPlan(document: SourceDocument, notes: Note[]): PlanDraft {
  const { path: source, front, lines } = document;
  const slug = stemOf(source).toLowerCase();
  const key = `plans/${slug}`;
  const edges = asRecord(front.edges);
  const note = (message: string): number => notes.push({ source, message });
  const tasks: TaskDraft[] = [];
  let highest = lines.reduce((most, { text }) => Math.max(most, Number(TASK.exec(text)?.[3] ?? 0)), 0);

  const body = lines.map(({ text: line, isLiteral }) => {
    const [, indent = "", mark, digits, words = ""] = TASK.exec(line) ?? [];
    if (digits === undefined) {
      if (isLiteral || !OTHER_CHECKBOX.test(line)) return line;
      note(`Kept as text, since it is not a task in yigraf: ${line.trim()}`);
      return line.replace(OTHER_CHECKBOX, "$1\\[$2\\]");
    }
    const id = `task:${slug}/${Number(digits)}`;
    const number = tasks.some((task) => task.number === Number(digits)) ? ++highest : Number(digits);
    if (number !== Number(digits))
      note(`Two tasks are ${id}. The second is now number ${number}, and both have its links.`);
    const edge = asRecord(edges[id]);
    const requires = asTexts(edge.requires);
    const text = requires.length > 0 ? `${words}\n${indent}  - Requires ${requires.join(", ")}` : words;
    tasks.push({
      kind: "task",
      key: `${key}/${Number(digits)}`,
      source,
      number,
      done: mark !== " ",
      text,
      serves: asTexts(edge.tracks),
      supersedes: [],
      links: readLinks(edge.implements, source, notes),
    });
    return `${indent}- [${mark === " " ? " " : "x"}] {#${number}} ${text}`;
  });

  const orphans = Object.keys(edges).filter((id) => !tasks.some((task) => id === `task:${slug}/${task.number}`));
  const orphanLines = orphans.map((id) => {
    const edge = asRecord(edges[id]);
    const targets = [
      ...asTexts(edge.tracks),
      ...asTexts(edge.requires),
      ...readLinks(edge.implements, source, notes).map(({ to }) => to),
    ];
    note(`${id} no longer exists, so its links are kept as text.`);
    return `- ${id}: ${targets.join(", ")}`;
  });
  if (/\/completed\/[^/]+$/.test(source) && tasks.some((task) => !task.done))
    note("It has open tasks, so it is an active plan here.");
  return {
    kind: "plan",
    key,
    source,
    name: slug,
    text: paragraphs(body.join("\n"), headed("Links of deleted tasks", orphanLines.join("\n"))),
    tasks: withDistinctKeys(tasks),
    kept: leftOver(front, ["id", "edges"]),
  };
}
