import type { Call, Message, ResultMessage, TurnMessage } from "../providers/provider.ts";
import type { Answer } from "./answers.ts";
import type { Script, ScriptCall, ScriptTurn } from "./script.ts";

/** Not worded as an error, which would make a model apologise and stop. */
export const NO_DATA = "This call has nothing to add. Do not repeat it: go on with the task, using your other tools.";
export const NOT_EXECUTED = "This call was not executed, and cannot be. Do not repeat it.";

/** What the model is shown. Recorded turns are added here alone, so they never count as the model's own steps. */
export class Context {
  readonly messages: Message[];
  /** Where the turns begin that the record could answer nothing of. */
  private deadEnd: number | undefined;

  constructor(
    opening: Message[],
    private readonly script: Script,
    private readonly target: { provider: string; model: string },
  ) {
    this.messages = [...opening];
  }

  addTurn(turn: TurnMessage, isDeadEnd: boolean): void {
    this.deadEnd = isDeadEnd ? (this.deadEnd ?? this.messages.length) : undefined;
    this.messages.push(turn);
  }

  addAnswer(call: Call, answer: Pick<Answer, "call" | "script"> | undefined, otherwise = NO_DATA): void {
    const result = answer?.call.result;
    const sent = result && this.asSent(answer.script, `result ${result.text}`);
    const content: Partial<ResultMessage> = sent?.kind === "result" ? { wire: sent.wire, isError: sent.isError } : {};
    const { id, tool, type } = call;
    const isError = result ? result.outcome === "error" : otherwise === NOT_EXECUTED;
    this.messages.push({ kind: "result", id, tool, type, text: result?.text ?? otherwise, isError, ...content });
  }

  addUser(text: string): void {
    this.deadEnd = undefined;
    this.messages.push(this.asSent(this.script, `user ${text}`) ?? { kind: "user", text });
  }

  forgetDeadEnd(): void {
    this.messages.length = this.deadEnd ?? this.messages.length;
    this.deadEnd = undefined;
  }

  /** Shows a recorded turn, with these of its calls, as if the model had taken it. */
  addRecorded(turn: ScriptTurn, shown: ScriptCall[]): void {
    const { provider, prompt } = turn.request;
    const own = turn.said?.calls.filter(({ hosted }) => !hosted) ?? [];
    // Signed reasoning is only good for the model that wrote it, and for the turn as a whole.
    const isSameModel = provider.name === this.target.provider && prompt.model === this.target.model;
    const whole = isSameModel && own.length === shown.length ? turn.said : undefined;
    const calls = whole
      ? own
      : shown.map(({ tool, arguments: given }, index) => ({ id: this.idFor(index), tool, arguments: given }));
    this.addTurn(whole ?? { kind: "turn", text: turn.said?.text ?? "", calls }, false);
    for (const [index, call] of shown.entries()) this.addAnswer(calls[index] as Call, { call, script: this.script });
  }

  /** Nine letters and digits, which is all that the strictest servers take. */
  private idFor(index: number): string {
    return `r${String(this.messages.length * 100 + index).padStart(8, "0")}`;
  }

  private asSent(script: Script, key: string): Message | undefined {
    return script.opening.provider.name === this.target.provider ? script.sent.get(key) : undefined;
  }
}
