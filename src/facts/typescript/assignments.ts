import type ts from "typescript-api";
import type { Expr, Key } from "../form.ts";
import { fieldSlot, isAccess, type Slot } from "./access.ts";
import { type Builder, type Held, typed } from "./builder.ts";
import { at, type Context } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { memberKey } from "./keys.ts";
import { unwrapped } from "./names.ts";
import { meaningOfName, readMeaning, writeMeaning } from "./references.ts";

export function slotOf(cx: Context, b: Builder, target: ts.Expression, isReused: boolean): Slot {
  const node = unwrapped(cx.ts, target);
  if (isAccess(cx, node)) return fieldSlot(cx, b, node, isReused);
  if (!cx.ts.isIdentifier(node)) {
    const invalid = b.hold(lowerExpression(cx, node));
    return { read: invalid, write: (value) => b.escape("an assignment", [invalid(), value ?? b.literal()]) };
  }
  const meaning = meaningOfName(cx, node.text);
  return { read: () => readMeaning(cx, b, meaning), write: (value) => writeMeaning(b, meaning, value ?? b.literal()) };
}

/** Gives a declared name, or each name of a pattern, its first value. */
export function bind(cx: Context, name: ts.BindingName, value: Expr): Expr {
  const { ts } = cx;
  const b = at(cx, name);
  if (ts.isIdentifier(name)) {
    const meaning = meaningOfName(cx, name.text);
    const declares = meaning.kind === "variable" && !meaning.isHoisted;
    return declares ? b.declare(meaning.variable, value) : writeMeaning(b, meaning, value);
  }
  const parts = name.elements.map((element): Part | undefined =>
    ts.isBindingElement(element)
      ? {
          node: element,
          key: element.propertyName ?? (element.name as ts.Identifier),
          isRest: element.dotDotDotToken !== undefined,
          fallback: element.initializer,
          store: (part) => bind(cx, element.name, part),
        }
      : undefined,
  );
  const type = cx.world.types.ofExpression(name, cx.module);
  return destructure(cx, b, type?.primitive ? value : retyped(b, value, type), parts, ts.isArrayBindingPattern(name));
}

function retyped(b: Builder, value: Expr, type: Expr["type"]): Expr {
  return value.type && type && value.type !== type ? typed(b.block([value]), type) : typed(value, type);
}

/** `target = value`, where the target may be a pattern. */
export function assignTo(cx: Context, target: ts.Expression, value: () => Expr): Expr {
  const { ts } = cx;
  const b = at(cx, target);
  const node = unwrapped(ts, target);
  if (ts.isArrayLiteralExpression(node))
    return destructure(
      cx,
      b,
      value(),
      node.elements.map((each) => assignedPart(cx, each)),
      true,
    );
  if (ts.isObjectLiteralExpression(node))
    return destructure(
      cx,
      b,
      value(),
      node.properties.map((each) => assignedPart(cx, each)),
      false,
    );
  return b.done(slotOf(cx, b, node, false).write(value()));
}

interface Part {
  node: ts.Node;
  key?: ts.PropertyName;
  isRest?: boolean;
  fallback?: ts.Expression;
  store(value: Expr): Expr;
}

function assignedPart(cx: Context, node: ts.Expression | ts.ObjectLiteralElementLike): Part | undefined {
  const { ts } = cx;
  const into = (target: ts.Expression) => (value: Expr) => assignTo(cx, target, () => value);
  if (ts.isSpreadElement(node) || ts.isSpreadAssignment(node))
    return { node, isRest: true, store: into(node.expression) };
  if (ts.isShorthandPropertyAssignment(node))
    return { node, key: node.name, fallback: node.objectAssignmentInitializer, store: into(node.name) };
  const [key, target] = ts.isPropertyAssignment(node) ? [node.name, node.initializer] : [undefined, node];
  if (!ts.isExpression(target) || ts.isOmittedExpression(target)) return undefined;
  const hasFallback = ts.isBinaryExpression(target) && target.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return hasFallback
    ? { node, key, fallback: target.right, store: into(target.left) }
    : { node, key, store: into(target) };
}

function destructure(cx: Context, b: Builder, value: Expr, parts: (Part | undefined)[], isList: boolean): Expr {
  const whole = b.hold(value);
  const taken: string[] = [];
  for (const [position, part] of parts.entries()) {
    if (!part) continue;
    const here = at(cx, part.node);
    let piece: Expr;
    if (part.isRest)
      piece = isList ? listFrom(here, whole, position) : here.record([{ spread: whole(), except: taken }]);
    else if (isList || !part.key) piece = here.element(whole(), position);
    else {
      const key: Key = memberKey(cx, part.key);
      if (typeof key === "string") taken.push(key);
      piece = here.get(whole(), key);
    }
    b.step(part.store(part.fallback ? withDefault(cx, here, piece, part.fallback) : piece));
  }
  return b.done(whole());
}

function listFrom(b: Builder, list: Held, position: number): Expr {
  const rest = b.hold(b.list());
  b.step(b.each(list, (_, element) => b.when(b.compute(`from ${position}`, list()), b.add(rest(), element()))));
  return b.done(rest());
}

export function withDefault(cx: Context, b: Builder, value: Expr, fallback: ts.Expression): Expr {
  const given = b.hold(value);
  return b.done(b.when(b.compute("===", given(), b.literal()), lowerExpression(cx, fallback), given()));
}
