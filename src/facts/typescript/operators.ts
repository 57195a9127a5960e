import type ts from "typescript-api";
import type { Expr } from "../form.ts";
import { Chain, fieldSlot, held, isAccess } from "./access.ts";
import { assignTo, slotOf } from "./assignments.ts";
import type { Builder, Held } from "./builder.ts";
import { at, type Context } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { fixedKey } from "./keys.ts";
import { unwrapped } from "./names.ts";

const SHORT_CIRCUITS = ["&&", "||", "??"];

export function lowerBinary(cx: Context, node: ts.BinaryExpression): Expr {
  const { ts } = cx;
  const { left, right, operatorToken } = node;
  const operator = ts.tokenToString(operatorToken.kind) as string;
  if (operator === "=") return assignTo(cx, left, () => assignedValue(cx, node));
  const b = at(cx, node);
  if (operatorToken.kind >= ts.SyntaxKind.FirstAssignment && operatorToken.kind <= ts.SyntaxKind.LastAssignment) {
    const slot = slotOf(cx, b, left, true);
    const plain = operator.slice(0, -1);
    if (!SHORT_CIRCUITS.includes(plain))
      return b.done(slot.write(b.compute(plain, slot.read(), lowerExpression(cx, right))));
    return b.done(shortCircuit(b, plain, b.hold(slot.read()), slot.write(lowerExpression(cx, right))));
  }
  if (operator === "in") {
    const fixed = ts.isPrivateIdentifier(left) ? left.text : fixedKey(cx, left);
    const key = fixed ?? b.hold(lowerExpression(cx, left))();
    return b.done(b.has(held(cx, lowerExpression(cx, right), right), key));
  }
  if (operator === "+") return sum(cx, node);
  const first = lowerExpression(cx, left);
  if (SHORT_CIRCUITS.includes(operator))
    return b.done(shortCircuit(b, operator, b.hold(first), lowerExpression(cx, right)));
  const second = lowerExpression(cx, right);
  return operator === "," ? b.block([first, second]) : b.compute(operator, first, second);
}

function assignedValue(cx: Context, { left, right }: ts.BinaryExpression): Expr {
  const value = lowerExpression(cx, right);
  return cx.ts.isObjectLiteralExpression(left) ? held(cx, value, right) : value;
}

/** Generated code joins thousands of strings, so a long sum is cut into steps that are not nested. */
function sum(cx: Context, node: ts.BinaryExpression): Expr {
  const terms: ts.Expression[] = [];
  let first: ts.Expression = node;
  for (; cx.ts.isBinaryExpression(first) && first.operatorToken.kind === cx.ts.SyntaxKind.PlusToken; first = first.left)
    terms.push(first.right);
  const b = at(cx, first);
  let total = lowerExpression(cx, first);
  for (const [index, term] of terms.reverse().entries())
    total = b.compute("+", index % 20 === 19 ? b.hold(total)() : total, lowerExpression(cx, term));
  return b.done(total);
}

function shortCircuit(b: Builder, operator: string, left: Held, right: Expr): Expr {
  if (operator === "||") return b.when(left(), left(), right);
  return b.when(operator === "&&" ? left() : b.compute("nullish", left()), right, left());
}

export function lowerUnary(cx: Context, node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression): Expr {
  const b = at(cx, node);
  const operator = cx.ts.tokenToString(node.operator) as string;
  if (operator === "++" || operator === "--") {
    const slot = slotOf(cx, b, node.operand, true);
    const stepped = (value: Expr): Expr => slot.write(b.compute(operator.charAt(0), value, b.literal(1)));
    if (cx.ts.isPrefixUnaryExpression(node) || cx.ts.isExpressionStatement(node.parent))
      return b.done(stepped(slot.read()));
    const before = b.hold(slot.read());
    b.step(stepped(before()));
    return b.done(before());
  }
  const operand = lowerExpression(cx, node.operand);
  if (operator !== "-") return b.compute(operator === "+" ? "Number" : operator, operand);
  const isNumber = operand.op === "literal" && (typeof operand.value === "number" || typeof operand.value === "bigint");
  return isNumber ? b.literal(-(operand.value as number)) : b.compute("neg", operand);
}

export function lowerDelete(cx: Context, node: ts.DeleteExpression): Expr {
  const b = at(cx, node);
  const target = unwrapped(cx.ts, node.expression);
  if (!isAccess(cx, target)) return b.compute("delete", lowerExpression(cx, target));
  const chain = new Chain();
  return b.block([chain.close(b.done(fieldSlot(cx, b, target, false, chain).write())), b.literal(true)]);
}

export function lowerYield(cx: Context, node: ts.YieldExpression): Expr {
  const b = at(cx, node);
  const value = node.expression ? lowerExpression(cx, node.expression) : b.literal();
  if (!node.asteriskToken) return { op: "yield", value, line: b.line };
  const inner = b.hold(value);
  b.step(b.each(inner, (_, element) => ({ op: "yield", value: element(), line: b.line })));
  if (cx.ts.isExpressionStatement(node.parent)) return b.done(b.literal());
  // The form has no way to take the value that an iterator returns.
  const result = b.escape("yield*", [inner()]);
  result.type = cx.world.types.ofExpression(node, cx.module);
  return b.done(result);
}
