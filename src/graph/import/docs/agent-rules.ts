import { digest } from "../../../model/digest.ts";
import { wordsOf } from "../../prose.ts";
import {
  blocksOf,
  oneLine,
  paragraphs,
  plain,
  type SourceDocument,
  type SourceSection,
  sourceOf,
} from "../document.ts";
import { type MemoryDraft, type Note, unrelated } from "../draft.ts";
import type { DocumentFormat } from "./format.ts";

/** The files that tell a coding agent how to behave. They mix rules with descriptions, and only the rules are taken. */

const FILE = /(?:^|\/)(?:AGENTS\.md|(?:\.claude\/)?CLAUDE\.md|\.claude\/rules\/.+|\.kiro\/steering\/.+)$/i;
const OBLIGATION =
  /\b(?:must|shall|should|never|always|do not|don['’]t|avoid|prefer|may not|make sure|forbidden|not allowed|nunca|siempre|sempre|debe|jamais|toujours|doit|niemals|immer|muss)\b|必须|禁止|不要|不得|必ず|ないこと|всегда|никогда|нельзя|반드시|금지/i;
const IMPERATIVE =
  /^(?:use|keep|run|write|add|put|follow|ensure|update|call|check|validate|treat|name|place|store|return|import|only|no|every|all)\s/i;
const DESCRIPTIVE_HEADING =
  /overview|structure|layout|stack|technolog|commands|scripts|architecture|director|folders|key files|dependencies|resources|references|links|contents|features|recent changes|set ?up|install|quick ?start|getting started|about|components|modules|examples?/i;
const RULE_HEADING = /rule|convention|guideline|constraint|principle|invariant|style|standard|polic|practice/i;
/** Below such a heading, an item means the opposite of what it says alone. */
const NEGATIVE_HEADING = /\b(?:don['’]?ts?|not|never|avoid|forbidden|prohibited|anti-?patterns?|mistakes)\b|禁止/i;
/** A name and what it is, as in a list of files or commands. */
const GLOSSARY_ENTRY = /^(?:`[^`]+`|\[[^\]]+\]\([^)]*\))\s*(?:[:—–#-]|$)|^[^`:.]{1,40}:\s*`[^`]+`\.?$|→/;

export const agentRules: DocumentFormat = {
  claims: (path) => FILE.test(path),
  read(documents) {
    const rules = new Map<string, MemoryDraft>();
    const notes: Note[] = [];
    for (const document of documents) {
      const found = document.sections.flatMap((section) =>
        rulesIn(document, section).map((text) => ruleDraft(document, section, text)),
      );
      // CLAUDE.md is often a copy of the AGENTS.md beside it.
      for (const rule of found) if (!rules.has(rule.key)) rules.set(rule.key, rule);
      if (found.length === 0 && document.sections.some(({ text }) => text !== "" && !/^@\S+$/.test(text)))
        notes.push({ source: document.path, message: "Left out: nothing in it reads as a rule." });
    }
    return { drafts: [...rules.values()], notes };
  },
};

function ruleDraft(document: SourceDocument, section: SourceSection, rule: string): MemoryDraft {
  const folder = document.path.replace(FILE, "");
  return {
    ...unrelated(),
    kind: "memory",
    type: "constraint",
    key: `rule:${folder}:${digest(wordsOf(rule))}`,
    source: sourceOf(document, section),
    name: rule,
    text: folder === "" ? rule : `In ${folder}/: ${rule}`,
    archived: false,
  };
}

function rulesIn(document: SourceDocument, section: SourceSection): string[] {
  const heading = plain(section.heading).replace(/:$/, "");
  const isDescriptive = DESCRIPTIVE_HEADING.test(heading) && !RULE_HEADING.test(heading);
  const isNegative = NEGATIVE_HEADING.test(heading) && !/\bdo(?:['’]?s)? *(?:and|&|\/)/i.test(heading);
  const blocks = blocksOf(document, section);
  const rules: string[] = [];
  let leadIn = "";
  for (const [index, { kind, text }] of blocks.entries()) {
    const next = blocks[index + 1];
    const words = plain(text);
    if (kind !== "item") leadIn = "";
    if (kind === "paragraph" && next?.kind === "item" && (/[:：]$/.test(words) || /^\*\*[^*]+\*\*$/.test(text))) {
      // Only its last sentence introduces the list, and is repeated in each item.
      const sentences = oneLine(words).split(/(?<=[.!?]["”]?) (?=\p{Lu})/u);
      leadIn = (sentences.pop() ?? "").replace(/[:：]?$/, ":");
      if (isCommand(sentences.join(" "))) rules.push(sentences.join(" "));
    } else if (kind === "paragraph" && isCommand(words) && !/^[|<@]/.test(text)) {
      rules.push(paragraphs(text, words.endsWith(":") && next?.kind === "code" && next.text));
    } else if (kind === "item" && !/^\[[ xX]\]/.test(text)) {
      const isGoverned = isCommand(leadIn) || NEGATIVE_HEADING.test(leadIn);
      const context =
        isGoverned || /^(?:when|if|before|after|in|for)\b/i.test(leadIn) ? leadIn : isNegative ? `${heading}:` : "";
      if (isGoverned || isNegative || isRuleItem(words, isDescriptive))
        rules.push(isLong(context) ? text : `${context} ${text}`.trim());
    }
  }
  return rules;
}

/** A long introduction would bury the rule, and is repeated only where it turns the rule's meaning around. */
function isLong(context: string): boolean {
  return context.length > 80 && !NEGATIVE_HEADING.test(context);
}

function isCommand(text: string): boolean {
  return OBLIGATION.test(text.replace(/`[^`]*`/g, "")) || IMPERATIVE.test(text);
}

function isRuleItem(text: string, isDescriptive: boolean): boolean {
  if (OBLIGATION.test(text.replace(/`[^`]*`/g, ""))) return true;
  if (GLOSSARY_ENTRY.test(text)) return false;
  return IMPERATIVE.test(text) || (!isDescriptive && text.length >= 12);
}
