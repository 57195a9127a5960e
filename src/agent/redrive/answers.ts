import type { Json } from "../../model/json.ts";
import { groupBy } from "../../model/order.ts";
import type { Script, ScriptCall } from "./script.ts";

/** How calls are told apart and classed. */
export interface Tools {
  /** Equal for two calls that ask for the same thing, under the ignore rules. */
  keyOf(call: { tool: string; arguments: Json }): string;
  isRead(tool: string): boolean;
}

export interface Answer {
  call: ScriptCall;
  script: Script;
  /** How many writes had succeeded in its conversation, since a read may answer differently after each. */
  writes: number;
  /** The agent stopped at it. */
  isLast: boolean;
}

/** One conversation's answers, by the key of the call. */
export type AnswerSheet = Map<string, Answer[]>;

export function answerSheet(script: Script, tools: Tools): AnswerSheet {
  const answers: Answer[] = [];
  let writes = 0;
  for (const turn of script.turns) {
    for (const call of turn.calls.filter(({ result }) => result?.outcome !== "withheld")) {
      answers.push({ call, script, writes, isLast: turn === script.turns.at(-1) });
      if (isEffect(call, tools)) writes++;
    }
  }
  return groupBy(answers, ({ call }) => tools.keyOf(call));
}

const isEffect = ({ tool, result }: ScriptCall, tools: Tools): boolean =>
  !tools.isRead(tool) && result?.outcome !== "error";

/** Answers one re-driven conversation's calls from the record, and from nowhere else. */
export class AnswerBook {
  private readonly given = new Set<Answer>();
  private readonly timesWritten = new Map<string, number>();
  private writes = 0;

  /** The first sheet that has an answer gives it. */
  constructor(
    private readonly sheets: readonly AnswerSheet[],
    private readonly tools: Tools,
  ) {}

  answer(call: { tool: string; arguments: Json }): Answer | undefined {
    const key = this.tools.keyOf(call);
    const lists = this.sheets.map((sheet) => sheet.get(key) ?? []);
    const answer = this.tools.isRead(call.tool) ? this.read(lists) : this.write(key, lists);
    if (!answer) return undefined;
    this.given.add(answer);
    this.note(answer.call);
    return answer;
  }

  /** Also for a recorded call that the model was only shown, since later reads see its effect. */
  note(call: ScriptCall): void {
    if (isEffect(call, this.tools)) this.writes++;
  }

  /** A second write needs a run that made it twice: two trials that each made it once do not add up. */
  private write(key: string, lists: Answer[][]): Answer | undefined {
    const times = this.timesWritten.get(key) ?? 0;
    this.timesWritten.set(key, times + 1);
    return lists.find((answers) => answers.length > times)?.[times];
  }

  private read(lists: Answer[][]): Answer | undefined {
    const isNew = (answer: Answer): boolean => !this.given.has(answer);
    const distance = ({ writes }: Answer): number => Math.abs(writes - this.writes);
    const known = lists.filter((answers) => answers.length > 0);
    for (const answers of known) {
      const current = answers.filter((answer) => distance(answer) === 0);
      const found = current.find(isNew) ?? current.at(-1);
      if (found) return found;
    }
    // A read may move past a write. But to repeat an old answer after one would tell the model that its write was lost.
    return known[0]?.filter(isNew).sort((a, b) => distance(a) - distance(b))[0];
  }
}
