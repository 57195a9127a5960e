import type { Expression, Global, Type, TypeDefinition } from "../core.ts";

/** A declared type, or `plain` for a function, a literal or a list. Undefined is "not evident". */
export type EvidentType = TypeDefinition | "plain" | undefined;

const MAX_STEPS = 200;

/** The type of a binding, or with `calls`, of what it gives when called, where declarations and constructors show it. */
export function evidentType(binding: Global, calls = 0): EvidentType {
  let steps = 0;
  const ofType = (type: Type | undefined, calls: number): EvidentType => {
    if (type?.kind === "function") return calls === 0 ? "plain" : ofType(type.result, calls - 1);
    return type?.kind === "named" && calls === 0 ? type.definition : undefined;
  };
  const entered = new Set<Global>();
  const ofGlobal = (global: Global, calls: number): EvidentType => {
    if (entered.has(global)) return undefined;
    entered.add(global);
    const type = ofType(global.type, calls) ?? (global.value && of(global.value, calls));
    entered.delete(global);
    return type;
  };
  const of = (expression: Expression, calls: number): EvidentType => {
    if (steps++ > MAX_STEPS) return undefined;
    switch (expression.kind) {
      case "local":
        return undefined;
      case "global":
        return ofGlobal(expression.global, calls);
      case "construct":
        return expression.of.type;
      case "constructor":
        return calls === 0 ? "plain" : expression.of.type;
      case "call":
        return of(expression.callee, calls + 1);
      case "lambda":
        return calls === 0 ? "plain" : (ofType(expression.result, calls - 1) ?? of(expression.body, calls - 1));
      case "block":
        return of(expression.result, calls);
      case "match":
        return expression.branches.reduce<EvidentType>((type, { body }) => type ?? of(body, calls), undefined);
      default:
        return "plain";
    }
  };
  return ofGlobal(binding, calls);
}
