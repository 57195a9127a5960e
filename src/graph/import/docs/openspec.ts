import { flattened, headed, paragraphs, type SourceDocument, sectionsBelow, sourceOf } from "../document.ts";
import { type FileDraft, type IntentDraft, type Note, unrelated } from "../draft.ts";
import type { DocumentFormat } from "./format.ts";
import { decisionsFrom, planFrom } from "./spec-parts.ts";

/** Keys leave out where a change is, so that `openspec archive` moves what was imported and adds nothing. */

const SPEC = /^(.*?)openspec\/specs\/(.+)\/spec\.md$/;
const CHANGE =
  /^(.*?)openspec\/changes\/(archive\/(?:\d{4}-\d\d-\d\d-)?)?([^/]+)\/(?:(tasks|design)|specs\/(.+)\/spec)\.md$/;

export const openSpec: DocumentFormat = {
  // Its AGENTS.md is generated, so it is claimed here and never read as rules.
  claims: (path) => SPEC.test(path) || CHANGE.test(path) || /(?:^|\/)openspec\/AGENTS\.md$/.test(path),
  read(documents) {
    const notes: Note[] = [];
    const drafts: FileDraft[] = documents.flatMap((document) => {
      const [, project, capability] = SPEC.exec(document.path) ?? [];
      return capability
        ? requirementsOf(document, `${project}openspec:${capability}`, capability).map(({ draft }) => draft)
        : [];
    });
    const known = new Set(drafts.map(({ key }) => key));
    for (const document of documents) {
      const [, project, archived, change = "", part, capability] = CHANGE.exec(document.path) ?? [];
      const key = `${project}openspec-change:${change}`;
      if (part === "design") drafts.push(...decisionsFrom(document, `${key}/design`));
      if (part === "tasks") {
        drafts.push(...planFrom(document, { key, name: change, onlyDone: archived !== undefined }));
        if (archived && document.lines.some(({ text }) => /^\s*- \[ \]/.test(text)))
          notes.push({ source: document.path, message: "Its open tasks are left out, since the change is archived." });
      }
      if (!capability || archived) continue;
      for (const { draft, delta } of requirementsOf(document, `${project}openspec:${capability}`, capability)) {
        if (delta !== "REMOVED" && !known.has(draft.key)) drafts.push({ ...draft, status: "proposed" });
        else
          notes.push({
            source: draft.source,
            message: "Left out until the change is archived: it alters a requirement.",
          });
        known.add(draft.key);
      }
    }
    return { drafts, notes };
  },
};

function requirementsOf(
  document: SourceDocument,
  key: string,
  capability: string,
): { draft: IntentDraft; delta: string }[] {
  let delta = "";
  return document.sections.flatMap((section) => {
    if (section.level === 2) delta = section.heading.split(" ")[0]?.toUpperCase() ?? "";
    const title = /^Requirement:\s*(.+)/i.exec(section.heading)?.[1];
    if (title === undefined || title.startsWith("<!--")) return [];
    const scenarios = sectionsBelow(document, section)
      .filter(({ level }) => level === section.level + 1)
      .map((scenario) => headed(scenario.heading, flattened(document, scenario)));
    const draft: IntentDraft = {
      ...unrelated(),
      kind: "intent",
      type: "requirement",
      status: "active",
      key: `${key}/${title.toLowerCase()}`,
      source: sourceOf(document, section),
      name: `${capability} ${title}`,
      text: paragraphs(`# ${title}`, section.text, ...scenarios),
    };
    return [{ draft, delta }];
  });
}
