import { definitionTerm, phraseTerms } from "./postings.ts";
import { type Role, rolesAskedFor } from "./roles.ts";
import { isStopTerm } from "./stop-words.ts";
import { termsOf } from "./terms.ts";
import { TUNING } from "./tuning.ts";

/** What a topic asks for. Each map gives the weight of a term of the search index. */
export interface Topic {
  text: string;
  words: Map<string, number>;
  /** Guesses at identifiers: "query set" may be `QuerySet`. */
  joined: Map<string, number>;
  /** Names that a symbol may have exactly. */
  names: Map<string, number>;
  phrases: Map<string, number>;
  /** Qualified names, such as `shop.cart.Cart` or `shop::cart::add`, in their parts. */
  chains: string[][];
  roles: Role[];
  /** It has hardly any prose: a bare trace, or a request. The paths in it are then what it is about. */
  isBare: boolean;
}

const CHAIN = /[\w$\u00c0-\u1fff\u3040-\ud7af]+(?:(?:\.|::|->|[#\\])[\w$\u00c0-\u1fff\u3040-\ud7af]+)*/g;
const SEPARATOR = /\.|::|->|[#\\]/;
/** The start of an address, and the folders of another machine, would match code by chance. */
const NOISE =
  /\bhttps?:\/\/[^\s/]+|(?<![\w.])(?:[A-Z]:)?(?:[\\/][\w.@~-]+){1,20}?[\\/](?:(?:site|dist)-packages|node_modules)\b|\b0x[\da-f]{6,}/gi;
/** A frame's line, and in Python the line of code below it. */
const FRAME = /^.{0,20}File ".*", line \d+.*\n.*|^[ \t]+at .*:\d+.*/gm;
const MAX_TITLE_LENGTH = 200;
/** In a longer text, "test" and "example" are how a reporter talks, not what is wanted. */
const MAX_REQUEST_WORDS = 12;
const MAX_BARE_SENTENCES = 2;

export function readTopic(typed: string): Topic {
  const text = typed.normalize("NFC");
  const content = text.replace(NOISE, " ");
  const title = titleOf(content);
  const isRequest = content.split(/\s+/).length <= MAX_REQUEST_WORDS;
  return {
    text,
    words: wordsIn(content, title),
    joined: joinedIn(title),
    names: namesIn(content, title),
    phrases: new Map(content.split("\n").flatMap((line) => phraseTerms(line).map((term) => [term, 1] as const))),
    chains: (content.match(CHAIN) ?? []).map((chain) => chain.split(SEPARATOR)).filter((parts) => parts.length > 1),
    isBare: content.replace(FRAME, "").split("\n").filter(isSentence).length <= MAX_BARE_SENTENCES,
    roles: isRequest ? rolesAskedFor(content) : [],
  };
}

export function termsToLookUp({ words, joined, names, phrases }: Topic): string[] {
  return [words, joined, names, phrases].flatMap((weights) => [...weights.keys()]);
}

function isSentence(line: string): boolean {
  return /\b(?:[A-Za-z]+,? ){4}/.test(line);
}

/** A report's first line sums it up. A Python trace has its summary last. */
function titleOf(text: string): string {
  const lines = text.trim().split("\n");
  return (lines.at(lines[0]?.startsWith("Traceback (") ? -1 : 0) ?? "").slice(0, MAX_TITLE_LENGTH);
}

function wordsIn(text: string, title: string): Map<string, number> {
  const all = termsOf(text);
  const telling = all.filter((term) => !isStopTerm(term) && !/^(?:\d{1,2}|[a-z])$/.test(term));
  const counts = new Map<string, number>();
  for (const term of telling.length > 0 ? telling : all) counts.set(term, (counts.get(term) ?? 0) + 1);
  const inTitle = new Set(termsOf(title));
  const inProse = new Set(termsOf(text.replace(FRAME, "")));
  const weightOf = (term: string, count: number): number =>
    ((inProse.has(term) ? 1 : TUNING.inFrames) * count * (1 + TUNING.repeats)) / (count + TUNING.repeats) +
    (inTitle.has(term) ? TUNING.title : 0);
  return new Map([...counts].map(([term, count]) => [term, weightOf(term, count)]));
}

function joinedIn(title: string): Map<string, number> {
  const words = title.toLowerCase().match(/[a-z]+/g) ?? [];
  const runs = [2, 3].flatMap((length) =>
    words.slice(length - 1).map((_, start) => words.slice(start, start + length).join("")),
  );
  return new Map(runs.flatMap(termsOf).map((term) => [term, TUNING.joined]));
}

function namesIn(text: string, title: string): Map<string, number> {
  const names = new Map<string, number>();
  const add = (name: string, weight: number): void => {
    const term = definitionTerm(name);
    names.set(term, Math.max(names.get(term) ?? 0, weight));
  };
  for (const [source, emphasis] of [[text, 1] as const, [title, TUNING.titleName] as const]) {
    for (const { 0: chain, index = 0 } of source.matchAll(CHAIN)) {
      const parts = chain.split(SEPARATOR);
      const isCode = parts.length > 1 || /[(`]/.test(source[index + chain.length] ?? "");
      for (const [position, part] of parts.entries()) {
        const looksLikeCode = isCode || /_|.[A-Z]/.test(part);
        if (!looksLikeCode && isStopTerm(termsOf(part)[0] ?? "")) continue;
        if (part.length > 1) add(part, emphasis * (looksLikeCode ? 1 : TUNING.plainName));
        if (position > 0) add(`${parts[position - 1]}.${part}`, emphasis * TUNING.qualifiedName);
      }
    }
  }
  return names;
}
