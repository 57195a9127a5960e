import type { Conversation, ResultStep, Step } from "../trajectory.ts";
import type { Call, Message, Reply, ResultMessage, TurnMessage } from "./provider.ts";
import { readsAsError } from "./tool-errors.ts";

interface OpenCall {
  call: Call;
  /** Its place in the steps. */
  index: number;
}

/** Builds a conversation's steps, and pairs each result with its call. */
export class StepList {
  readonly steps: Step[] = [];
  /** The unanswered calls, a list for each turn. */
  private readonly open: OpenCall[][] = [];
  private ending: Conversation["ending"] = "cut";

  addUser(text: string): void {
    this.steps.push({ kind: "user", text });
  }

  /** Returns the places of the calls that the agent has to answer. */
  addTurn(turn: TurnMessage, stop: Reply["stop"] = "done"): number[] {
    this.steps.push({ kind: "turn", text: turn.text });
    const calls = turn.calls.map((call) => {
      const { tool, arguments: given, hosted } = call;
      return {
        call,
        index: this.steps.push({ kind: "call", tool, arguments: given, ...(hosted && { isHosted: true }) }) - 1,
      };
    });
    for (const { call, index } of calls) {
      if (call.hosted) this.addOutcome(index, call.hosted.text, call.hosted.isError ? "error" : "ok");
    }
    const open = calls.filter(({ call }) => !call.hosted);
    if (open.length > 0) this.open.push(open);
    if (stop === "cut" || stop === "refusal") this.ending = stop;
    else this.ending = open.length > 0 ? "call" : "answer";
    return open.map(({ index }) => index);
  }

  addOutcome(call: number, text: string, outcome: ResultStep["outcome"]): void {
    this.steps.push({ kind: "result", call, text, outcome });
  }

  /** Takes the ids under which the agent sent the last turn back, since clients invent and replace them. */
  renameCalls(echo: TurnMessage): void {
    const unnamed = [...(this.open.at(-1) ?? [])];
    for (const echoed of echo.calls) {
      const sameTool = unnamed.filter(({ call }) => call.tool === echoed.tool);
      const open =
        sameTool.find(({ call }) => call.id === echoed.id) ??
        sameTool.find(({ call }) => JSON.stringify(call.arguments) === JSON.stringify(echoed.arguments)) ??
        sameTool[0];
      if (!open) continue;
      open.call = { ...open.call, id: echoed.id };
      unnamed.splice(unnamed.indexOf(open), 1);
    }
  }

  /** False if no call waits for it. Ids repeat, so the latest turn that has the id is the one. */
  addResult(result: ResultMessage): boolean {
    const isOfTool = ({ call }: OpenCall): boolean => !result.tool || call.tool === result.tool;
    const hasId = ({ call }: OpenCall): boolean => result.id !== "" && [call.id, call.itemId].includes(result.id);
    const named = this.open.findLast((calls) => calls.some(hasId));
    const calls = named ?? this.open.at(-1) ?? [];
    const open = named
      ? (calls.find((one) => hasId(one) && isOfTool(one)) ?? calls.find(hasId))
      : calls.find((one) => isOfTool(one) && (result.id === "" || one.call.id === ""));
    if (!open) return false;
    calls.splice(calls.indexOf(open), 1);
    if (this.open.at(-1)?.length === 0) this.open.pop();
    this.addOutcome(open.index, result.text, result.isError || readsAsError(result.text) ? "error" : "ok");
    return true;
  }

  /** What the agent sent between two turns. A turn among it was not the model's, and is not a step. */
  addInput(messages: Message[]): void {
    for (const message of messages) {
      if (message.kind === "user") this.addUser(message.text);
      else if (message.kind === "result") this.addResult(message);
    }
  }

  conversation(system: string, ending = this.ending): Conversation {
    return { ...(system && { system }), steps: this.steps, ending };
  }
}
