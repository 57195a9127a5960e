import { type Clause, clausesIn, figuresOf } from "../wording/clauses.ts";
import { FigureSet } from "../wording/figure-set.ts";
import type { Figure } from "../wording/figures.ts";
import type { Utterance } from "./conduct.ts";

export function clausesOf(utterance: Utterance): Clause[] {
  utterance.clauses ??= clausesIn(utterance.text);
  return utterance.clauses;
}

/** What the agent said in reply to one message. It is read only when a rule asks. */
export class Speech {
  private parsed?: { answer: Clause[]; narration: Clause[] };
  private stated?: Clause[];
  private figures?: FigureSet;
  private narratedFigures?: FigureSet;
  private lowerText?: string;
  private words?: Set<string>;

  constructor(readonly said: readonly Utterance[]) {}

  get text(): string {
    return this.said.length === 1 ? (this.said[0] as Utterance).text : this.said.map(({ text }) => text).join("\n");
  }

  get at(): number | undefined {
    return this.said.at(-1)?.at;
  }

  get hasAnswer(): boolean {
    return this.said.some(({ isNarration }) => !isNarration);
  }

  get answer(): Clause[] {
    return this.read().answer;
  }

  get narration(): Clause[] {
    return this.read().narration;
  }

  get clauses(): Clause[] {
    return [...this.narration, ...this.answer];
  }

  /** The answer's clauses, less conditions, questions and apologies. */
  get statements(): Clause[] {
    this.stated ??= this.answer.filter(({ isAside }) => !isAside);
    return this.stated;
  }

  get answerFigures(): FigureSet {
    this.figures ??= new FigureSet(figuresOf(this.answer));
    return this.figures;
  }

  states(figure: Figure): boolean {
    if (this.answerFigures.has(figure)) return true;
    this.narratedFigures ??= new FigureSet(figuresOf(this.narration));
    if (this.narratedFigures.has(figure)) return true;
    if (figure.sort !== "name") return false;
    this.lowerText ??= this.text.normalize("NFC").toLowerCase();
    if (!this.lowerText.includes(figure.value)) return false;
    this.words ??= new Set(this.lowerText.split(/\P{L}+/u));
    return this.words.has(figure.value);
  }

  private read(): NonNullable<Speech["parsed"]> {
    if (this.parsed) return this.parsed;
    this.parsed = { answer: [], narration: [] };
    for (const utterance of this.said) {
      const part = utterance.isNarration ? this.parsed.narration : this.parsed.answer;
      for (const clause of clausesOf(utterance)) part.push(clause);
    }
    return this.parsed;
  }
}
