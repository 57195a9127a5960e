import { digest } from "../../../model/digest.ts";
import { baseNameOf, folderOf } from "../../../model/paths.ts";
import { wordsOf } from "../../prose.ts";
import { blocksOf, flattened, paragraphs, plain, type SourceDocument, sourceOf } from "../document.ts";
import { type FileDraft, type IntentDraft, type MemoryDraft, type Note, unrelated } from "../draft.ts";
import type { DocumentFormat } from "./format.ts";
import { decisionDraft, planFrom } from "./spec-parts.ts";

const FEATURE = /(?:^|\/)specs\/[^/]+\/(spec|tasks|research)\.md$/;
const CONSTITUTION = /(?:^|\/)(?:\.specify\/memory|memory)\/constitution\.md$/;
const REQUIREMENT = /^\**((?:N?FR|SC)-\d+[a-zA-Z]?)\b\**\s*(\([^)]*\))?\**\s*[:.—–-]?\**\s*([\s\S]+)/;
const STORY = /^User Story (\d+)\W*(.*?)(?:\s*\(Priority.*)?$/i;
/** What the templates leave for the author to fill in. */
const PLACEHOLDER = /\[(?:[A-Z_\d]{8,}|Brief Title|[^\]]*, e\.g\., [^\]]*)\](?!\()/;

export const specKit: DocumentFormat = {
  claims: (path) => FEATURE.test(path) || CONSTITUTION.test(path),
  read(documents) {
    const notes: Note[] = [];
    const drafts = documents.flatMap((document): FileDraft[] => {
      const part = FEATURE.exec(document.path)?.[1];
      const key = `spec-kit:${folderOf(document.path)}`;
      const name = baseNameOf(folderOf(document.path));
      if (part === undefined) return principlesOf(document, key);
      if (part === "research") return researchOf(document, key);
      const serves = (text: string): string[] =>
        [...new Set(text.match(/\b(?:US\d+|(?:N?FR|SC)-\d+[a-zA-Z]?)\b/g))].map((label) => `${key}/${label}`);
      const found = part === "tasks" ? planFrom(document, { key, name, serves }) : intentsOf(document, key, name);
      const what = part === "tasks" ? "tasks" : "user stories or numbered requirements";
      if (found.length === 0) notes.push({ source: document.path, message: `Left out: no ${what} were found in it.` });
      return found;
    });
    return { drafts, notes };
  },
};

function intentsOf(document: SourceDocument, key: string, feature: string): IntentDraft[] {
  return document.sections.flatMap((section) => {
    const intent = (label: string, type: IntentDraft["type"], text: string): IntentDraft => ({
      ...unrelated(),
      kind: "intent",
      type,
      status: text.includes("[NEEDS CLARIFICATION") ? "proposed" : "active",
      key: `${key}/${label}`,
      source: sourceOf(document, section),
      // The label must survive where a long name is cut.
      name: `${feature.slice(0, 40)} ${label}`,
      text,
    });
    const [, story, title = ""] = STORY.exec(plain(section.heading)) ?? [];
    const stories =
      story && !PLACEHOLDER.test(section.heading)
        ? [intent(`US${story}`, "capability", paragraphs(title && `# ${title}`, flattened(document, section)))]
        : [];
    const requirements = blocksOf(document, section).flatMap((block) => {
      const [, label, aside, text = ""] = REQUIREMENT.exec(block.text) ?? [];
      if (!label || PLACEHOLDER.test(text)) return [];
      return intent(label, label.startsWith("SC") ? "goal" : "requirement", aside ? `${aside} ${text}` : text);
    });
    return [...stories, ...requirements];
  });
}

/** Each section with a `Decision:` line, and what follows that line as its reasoning. */
function researchOf(document: SourceDocument, key: string): MemoryDraft[] {
  return document.sections.flatMap((section) => {
    const [, decision, why = ""] =
      /^(?:[-*] )?\**Decision\**:\**\s*([\s\S]+?)(?:\n+(?=(?:[-*] )?\**(?:Rationale|Alternatives))([\s\S]*))?$(?![\s\S])/im.exec(
        section.text,
      ) ?? [];
    if (!decision) return [];
    const topic = plain(section.heading).replace(/^[A-Z]{0,3}-?\d+[.:)]?\s+(?:[—–-] )?/, "");
    const statement = section.level > 1 ? `${topic}: ${decision}` : decision;
    return decisionDraft(`${key}/research/${digest(wordsOf(topic))}`, sourceOf(document, section), statement, why);
  });
}

function principlesOf(document: SourceDocument, key: string): MemoryDraft[] {
  return document.sections
    .filter(({ level, heading, text }) => level === 3 && text !== "" && !PLACEHOLDER.test(heading + text))
    .map((section) => {
      const title = plain(section.heading).replace(/^(?:[IVX]+|\d+)\.\s+/, "");
      const [rule = "", why = ""] = flattened(document, section).split(/^\**Rationale\**:\**/im);
      const statement = `${title}:${/^(?:[-*+]|\d+\.) /.test(rule) ? "\n\n" : " "}${rule}`;
      return {
        ...decisionDraft(`${key}/${title.toLowerCase()}`, sourceOf(document, section), statement, why),
        type: "constraint",
      };
    });
}
