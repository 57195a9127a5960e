import type ts from "typescript-api";
import type { Entry, Expr } from "../form.ts";
import { held } from "./access.ts";
import { type Builder, typed } from "./builder.ts";
import { at, type Context } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { meaningOfName, readMeaning } from "./references.ts";

type Jsx = ts.JsxElement | ts.JsxSelfClosingElement | ts.JsxFragment;

/** Signs that code looks into elements, and so may read props that their component does not. */
const INSPECTION = /(?<!\bthis|\.\.)\.props\b|\{\s*props\s*\}\s*=(?!>)|\bcloneElement\b|\bChildren\./;
const inspections = new WeakMap<object, boolean>();

/** An element of a function component is a call of it. Whatever is rendered goes to the framework. */
export function lowerJsx(cx: Context, node: Jsx): Expr {
  const { ts, types } = cx.world;
  const b = at(cx, node);
  const children = ts.isJsxSelfClosingElement(node) ? [] : node.children.flatMap((child) => lowerChild(cx, child));
  if (ts.isJsxFragment(node)) return render(cx, b, [b.literal("fragment"), b.literal(null), ...children]);
  const { tagName, attributes } = ts.isJsxElement(node) ? node.openingElement : node;
  const isIntrinsic = ts.isJsxNamespacedName(tagName) || (ts.isIdentifier(tagName) && /^[a-z]|-/.test(tagName.text));
  const tag = isIntrinsic ? b.literal(tagName.getText()) : lowerExpression(cx, tagName);
  const entries = attributes.properties.map((attribute) => lowerAttribute(cx, attribute));
  const [first] = children;
  if (first) entries.push({ key: "children", value: children.length > 1 ? b.list(children) : first });
  const props = typed(b.record(entries), types.expected(attributes, cx.module));
  const isFunction = !isIntrinsic && types.raw(tagName).getCallSignatures().length > 0;
  if (!isFunction || ownFactory(cx, b) || inspectsElements(cx)) return render(cx, b, [tag, props]);
  const component = b.hold(tag);
  const given = b.hold(props);
  const mayHave = (key: string): boolean => entries.some((entry) => "key" in entry && entry.key === key);
  const reserved = ["key", "ref"].filter(mayHave).map((key) => b.get(given(), key));
  return b.done(render(cx, b, [b.call(component(), [given()]), ...reserved]));
}

function render(cx: Context, b: Builder, parts: Expr[]): Expr {
  const factory = ownFactory(cx, b);
  return b.escape("JSX", factory ? [factory, ...parts] : parts);
}

/** The function that elements are compiled to calls of, if the project defines it. */
function ownFactory(cx: Context, b: Builder): Expr | undefined {
  const { source } = cx.module.file;
  const pragma = /@jsx\s+([\w$]+)/.exec(source.text.slice(0, 1000))?.[1];
  const name = pragma ?? cx.world.opened.optionsOf(source).jsxFactory?.split(".")[0];
  const meaning = name === undefined ? undefined : meaningOfName(cx, name);
  return meaning && meaning.kind !== "outside" ? readMeaning(cx, b, meaning) : undefined;
}

function inspectsElements({ world }: Context): boolean {
  if (!inspections.has(world))
    inspections.set(
      world,
      world.opened.files.some(({ source }) => INSPECTION.test(source.text)),
    );
  return inspections.get(world) as boolean;
}

function lowerAttribute(cx: Context, node: ts.JsxAttributeLike): Entry {
  const { ts } = cx;
  if (ts.isJsxSpreadAttribute(node)) return { spread: held(cx, lowerExpression(cx, node.expression), node.expression) };
  const given =
    node.initializer && ts.isJsxExpression(node.initializer) ? node.initializer.expression : node.initializer;
  return { key: node.name.getText(), value: given ? lowerExpression(cx, given) : at(cx, node).literal(true) };
}

function lowerChild(cx: Context, node: ts.JsxChild): Expr[] {
  if (cx.ts.isJsxText(node)) {
    const text = node.text.replace(/^\s*\n\s*|\s*\n\s*$/g, "").replace(/\s*\n\s*/g, " ");
    return text === "" ? [] : [at(cx, node).literal(text)];
  }
  const value = cx.ts.isJsxExpression(node) ? node.expression : node;
  return value ? [lowerExpression(cx, value)] : [];
}
