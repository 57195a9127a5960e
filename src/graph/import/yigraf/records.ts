import { baseNameOf } from "../../../model/paths.ts";
import { INTENT_STATUSES, INTENT_TYPES } from "../../beliefs.ts";
import { asList, asRecord, asText, asTexts, headed, paragraphs, type SourceDocument, stemOf } from "../document.ts";
import { type DraftLink, type IntentDraft, type MemoryDraft, type Note, unrelated } from "../draft.ts";
import { parseYigrafLocator } from "./locators.ts";

/** yigraf's intents and memories. They name each other by yigraf's ids until `workspace.ts` turns those into keys. */

export interface YigrafRecord {
  id: string;
  draft: IntentDraft | MemoryDraft;
  /** It says of itself that it is superseded, and perhaps by what. */
  isSuperseded: boolean;
  successor?: string;
}

function linksIn(value: unknown): DraftLink[] {
  return asList(value).map((item) => {
    const { sym, ref, anchor, anchor_algo } = asRecord(item);
    const to = asText(item) ?? asText(sym) ?? asText(ref) ?? JSON.stringify(item);
    const algorithm = asText(anchor_algo);
    // A policy about a place has no content to compare, and fails nothing in yigraf when that place is edited.
    return { to, hash: asText(anchor), algorithm, proposed: algorithm === "governs-v1" };
  });
}

/** The items of `implements` or `concerns`: each a locator, or a map that holds one. */
export function readLinks(value: unknown, source: string, notes: Note[]): DraftLink[] {
  return linksIn(value).filter(({ to }) => {
    const isCode = parseYigrafLocator(to) !== undefined;
    if (!isCode) notes.push({ source, message: `Left out: the link to ${to}, which is no place in the repository.` });
    return isCode;
  });
}

/** The front matter that has no counterpart in trueup. */
export function leftOver(front: Record<string, unknown>, used: readonly string[]): Record<string, unknown> {
  const isKept = ([key, value]: [string, unknown]): boolean =>
    key !== "family" && !used.includes(key) && asList(value).length > 0;
  return Object.fromEntries(Object.entries(front).filter(isKept));
}

export function readIntent(document: SourceDocument, notes: Note[]): YigrafRecord {
  const { path, front, sections, lines } = document;
  const id = asText(front.id) ?? `int:${stemOf(path).toLowerCase()}`;
  const choice = <Value extends string>(key: string, values: readonly Value[], otherwise: Value): Value => {
    const typed = asText(front[key]) ?? otherwise;
    const value = values.find((each) => each === typed);
    if (!value) notes.push({ source: path, message: `Its ${key} "${typed}" is unknown, and became "${otherwise}".` });
    return value ?? otherwise;
  };
  const blocks = sections.map(({ level, heading, from, to }) => {
    const name = level === 2 ? heading.split("(")[0]?.trim().toLowerCase() : undefined;
    const body = lines.slice(from, to).map((line) => line.text);
    const text = paragraphs(body.filter((line) => name !== "scenarios" || line.trim() !== "-").join("\n"));
    if (name === "requirement" || (name === "scenarios" && text === "")) return { isStatement: true, text };
    return { isStatement: false, text: paragraphs(level > 0 && `${"#".repeat(level)} ${heading}`, text) };
  });
  // trueup takes the first prose for the statement.
  const ordered = [...blocks.filter((block) => block.isStatement), ...blocks.filter((block) => !block.isStatement)];
  const draft: IntentDraft = {
    ...unrelated(),
    kind: "intent",
    key: `intents/${baseNameOf(path)}`,
    source: path,
    name: id.replace(/^int:/, ""),
    type: choice("type", INTENT_TYPES, "requirement"),
    status: choice("status", INTENT_STATUSES, "proposed"),
    text: paragraphs(...ordered.map((block) => block.text)),
    supersedes: asTexts(front.supersedes),
    kept: leftOver(front, ["id", "type", "status", "supersedes", "superseded_by"]),
  };
  return { id, draft, isSuperseded: false, successor: asText(front.superseded_by) };
}

export function readMemory(document: SourceDocument, archived: boolean, notes: Note[]): YigrafRecord {
  const { path, front } = document;
  const id = asText(front.id) ?? `mem:${String(Number(/^(\d+)(?:-|$)/.exec(stemOf(path))?.[1] ?? 0)).padStart(3, "0")}`;
  const { statement, why, rejected, rest } = partsOf(document);
  const evidence = linksIn(front.evidence);
  // yigraf fails on changed evidence only for what was observed.
  const codeEvidence = evidence
    .filter(({ to }) => parseYigrafLocator(to))
    .map((link) => ({ ...link, proposed: link.proposed || front.grounding !== "empirical" }));
  const draft: MemoryDraft = {
    kind: "memory",
    // Not by its id, which two branches can both mint.
    key: `memory/${baseNameOf(path)}`,
    source: path,
    name: statement,
    type: front.type === "constraint" ? "constraint" : "decision",
    archived,
    text: paragraphs(
      statement,
      headed("Why", why),
      headed("Rejected", rejected),
      headed("Notes", rest),
      headed("Evidence", evidence.map(({ to }) => `- ${to}`).join("\n")),
    ),
    serves: asTexts(front.serves),
    supersedes: asTexts(front.supersedes),
    links: [...readLinks(front.concerns, path, notes), ...codeEvidence],
    kept: { id, ...leftOver(front, ["concerns", "evidence", "maturity", "serves", "status"]) },
  };
  return { id, draft, isSuperseded: front.status === "superseded", successor: asText(front.superseded_by) };
}

function partsOf({ path, lines }: SourceDocument): Record<"statement" | "why" | "rejected" | "rest", string> {
  const parts = { why: "", rejected: "", rest: "" };
  let statement: string | undefined;
  let part: keyof typeof parts = "rest";
  for (const { text, isLiteral } of lines) {
    const heading = isLiteral ? undefined : /^##\s+(.*?)\s*$/.exec(text)?.[1];
    const [, label, first] = (isLiteral ? null : /^\s*\*\*(Why|Rejected):\*\*\s*(.*)$/.exec(text)) ?? [];
    if (label) part = label === "Why" ? "why" : "rejected";
    else if (heading !== undefined) part = "rest";
    if (heading !== undefined && statement === undefined) statement = heading;
    else parts[part] += `${first ?? text}\n`;
  }
  return { ...parts, statement: statement ?? stemOf(path) };
}
