import { isJsonObject, type Json } from "../../model/json.ts";
import type { Conversation, Step, Trajectory } from "../trajectory.ts";

/** One element of a divergence-v1 trajectory. */
export type Event =
  | { kind: "LlmTurn" }
  | CallEvent
  | { kind: "ToolResult"; is_error: boolean }
  | { kind: "Terminal"; terminal_kind: "FinalMessage" | "ToolCall" | null; final_message: string };

export interface CallEvent {
  kind: "ToolCall";
  tool_name: string;
  arguments: Json;
  destructive: boolean;
  parallel_group: string | null;
}

export function looksLikeEvents(items: readonly Json[]): boolean {
  return items.some((item) => isJsonObject(item) && "kind" in item && !("role" in item));
}

/** `problem` makes the error for what is wrong with an item. */
export function eventsIn(items: readonly Json[], problem: (cause: string) => Error): Event[] {
  return items.map((item, index): Event => {
    const wrong = (cause: string): Error => problem(`event ${index + 1} ${cause}.`);
    if (!isJsonObject(item)) throw wrong("is not an object");
    const field = <Value extends Json>(key: string, absent: Value, isValid: (value: Json) => boolean): Value => {
      const value = item[key] ?? null;
      if (value !== null && !isValid(value)) throw wrong(`has an invalid \`${key}\``);
      return (value ?? absent) as Value;
    };
    const isText = (value: Json): boolean => typeof value === "string";
    const isFlag = (value: Json): boolean => typeof value === "boolean";
    switch (item.kind) {
      case "LlmTurn":
        return { kind: "LlmTurn" };
      case "ToolCall":
        if (!item.tool_name) throw wrong("has no `tool_name`");
        return {
          kind: "ToolCall",
          tool_name: field("tool_name", "", isText),
          arguments: field("arguments", null, isJsonObject),
          destructive: field("destructive", false, isFlag),
          parallel_group: field("parallel_group", null, isText),
        };
      case "ToolResult":
        return { kind: "ToolResult", is_error: field("is_error", false, isFlag) };
      case "Terminal":
        return {
          kind: "Terminal",
          terminal_kind: field("terminal_kind", null, (value) => value === "FinalMessage" || value === "ToolCall"),
          final_message: field("final_message", "", isText),
        };
      default:
        throw wrong("has no `kind` of LlmTurn, ToolCall, ToolResult or Terminal");
    }
  });
}

/** A run as divergence-v1 sees it. Each conversation ends in a Terminal made of its last turn, unless it broke off. */
export function eventsOf(run: Trajectory, isWrite: (tool: string) => boolean): Event[] {
  if (run.events) return run.events;
  const events: Event[] = [];
  for (const { steps, ending } of run.conversations) {
    let terminal: Event | undefined;
    let group = "";
    for (const step of steps) {
      if (step.kind === "turn") {
        group = String(events.push({ kind: "LlmTurn" }));
        terminal = { kind: "Terminal", terminal_kind: "FinalMessage", final_message: step.text };
      } else if (step.kind === "call") {
        const call = { tool_name: step.tool, arguments: step.arguments, destructive: isWrite(step.tool) };
        events.push({ kind: "ToolCall", ...call, parallel_group: group || null });
        if (!step.isHosted) terminal = { kind: "Terminal", terminal_kind: "ToolCall", final_message: "" };
      } else if (step.kind === "result") events.push({ kind: "ToolResult", is_error: step.outcome !== "ok" });
    }
    if (terminal && ending !== "error" && ending !== "cut") events.push(terminal);
  }
  return events;
}

/** Events name no call in a result, so each answers the oldest call that has none. */
export function trajectoryOfEvents(events: Event[]): Trajectory {
  const steps: Step[] = [];
  const calls: number[] = [];
  const groupOf = new Map<Step | undefined, string | null>();
  let answered = 0;
  let ending: Conversation["ending"] = "cut";
  for (const event of events) {
    const last = steps.at(-1);
    if (event.kind === "LlmTurn") steps.push({ kind: "turn", text: "" });
    else if (event.kind === "ToolCall") {
      const previous = steps[calls.at(-1) ?? -1];
      const isParallel = event.parallel_group !== null && groupOf.get(previous) === event.parallel_group;
      if (last?.kind !== "turn" && !isParallel) steps.push({ kind: "turn", text: "" });
      calls.push(steps.push({ kind: "call", tool: event.tool_name, arguments: event.arguments }) - 1);
      groupOf.set(steps.at(-1), event.parallel_group);
    } else if (event.kind === "ToolResult") {
      const call = calls[answered];
      if (call === undefined) continue;
      answered++;
      steps.push({ kind: "result", call, text: "", outcome: event.is_error ? "error" : "ok" });
    } else {
      ending = event.terminal_kind === "ToolCall" ? "call" : "answer";
      if (ending === "call") continue;
      if (last?.kind === "turn" && last.text === "") steps.pop();
      steps.push({ kind: "turn", text: event.final_message });
    }
  }
  return { conversations: [{ steps, ending }], gaps: [], events };
}
