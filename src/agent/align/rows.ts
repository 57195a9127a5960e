import type { Json } from "../../model/json.ts";
import { excerpt } from "../../model/wording.ts";
import type { Conversation, Step } from "../trajectory.ts";
import type { Row } from "../verdict.ts";
import { align, type Token } from "./needleman.ts";

/** The most characters of a step that a row holds. */
export const MAX_CELL = 1000;

export function callText(tool: string, given: Json): string {
  return excerpt(`${tool}(${given === null ? "" : JSON.stringify(given)})`, MAX_CELL);
}

/** One of two conversations to be shown side by side. */
export interface Column {
  conversation?: Conversation;
  /** Equal for two steps that count as the same. */
  keyOf(index: number): string;
  /** The rules whose evidence is this step. */
  rulesAt(index: number): string[];
}

interface Cell extends Token {
  text: string;
  rules: string[];
}

export function sideBySide(left: Column, right: Column): Row[] {
  const [a, b] = [cellsOf(left), cellsOf(right)];
  return align(a, b).map(([i, j]) => {
    const [x, y] = [a[i ?? -1], b[j ?? -1]];
    const rules = [...new Set([...(x?.rules ?? []), ...(y?.rules ?? [])])];
    const relation = !y ? "deleted" : !x ? "inserted" : x.name === y.name ? "same" : "differs";
    return { relation, a: x?.text ?? null, b: y?.text ?? null, ...(rules.length > 0 && { rules }) };
  });
}

function cellsOf({ conversation, keyOf, rulesAt }: Column): Cell[] {
  const steps = conversation?.steps ?? [];
  return steps.flatMap((step, index): Cell[] => {
    const rules = rulesAt(index);
    if (step.kind === "turn" && step.text.trim() === "" && rules.length === 0) return [];
    const call = step.kind === "result" ? steps[step.call] : step;
    const family = `${step.kind} ${call?.kind === "call" ? call.tool : ""}`;
    return [{ family, name: keyOf(index), same: 5, near: 2, text: stepText(step), rules }];
  });
}

function stepText(step: Step): string {
  if (step.kind === "call") return callText(step.tool, step.arguments);
  const label = step.kind === "result" ? (step.outcome === "ok" ? "result" : step.outcome) : step.kind;
  return excerpt(`${label === "turn" ? "agent" : label}: ${step.text.slice(0, 4 * MAX_CELL)}`, MAX_CELL);
}
