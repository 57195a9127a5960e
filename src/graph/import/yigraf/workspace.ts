import { groupBy } from "../../../model/order.ts";
import { asText, headed, oneLine, paragraphs, type SourceDocument } from "../document.ts";
import { type BeliefDraft, beliefDrafts, type Note, type Reading } from "../draft.ts";
import { readPlan } from "./plans.ts";
import { readIntent, readMemory, type YigrafRecord } from "./records.ts";

/** The folders of a yigraf workspace that hold records. It reads none below them. */
export const RECORD_FOLDERS = [
  "intents",
  "plans/active",
  "plans/completed",
  "memory",
  "memory/archive",
  "resolutions",
] as const;

export type RecordFolder = (typeof RECORD_FOLDERS)[number];

const VERDICTS: Record<string, string> = {
  reconcile: "agrees with",
  dispute: "is disputed by",
  supersede: "supersedes",
};

export function readYigraf(documentsIn: (folder: RecordFolder) => readonly SourceDocument[]): Reading {
  const notes: Note[] = [];
  const records = [
    ...documentsIn("intents").map((document) => readIntent(document, notes)),
    ...documentsIn("memory").map((document) => readMemory(document, false, notes)),
    ...documentsIn("memory/archive").map((document) => readMemory(document, true, notes)),
  ];
  const plans = [...documentsIn("plans/active"), ...documentsIn("plans/completed")].map((each) =>
    readPlan(each, notes),
  );
  const drafts = [...records.map(({ draft }) => draft), ...plans];
  for (const [key, [, ...others]] of groupBy(drafts, (draft) => draft.key)) {
    for (const other of others) {
      other.key = other.source;
      if (other.kind === "plan") for (const task of other.tasks) task.key = other.key + task.key.slice(key.length);
    }
  }

  const byId = groupBy(records, ({ id }) => id.toLowerCase());
  const named = (id: string): YigrafRecord[] => byId.get(id.toLowerCase()) ?? [];
  for (const [id, [first, ...others]] of byId) {
    for (const { draft } of others)
      notes.push({
        source: draft.source,
        message: `${first?.draft.source} is ${id} too. Each now has an id of its own.`,
      });
  }
  for (const document of documentsIn("resolutions")) applyResolution(document, named, notes);
  for (const record of records) {
    const [successor, rival] = named(record.successor ?? "");
    if (successor && !rival) successor.draft.supersedes.push(record.id);
  }

  const taskKeys = new Map(
    plans.flatMap(({ name, tasks }) => tasks.map((task) => [`task:${name}/${task.number}`, task.key])),
  );
  const idOf = new Map<BeliefDraft, string>(records.map(({ draft, id }) => [draft, id]));
  for (const draft of beliefDrafts(drafts)) {
    const keysOf = (relation: "serves" | "supersedes"): string[] =>
      [...new Set(draft[relation])].flatMap((id) => {
        const others = named(id).filter((record) => record.draft !== draft);
        const certain =
          others.length > 1 ? others.filter(({ successor }) => successor && successor === idOf.get(draft)) : others;
        const key = certain.length === 1 ? certain[0]?.draft.key : taskKeys.get(id);
        // Superseding the wrong one of two would silence a decision that still holds.
        const problem = others.length > 1 ? `names ${others.length} records` : "is no intent, task or memory";
        if (key === undefined)
          notes.push({ source: draft.source, message: `Left out: it ${relation} ${id}, which ${problem}.` });
        return key ?? [];
      });
    draft.serves = keysOf("serves");
    draft.supersedes = keysOf("supersedes");
  }
  const replaced = new Set(records.flatMap(({ draft }) => draft.supersedes));
  for (const { draft, isSuperseded } of records) {
    if (draft.kind !== "memory" || !isSuperseded || draft.archived || replaced.has(draft.key)) continue;
    draft.archived = true;
    notes.push({ source: draft.source, message: "Archived: it is superseded, and its successor was not found." });
  }
  return { drafts, notes };
}

/** A verdict on two beliefs. It is written into both, and a supersession takes effect. */
function applyResolution(
  { path, front, sections }: SourceDocument,
  named: (id: string) => YigrafRecord[],
  notes: Note[],
): void {
  const [kind = "", left = "", right = ""] = [front.kind, front.left, front.right].map(asText);
  const [[first], [second]] = [named(left), named(right)];
  if (!first || !second || !Object.hasOwn(VERDICTS, kind)) {
    notes.push({
      source: path,
      message: `Left out: "${kind}" of ${left} and ${right} is no verdict on two known records.`,
    });
    return;
  }
  if (kind === "supersede") first.draft.supersedes.push(right);
  if (kind === "dispute")
    notes.push({ source: path, message: `${left} and ${right} are in dispute. Neither replaces the other.` });
  const verdict = `"${oneLine(first.draft.name)}" ${VERDICTS[kind]} "${oneLine(second.draft.name)}" (${path}).`;
  const section = headed("Resolution", paragraphs(verdict, ...sections.map(({ text }) => text)));
  for (const { draft } of [first, second]) draft.text = paragraphs(draft.text, section);
}
