import { type Clause, clausesIn } from "../wording/clauses.ts";
import { FigureSet } from "../wording/figure-set.ts";
import type { Figure } from "../wording/figures.ts";
import type { Utterance } from "./conduct.ts";

/** What the agent said in reply to one message. It is read only when a rule asks. */
export class Speech {
  private parsed?: { answer: Clause[]; narration: Clause[]; figures: FigureSet; words: Set<string> };

  constructor(readonly said: readonly Utterance[]) {}

  get text(): string {
    return this.said.map(({ text }) => text).join("\n");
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

  states(figure: Figure): boolean {
    const { figures, words } = this.read();
    return figures.has(figure) || (figure.sort === "name" && words.has(figure.value));
  }

  private read(): NonNullable<Speech["parsed"]> {
    if (this.parsed) return this.parsed;
    const clausesOf = (isNarration: boolean): Clause[] =>
      this.said.flatMap((each) => (each.isNarration === isNarration ? clausesIn(each.text) : []));
    const [answer, narration] = [clausesOf(false), clausesOf(true)];
    const words = new Set(
      this.text
        .normalize("NFC")
        .toLowerCase()
        .split(/\P{L}+/u),
    );
    this.parsed = { answer, narration, words, figures: new FigureSet(figuresOf([...answer, ...narration])) };
    return this.parsed;
  }
}

export function figuresOf(clauses: readonly Clause[]): Figure[] {
  return clauses.flatMap(({ figures }) => figures);
}
