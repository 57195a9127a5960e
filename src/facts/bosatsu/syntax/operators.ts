import { OPERATOR_CHARACTERS } from "./scanner.ts";
import type { Expression, Name } from "./tree.ts";

export interface Link {
  operator: Name;
  operand: Expression;
}

/**
 * Bosatsu's folding rule, which is not precedence climbing: of the first two operators, the tighter one merges its
 * operands, and so on. `a + b * c ** d` is therefore `a + ((b * c) ** d)`.
 */
export function foldOperators(first: Expression, [head, ...rest]: Link[]): Expression {
  if (!head) return first;
  let left = first;
  let pending = head;
  for (const next of rest) {
    if (isTighter(next.operator.text, pending.operator.text)) {
      pending = { operator: pending.operator, operand: apply(pending.operand, next) };
    } else {
      left = apply(left, pending);
      pending = next;
    }
  }
  return apply(left, pending);
}

function apply(left: Expression, { operator, operand }: Link): Expression {
  const { at } = operator;
  return { kind: "call", at, callee: { kind: "name", at, name: operator }, args: [left, operand] };
}

function isTighter(a: string, b: string): boolean {
  for (let index = 0; index < Math.min(a.length, b.length); index++) {
    const order = OPERATOR_CHARACTERS.indexOf(a.charAt(index)) - OPERATOR_CHARACTERS.indexOf(b.charAt(index));
    if (order !== 0) return order < 0;
  }
  return a.length > b.length;
}
