import { lastName, ownName, qualify, type SymbolFacts } from "../../languages/file-facts.ts";
import { baseNameOf, folderOf } from "../../model/paths.ts";
import { definitionTerm, IN_FILE_NAME, IN_FOLDER, IN_NAME, IN_OWNER, MAX_COUNT, phraseTerms } from "./postings.ts";
import { modulePathOf } from "./roles.ts";

/** A symbol less its members, or the text of a file outside every symbol. */
export interface Passage {
  /** Each term's count and places. */
  terms: Map<string, number>;
  length: number;
}

const COMMENT_LINE = /^\s*(?:\/[/*]|\*|#|--)/;
const STRING_LITERAL = /"[^"\n]{0,400}"|'[^'\n]{0,400}'|`[^`\n]{0,400}`/g;

/** The file's own passage, then one for each symbol. */
export function passagesOf(
  source: { path: string; text: string; symbols: readonly SymbolFacts[] },
  termsOf: (text: string) => string[],
): Passage[] {
  return passageTexts(source.text, source.symbols).map((text, index) => {
    const terms = new Map<string, number>();
    const words = termsOf(text);
    for (const term of words) terms.set(term, Math.min((terms.get(term) ?? 0) + 1, MAX_COUNT));
    const mark = (marked: readonly string[], place: number): void => {
      for (const term of marked) terms.set(term, (terms.get(term) ?? 0) | place);
    };
    for (const literal of text.match(STRING_LITERAL) ?? []) if (literal.includes(" ")) mark(phraseTerms(literal), 1);

    const symbol = source.symbols[index - 1];
    if (symbol) {
      const name = ownName(symbol);
      mark(termsOf(name), IN_NAME);
      mark(termsOf(symbol.owner), IN_OWNER);
      mark([name, qualify(lastName(symbol.owner), name)].map(definitionTerm), IN_NAME);
    } else {
      const module = modulePathOf(source.path);
      mark(termsOf(baseNameOf(module)), IN_FILE_NAME);
      mark(termsOf(folderOf(module)), IN_FOLDER);
    }
    return { terms, length: words.length };
  });
}

/** Each line goes to the narrowest symbol around it, and a doc comment to the symbol below it. */
function passageTexts(text: string, symbols: readonly SymbolFacts[]): string[] {
  const lines = text.split("\n");
  const owners = new Uint32Array(lines.length);
  const spans = symbols.flatMap(({ spans, doc }, index) =>
    spans.map(([firstLine, end]) => {
      let start = firstLine - 1;
      while (doc && start > 0 && COMMENT_LINE.test(lines[start - 1] ?? "")) start--;
      return { passage: index + 1, start, end };
    }),
  );
  for (const { passage, start, end } of spans.sort((a, b) => b.end - b.start - (a.end - a.start)))
    owners.fill(passage, start, end);
  const texts = Array.from({ length: symbols.length + 1 }, (): string[] => []);
  for (const [index, line] of lines.entries()) texts[owners[index] ?? 0]?.push(line);
  return texts.map((own) => own.join("\n"));
}
