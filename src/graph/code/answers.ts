import { remembered } from "../../model/memo.ts";

type Question = "name" | "member" | "all" | "export";

interface Slot<Answer> {
  answer: Answer | undefined;
  /** A number is the search that a provisional answer holds for. */
  state: "in-progress" | "known" | number;
}

type ByName<Value> = Map<string, Value>;

function below<Value>(maps: ByName<ByName<Value>>, name: string): ByName<Value> {
  return remembered(maps, name, () => new Map());
}

/** Remembers answers, and gives none to a question that depends on itself (modules import each other). */
export class Answers<Answer> {
  /** Nested, since joining a path and two names into one key costs more than most answers. */
  private readonly slots: ByName<ByName<ByName<ByName<Slot<Answer>>>>> = new Map();
  private depth = 0;
  private search = 0;
  private cyclesMet = 0;

  once(
    question: Question,
    file: string,
    scope: string,
    name: string,
    compute: () => Answer | undefined,
  ): Answer | undefined {
    const slots = below(below(below(this.slots, question), file), scope);
    const earlier = slots.get(name);
    if (earlier?.state === "known") return earlier.answer;
    if (this.depth === 0) this.search++;
    if (earlier && (earlier.state === "in-progress" || earlier.state === this.search)) {
      this.cyclesMet++;
      return earlier.answer;
    }
    const cyclesBefore = this.cyclesMet;
    const slot: Slot<Answer> = { answer: undefined, state: "in-progress" };
    slots.set(name, slot);
    this.depth++;
    slot.answer = compute();
    this.depth--;
    // An answer that met a cycle depends on where the search began, so it holds for this search only.
    slot.state = this.cyclesMet === cyclesBefore || this.depth === 0 ? "known" : this.search;
    return slot.answer;
  }
}
