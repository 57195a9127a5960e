import { folderOf } from "../../../model/paths.ts";
import { flattened, paragraphs, plain, type SourceDocument, sourceOf } from "../document.ts";
import { type FileDraft, type IntentDraft, type Note, unrelated } from "../draft.ts";
import type { DocumentFormat } from "./format.ts";
import { decisionsFrom, planFrom } from "./spec-parts.ts";

const FILE = /(?:^|\/)\.kiro\/specs\/(.+)\/(requirements|design|tasks)\.md$/;
const REQUIREMENT =
  /^(?:(?:requirement|requisito|exigence|anforderung|req|要件|需求|요구사항)[\s-]*(\d+)|(\d+)\.(?!\d))[\s.:：—–-]*(.*)$/i;

export const kiro: DocumentFormat = {
  claims: (path) => FILE.test(path),
  read(documents) {
    const notes: Note[] = [];
    const drafts = documents.flatMap((document): FileDraft[] => {
      const [, feature = "", part] = FILE.exec(document.path) ?? [];
      const key = `kiro:${folderOf(document.path)}`;
      if (part === "design") return decisionsFrom(document, `${key}/design`);
      const serves = (text: string): string[] => citedRequirements(text).map((number) => `${key}/${number}`);
      const found =
        part === "tasks" ? planFrom(document, { key, name: feature, serves }) : requirementsOf(document, key, feature);
      if (found.length === 0) notes.push({ source: document.path, message: `Left out: no ${part} were found in it.` });
      return found;
    });
    return { drafts, notes };
  },
};

/** `_Requirements: 1.2, 3.1_` cites criteria of requirements 1 and 3. */
function citedRequirements(text: string): string[] {
  const lists = [...text.matchAll(/(?:[_*]|Validates: )Requirements?:?\**\s*([\d.,\s–-]+)/gi)].map(([, list]) => list);
  return [...new Set([...lists.join(",").matchAll(/(?<![\d.])(\d+)/g)].map(([number]) => number))];
}

function requirementsOf(document: SourceDocument, key: string, feature: string): IntentDraft[] {
  const isNamed = document.sections.some(({ heading }) => REQUIREMENT.exec(plain(heading))?.[1]);
  return document.sections.flatMap((section) => {
    const [, named, counted, title] = REQUIREMENT.exec(plain(section.heading)) ?? [];
    const number = isNamed ? named : section.level === 3 ? counted : undefined;
    const text = number && flattened(document, section);
    if (!text) return [];
    return {
      ...unrelated(),
      kind: "intent",
      type: "requirement",
      status: "active",
      key: `${key}/${Number(number)}`,
      source: sourceOf(document, section),
      name: `${feature} ${number} ${title}`,
      text: paragraphs(title && `# ${title}`, text.replace(/^\*\*User Story:?\*\*:?\s*/i, "")),
    };
  });
}
