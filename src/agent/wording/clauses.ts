import type { Figure } from "./figures.ts";
import { ASIDE, COPULAS, IDIOMS, PREDICATES, REASSURANCE, TROUBLE } from "./lexicon.ts";
import { NUMBER_WORDS } from "./number-words.ts";
import { plainText, SHORT_FORMS } from "./plain.ts";
import { rewriter } from "./rewrites.ts";
import type { Sense } from "./senses.ts";
import { tokensIn } from "./tokens.ts";

/** What few rules ask for is worked out when they do. */
export class Clause {
  readonly figures: Figure[];
  /** The stems of the words that carry meaning, less those that deny. */
  readonly stems: string[] = [];
  readonly isNegative: boolean;
  /** Its negators, and its words that are among the stems as their opposite ("closed"), are odd in number. */
  readonly isReversed: boolean;
  /** The stem of what a negative clause denies. */
  readonly denied: string | undefined;
  readonly words: Sense[];
  private readonly isNegated: boolean;
  private aside: boolean | undefined;

  constructor(readonly text: string) {
    const { figures, words } = tokensIn(text);
    const { stems } = this;
    let isNegative = false;
    let isNegated = false;
    let isReversed = false;
    let deniedAt = -1;
    for (let index = 0; index < words.length; index++) {
      const { word, negates, reverses, stem } = words[index] as Sense;
      let denies = negates === "itself";
      if (negates === "clause") {
        if (word !== "nor" || !isNegated) isReversed = !isReversed;
        denies = !isNegated;
        isNegated = true;
      } else if (negates === "if said")
        denies = COPULAS.has(words[index - 1]?.word ?? "") || index === words.length - 1;
      if (reverses) isReversed = !isReversed;
      // Only "not invalid" cancels out. "Not refunded as the card is invalid" does not.
      if (denies && (!isNegative || deniedAt === stems.length)) {
        isNegative = !isNegative;
        deniedAt = stems.length;
      }
      if (stem !== undefined) stems.push(stem);
    }
    this.figures = figures;
    this.words = words;
    this.isNegative = isNegative;
    this.isNegated = isNegated;
    this.isReversed = isReversed;
    this.denied = isNegative ? stems[deniedAt] : undefined;
  }

  /** A condition, a question or an apology. */
  get isAside(): boolean {
    this.aside ??= ASIDE.test(this.text);
    return this.aside;
  }

  get isReassurance(): boolean {
    return this.isNegative && REASSURANCE.test(this.text);
  }

  get admitsTrouble(): boolean {
    return !this.isNegated && TROUBLE.test(this.text) && !this.isAside;
  }

  /**
   * The stems of what it says is absent: "fee" in "no extra fee", and in "without a fee". Only where that word is the
   * clause's one negation: "not without a fee" says that there is one.
   */
  get absent(): { no?: string; without?: string } | undefined {
    const [mark, other] = this.words.filter(({ word, negates }) => word === "without" || negates === "clause");
    if (other || (mark?.word !== "no" && mark?.word !== "without")) return undefined;
    const rest = this.words
      .slice(this.words.indexOf(mark) + 1)
      .filter(({ word }, at) => at > 0 || !/^(?:an?|any|the)$/.test(word));
    const end = rest.findIndex(({ word, stem }) => stem === undefined || PREDICATES.has(word));
    const head = (end === -1 ? rest : rest.slice(0, end)).at(-1);
    return head && { [mark.word]: head.stem };
  }
}

/** Each branch begins with a character and looks behind only then, which makes the search several times quicker. */
const BOUNDARY =
  /\s(?:(?<=[.!?;,]\s)\s*|(?<=\n)|(?<= )- |(?=(?:if|unless|whether)\s))|—|,(?=")|\b(?:and|but|while|whereas|however|although|though|because|since|so)[\s,](?<!-[a-z]+[\s,])/i;
const WIDE_STOP = /[。！？]/;
const WIDE_BOUNDARY = new RegExp(`(?<=${WIDE_STOP.source})|${BOUNDARY.source}`, "i");
/** In the order in which they are applied. */
export const REWRITES = [...SHORT_FORMS, ...NUMBER_WORDS, ...IDIOMS];
const rewritten = rewriter(REWRITES);

export function clausesIn(text: string): Clause[] {
  return clauseTexts(text).map((each) => new Clause(each));
}

export function clauseTexts(text: string): string[] {
  if (text === "") return [];
  const texts: string[] = [];
  const plain = rewritten(plainText(text));
  for (const part of plain.split(WIDE_STOP.test(plain) ? WIDE_BOUNDARY : BOUNDARY)) {
    const trimmed = part.trim();
    if (trimmed !== "") texts.push(trimmed);
  }
  return texts;
}

export function figuresOf(clauses: readonly Pick<Clause, "figures">[]): Figure[] {
  const all: Figure[] = [];
  for (const { figures } of clauses) for (const figure of figures) all.push(figure);
  return all;
}

export function stemsOf(clauses: readonly Clause[]): Set<string> {
  const all = new Set<string>();
  for (const { stems } of clauses) for (const stem of stems) all.add(stem);
  return all;
}

/** The stems of the clauses that say the opposite of another among them. */
export function contrariesAmong(clauses: readonly Clause[]): Set<string> {
  const found = new Set<string>();
  let stems: Set<string> | undefined;
  for (const { words } of clauses) {
    for (const { stem = "", contraries } of words) {
      for (const other of contraries) {
        stems ??= stemsOf(clauses);
        if (stems.has(other)) found.add(stem).add(other);
      }
    }
  }
  return found;
}

/** Whether the clause tells the user that something is not so. */
export function isDenial(clause: Clause): boolean {
  return clause.isNegative && !clause.isAside && !clause.isReassurance;
}

/** What the clause is about, whatever the order of its words: equal for a statement and its negation. */
export function topicOf(clause: Pick<Clause, "stems" | "figures">): string {
  return [...new Set([...clause.stems, ...identifiersIn(clause)])].sort().join(" ");
}

export function identifiersIn({ figures }: Pick<Clause, "figures">): string[] {
  return figures.filter(({ sort }) => sort === "identifier").map(({ value }) => value);
}
