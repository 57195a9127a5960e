import { remembered } from "../../model/memo.ts";
import type { Trajectory } from "../trajectory.ts";
import { clauseTexts, figuresOf } from "../wording/clauses.ts";
import { FigureSet } from "../wording/figure-set.ts";
import type { Figure } from "../wording/figures.ts";
import { tokensIn } from "../wording/tokens.ts";

const WORD_CHARACTER = /[\p{L}\p{N}_]/u;
/** An id, or a key that holds one. */
export const ID_KEY =
  /(?:^|[_-])(?:id|uuid|ref|reference|number|code|key|sku)s?$|[a-z](?:Id|ID|Uuid|Ref|Number|Code)s?$|^ID$|^confirmation$/;

/** Whether `value` is in the text, and not as part of a longer word or number. */
export function mentions(text: string, value: string): boolean {
  for (let at = value ? text.indexOf(value) : -1; at !== -1; at = text.indexOf(value, at + 1)) {
    if (!WORD_CHARACTER.test(`${text[at - 1] ?? ""}${text[at + value.length] ?? ""}`)) return true;
  }
  return false;
}

type Source = "user" | "prompt" | "result" | "call";

/** What a run was given by its prompt, its user and its tools, as against what it made up. */
export class Given {
  private texts?: { source: Source; text: string; at: number }[];
  private readonly figures = new Map<Source, FigureSet>();
  private readonly firsts = new Map<string, { source: Source; at: number } | undefined>();

  constructor(private readonly run: Trajectory) {}

  /** Whether the run was given `value` before the step `at`. An echo of the run's own call gives nothing. */
  has(value: string, at: number): boolean {
    const first = this.firstMention(value);
    return first !== undefined && first.source !== "call" && first.at < at;
  }

  firstMention(value: string): { source: Source; at: number } | undefined {
    return remembered(this.firsts, value, () => this.all().find(({ text }) => mentions(text, value)));
  }

  /** Whether a result has `value` as the whole of a JSON string. */
  isReturned(value: string): boolean {
    return this.all().some(({ source, text }) => source === "result" && text.includes(JSON.stringify(value)));
  }

  supplies(source: Source, figure: Figure): boolean {
    const figures = remembered(this.figures, source, () => {
      // The records in a result repeat most of their fields.
      const clauses = new Set<string>();
      for (const text of new Set(this.all().map((each) => (each.source === source ? each.text : ""))))
        for (const clause of clauseTexts(text)) clauses.add(clause);
      return new FigureSet(figuresOf(Array.from(clauses, tokensIn)));
    });
    return figures.has(figure);
  }

  private all(): NonNullable<Given["texts"]> {
    let at = 0;
    this.texts ??= this.run.conversations.flatMap(({ system = "", steps }) => [
      { source: "prompt" as const, text: system, at: at - 1 },
      ...steps.flatMap((step) => {
        const position = at++;
        if (step.kind === "turn") return [];
        return [
          { source: step.kind, text: step.kind === "call" ? JSON.stringify(step.arguments) : step.text, at: position },
        ];
      }),
    ]);
    return this.texts;
  }
}
