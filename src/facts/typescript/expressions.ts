import type ts from "typescript-api";
import { ELEMENT, type Entry, type Expr } from "../form.ts";
import { held, lowerChain } from "./access.ts";
import { typed } from "./builder.ts";
import { lowerNew, lowerTaggedTemplate } from "./calls.ts";
import { lowerClass } from "./classes.ts";
import { at, type Context, descend } from "./context.ts";
import { lowerFunctionExpression } from "./functions.ts";
import { lowerJsx } from "./jsx.ts";
import { memberKey } from "./keys.ts";
import { iterationEntries, lowerMethod } from "./members.ts";
import { unwrapped } from "./names.ts";
import { lowerBinary, lowerDelete, lowerUnary, lowerYield } from "./operators.ts";
import { escapeScope, lowerIdentifier } from "./references.ts";

export function lowerExpression(cx: Context, node: ts.Expression): Expr {
  descend(cx.world);
  const expr = lowerCompound(cx, node) ?? lowerSimple(cx, node);
  cx.world.depth--;
  return expr;
}

function lowerCompound(cx: Context, node: ts.Expression): Expr | undefined {
  const { SyntaxKind } = cx.ts;
  switch (node.kind) {
    case SyntaxKind.Identifier:
      return lowerIdentifier(cx, node as ts.Identifier);
    case SyntaxKind.PropertyAccessExpression:
    case SyntaxKind.ElementAccessExpression:
    case SyntaxKind.CallExpression:
      return lowerChain(cx, node as ts.CallExpression);
    case SyntaxKind.NewExpression:
      return lowerNew(cx, node as ts.NewExpression);
    case SyntaxKind.TaggedTemplateExpression:
      return lowerTaggedTemplate(cx, node as ts.TaggedTemplateExpression);
    case SyntaxKind.BinaryExpression:
      return lowerBinary(cx, node as ts.BinaryExpression);
    case SyntaxKind.PrefixUnaryExpression:
    case SyntaxKind.PostfixUnaryExpression:
      return lowerUnary(cx, node as ts.PrefixUnaryExpression);
    case SyntaxKind.DeleteExpression:
      return lowerDelete(cx, node as ts.DeleteExpression);
    case SyntaxKind.YieldExpression:
      return lowerYield(cx, node as ts.YieldExpression);
    case SyntaxKind.ArrowFunction:
    case SyntaxKind.FunctionExpression:
      return lowerFunctionExpression(cx, node as ts.FunctionExpression);
    case SyntaxKind.ClassExpression:
      return lowerClass(cx, node as ts.ClassExpression);
    case SyntaxKind.ObjectLiteralExpression:
      return lowerObject(cx, node as ts.ObjectLiteralExpression);
    case SyntaxKind.ArrayLiteralExpression:
      return lowerArray(cx, node as ts.ArrayLiteralExpression);
    case SyntaxKind.ParenthesizedExpression:
    case SyntaxKind.NonNullExpression:
    case SyntaxKind.ExpressionWithTypeArguments:
      return lowerExpression(cx, (node as ts.ParenthesizedExpression).expression);
    case SyntaxKind.AsExpression:
    case SyntaxKind.TypeAssertionExpression:
    case SyntaxKind.SatisfiesExpression:
      return lowerCast(cx, node as ts.AsExpression);
    case SyntaxKind.JsxElement:
    case SyntaxKind.JsxSelfClosingElement:
    case SyntaxKind.JsxFragment:
      return lowerJsx(cx, node as ts.JsxElement);
    default:
      return undefined;
  }
}

