import type ts from "typescript-api";
import { ELEMENT, type Key } from "../form.ts";
import type { Context } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { dottedName, unwrapped } from "./names.ts";

export function isIndex(name: string): boolean {
  return /^(?:-?\d[\d.]*(?:e[+-]\d+)?)$/.test(name);
}

/** A key that is known without running anything. A numbered one is not, since it must stay apart from its neighbours. */
export function fixedKey(cx: Context, node: ts.Expression): string | undefined {
  const inner = unwrapped(cx.ts, node);
  if (cx.ts.isStringLiteralLike(inner)) return isIndex(inner.text) || inner.text === ELEMENT ? undefined : inner.text;
  const isName = cx.ts.isIdentifier(inner) || cx.ts.isPropertyAccessExpression(inner);
  const isSymbol = isName && cx.world.types.raw(inner).flags & cx.ts.TypeFlags.ESSymbolLike;
  return isSymbol ? symbolKey(cx, inner, 0) : undefined;
}

/** The key of a member in an object literal, a class or a pattern. */
export function memberKey(cx: Context, name: ts.PropertyName): Key {
  if (cx.ts.isComputedPropertyName(name)) return fixedKey(cx, name.expression) ?? lowerExpression(cx, name.expression);
  if (!isIndex(name.text)) return name.text;
  // The number stays in the form, so that `{ 1: x }` and `{ 2: x }` differ.
  return { op: "compute", operator: `key ${name.text}`, operands: [], line: cx.fn.line };
}

/** Follows a constant back to the call that made its symbol, since one symbol can go by several names. */
function symbolKey(cx: Context, node: ts.Expression, depth: number): string | undefined {
  const { ts, checker } = cx.world;
  const wellKnown = /^Symbol\.(\w+)$/.exec(dottedName(ts, node) ?? "");
  if (wellKnown) return `@@${wellKnown[1]}`;
  const named = checker.getSymbolAtLocation(node);
  const symbol = named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
  const declaration = symbol?.valueDeclaration;
  if (depth > 10 || !declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer)
    return undefined;
  if (!(ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const)) return undefined;
  const value = unwrapped(ts, declaration.initializer);
  if (!ts.isCallExpression(value)) return symbolKey(cx, value, depth + 1);
  const maker = dottedName(ts, value.expression);
  if (maker === "Symbol") return `@@${symbol.name} of ${cx.world.modules.of(declaration.getSourceFile())?.file.path}`;
  const description = value.arguments[0] && checker.getTypeAtLocation(value.arguments[0]);
  return maker === "Symbol.for" && description?.isStringLiteral() ? `@@for ${description.value}` : undefined;
}
