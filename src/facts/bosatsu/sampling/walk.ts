import type { Expression, Pattern } from "../core.ts";

/** In source order. */
export function childrenOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "construct":
      return [...expression.args, expression.base].filter((part) => part !== undefined);
    case "call":
      return [expression.callee, ...expression.args];
    case "lambda":
      return [expression.body];
    case "block":
      return [...expression.bindings.map(({ value }) => value), expression.result];
    case "match":
      return [
        expression.subject,
        ...expression.branches.flatMap(({ guard, body }) => (guard ? [guard, body] : [body])),
      ];
    case "list":
      return expression.items.map(({ value }) => value);
    case "interpolation":
      return expression.parts.flatMap((part) => (typeof part === "string" ? [] : [part.value]));
    default:
      return [];
  }
}

/** Itself and all within it, each before its parts. */
export function expressionsIn(root: Expression): Expression[] {
  const found: Expression[] = [];
  const pending = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    found.push(next);
    for (const child of childrenOf(next).reverse()) pending.push(child);
  }
  return found;
}

/** Itself and all within it. */
export function patternsIn(pattern: Pattern): Pattern[] {
  switch (pattern.kind) {
    case "bind":
      return [pattern, ...(pattern.inner ? patternsIn(pattern.inner) : [])];
    case "constructor":
    case "unseen":
      return [pattern, ...pattern.fields.flatMap(patternsIn)];
    case "list":
      return [pattern, ...pattern.items.flatMap((item) => (item.kind === "item" ? patternsIn(item.pattern) : []))];
    case "union":
      return [pattern, ...pattern.options.flatMap(patternsIn)];
    default:
      return [pattern];
  }
}
