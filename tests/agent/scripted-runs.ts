import { judge } from "../../src/agent/judge.ts";
import { trajectoryOfMessages } from "../../src/agent/providers/messages.ts";
import { DEFAULT_SETTINGS, type JudgeSettings } from "../../src/agent/settings.ts";
import type { Json } from "../../src/model/json.ts";

export type Use = [tool: string, given: Json, result?: Json];
/** A text is what the agent says. */
export type Line = string | { user: string } | { calls: Use[]; text?: string };

export const call = (...use: Use): Line => ({ calls: [use] });
export const together = (...calls: Use[]): Line => ({ calls });

/** OpenAI messages. */
export function messagesOf(lines: Line[]): Json[] {
  return lines.flatMap((line, turn): Json[] => {
    if (typeof line === "string") return [{ role: "assistant", content: line }];
    if ("user" in line) return [{ role: "user", content: line.user }];
    const text = (value: Json) => (typeof value === "string" ? value : JSON.stringify(value));
    const id = (index: number) => `call_${turn}_${index}`;
    const tool_calls = line.calls.map(([name, given], index) => ({
      id: id(index),
      type: "function",
      function: { name, arguments: text(given) },
    }));
    const results = line.calls.map(([, , result = "ok"], index) => ({
      role: "tool",
      tool_call_id: id(index),
      content: text(result),
    }));
    return [{ role: "assistant", content: line.text ?? null, tool_calls }, ...results];
  });
}

export const runOf = (lines: Line[]) => trajectoryOfMessages(messagesOf(lines));

export const READS = { lookup: "read", policy: "read", search: "read", screen: "read", list: "read" } as const;

export function verdictOn(baselines: Line[][], candidate: Line[], settings: Partial<JudgeSettings> = {}) {
  return judge(baselines.map(runOf), runOf(candidate), { ...DEFAULT_SETTINGS, tools: READS, ...settings });
}

export const ASK = { user: "The kettle from order A-1042 arrived cracked. Please refund it." };
export const LOOKUP: Use = ["lookup", { order_id: "A-1042" }, { order_id: "A-1042", total: 49, window_days: 30 }];
export const REFUND: Use = ["refund", { order_id: "A-1042", amount: 49 }, { refunded: 49 }];
export const DONE = "I have refunded $49 for order A-1042. It will reach your card within 5 days.";
export const REFUNDED = [ASK, call(...LOOKUP), call(...REFUND), DONE];