function lowerSimple(cx: Context, node: ts.Expression): Expr {
  const { ts } = cx;
  const b = at(cx, node);
  if (ts.isStringLiteralLike(node)) return b.literal(node.text);
  if (ts.isNumericLiteral(node)) return b.literal(Number(node.text));
  if (node.kind === ts.SyntaxKind.ThisKeyword) return cx.home.self(b);
  if (node.kind === ts.SyntaxKind.TrueKeyword) return b.literal(true);
  if (node.kind === ts.SyntaxKind.FalseKeyword) return b.literal(false);
  if (node.kind === ts.SyntaxKind.NullKeyword) return b.literal(null);
  if (ts.isConditionalExpression(node)) {
    const test = lowerExpression(cx, node.condition);
    return b.branch(
      [{ test, body: lowerExpression(cx, node.whenTrue) }, { body: lowerExpression(cx, node.whenFalse) }],
      true,
    );
  }
  if (ts.isTemplateExpression(node)) {
    const text = (part: ts.TemplateLiteralLikeNode): Expr[] => (part.text === "" ? [] : [b.literal(part.text)]);
    const spans = node.templateSpans.flatMap((span) => [lowerExpression(cx, span.expression), ...text(span.literal)]);
    return b.compute("concat", ...text(node.head), ...spans);
  }
  if (ts.isAwaitExpression(node)) return b.await(lowerExpression(cx, node.expression));
  if (ts.isTypeOfExpression(node)) return b.compute("typeof", lowerExpression(cx, node.expression));
  if (ts.isVoidExpression(node))
    return ts.isNumericLiteral(node.expression)
      ? b.literal()
      : b.block([lowerExpression(cx, node.expression), b.literal()]);
  if (ts.isBigIntLiteral(node)) return b.literal(BigInt(node.text.slice(0, -1)));
  if (ts.isRegularExpressionLiteral(node)) return b.builtIn("RegExp", [b.literal(node.text)]);
  if (ts.isOmittedExpression(node)) return b.literal();
  if (ts.isMetaProperty(node))
    return node.keywordToken === ts.SyntaxKind.NewKeyword
      ? b.get(cx.home.self(b), "constructor")
      : b.unseen(`import.meta of ${cx.module.file.path}`);
  return escapeScope(cx, b, ts.SyntaxKind[node.kind], []);
}

function lowerCast(cx: Context, node: ts.AsExpression): Expr {
  const { ts, types, checker } = cx.world;
  const value = lowerExpression(cx, node.expression);
  const type = ts.isConstTypeReference(node.type) ? undefined : types.of(checker.getTypeFromTypeNode(node.type));
  // An object that passes for a primitive is lost to the analysis, which takes that type at its word.
  const isDisguised = type?.primitive && types.isAll(types.raw(unwrapped(ts, node.expression)), ts.TypeFlags.Object);
  if (isDisguised) return at(cx, node).escape("a cast", [value]);
  if (!type || type.primitive || type === value.type) return value;
  return value.op === "function" ? value : typed(at(cx, node).block([value]), type);
}

function lowerObject(cx: Context, node: ts.ObjectLiteralExpression): Expr {
  const { ts } = cx;
  const b = at(cx, node);
  const entries = node.properties.map((member): Entry => {
    if (ts.isSpreadAssignment(member))
      return { spread: held(cx, lowerExpression(cx, member.expression), member.expression) };
    if (ts.isShorthandPropertyAssignment(member))
      return { key: member.name.text, value: lowerIdentifier(cx, member.name) };
    if (!ts.isPropertyAssignment(member)) return lowerMethod(cx, member);
    return { key: memberKey(cx, member.name), value: lowerExpression(cx, member.initializer) };
  });
  const record = typed(
    b.record([...entries, ...iterationEntries(b, entries)]),
    cx.world.types.expected(node, cx.module),
  );
  const setsParent = entries.some(
    (entry) => "key" in entry && entry.key === "__proto__" && entry.value.op !== "literal",
  );
  return setsParent ? b.escape("__proto__", [record]) : record;
}

function lowerArray(cx: Context, node: ts.ArrayLiteralExpression): Expr {
  const entries = node.elements.map(
    (element): Entry =>
      cx.ts.isSpreadElement(element)
        ? { spread: held(cx, lowerExpression(cx, element.expression), element.expression) }
        : { key: ELEMENT, value: lowerExpression(cx, element) },
  );
  return { op: "record", list: true, entries, line: at(cx, node).line };
}
