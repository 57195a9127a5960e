import type ts from "typescript-api";
import { ELEMENT, type Expr, type Library } from "../../form.ts";
import type { Context } from "../context.ts";
import { unwrapped } from "../names.ts";
import { meaningOf } from "../references.ts";
import { checking, fallible, library, type Model, type Models, named, pure } from "./model.ts";
import type { ModelCall } from "./model-call.ts";

// A date or a regular expression is a list of what was put into it, so that its methods depend on all of that.

const fresh = library(["value"], { gives: "fresh" });

function isText(node: ts.Expression | undefined, { world }: Context): boolean {
  return node !== undefined && world.types.isPrimitive(world.types.raw(node));
}

const replace: Model = {
  arity: 2,
  applies: ([, replacement], cx) =>
    replacement !== undefined &&
    (isText(replacement, cx) || cx.world.types.raw(replacement).getCallSignatures().length > 0),
  lower(call) {
    if (isText(call.nodes[1], call.cx)) return pure.lower(call);
    const { b } = call;
    const matches = b.hold(b.compute(call.name, call.self(), call.arg(0)));
    const text = b.temporary();
    b.step(b.declare(text, call.self()));
    const [replacer] = call.values.slice(1);
    const count = replacer?.op === "function" ? Math.max(replacer.fn.params.length, 1) : 12;
    const groups = (): Expr[] => Array.from({ length: count }, () => b.compute("group", matches()));
    b.step(
      b.each(matches, (inner) => b.assign(text, b.compute(call.name, b.read(text), call.invoke(1, groups(), inner)))),
    );
    return b.read(text);
  },
};

export const STRING_METHODS: Models = {
  ...named(
    `charAt charCodeAt codePointAt endsWith includes indexOf lastIndexOf padEnd padStart search startsWith
    substr substring toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase toString trim trimEnd trimStart trimLeft
    trimRight valueOf isWellFormed toWellFormed`,
    pure,
  ),
  // Arrays have these too, and in JavaScript what is inferred to be a string may be one.
  ...named("at concat slice", { ...pure, applies: (_, cx) => !cx.module.isJavaScript }),
  ...named("repeat normalize", fallible(pure)),
  ...named("split match matchAll", fresh),
  ...named("replace replaceAll", replace),
  localeCompare: checking(library(["value", "value", "deep"])),
};

export const NUMBER_METHODS: Models = {
  ...named("toFixed toPrecision toExponential toString", fallible(pure)),
  valueOf: pure,
  toLocaleString: checking(library(["value", "deep"])),
};

/** Whether a regular expression certainly keeps no position between matches. */
function isStateless({ cx, callee }: ModelCall): boolean {
  const { ts } = cx;
  const meaning = callee && meaningOf(cx, callee.expression);
  const declaration = meaning?.kind === "variable" ? meaning.declaration : undefined;
  const isConstant =
    declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
  const source = isConstant ? declaration.initializer : callee?.expression;
  const literal = source && unwrapped(ts, source);
  return (
    literal !== undefined &&
    ts.isRegularExpressionLiteral(literal) &&
    (!isConstant || !/[gy][a-z]*$/.test(literal.text.slice(literal.text.lastIndexOf("/"))))
  );
}

export const REGEXP_METHODS: Models = named("test exec", {
  arity: 1,
  lower(call) {
    const { b } = call;
    const traits = { gives: call.name.endsWith("test") ? "primitive" : "fresh" } as const;
    if (isStateless(call)) return b.library(call.name, call.take(), ["elements", "value"], traits);
    const operands = (): Expr[] => [call.self(), call.arg(0), b.get(call.self(), "lastIndex")];
    const result = b.hold(b.library(call.name, operands(), ["elements", "value"], traits));
    b.step(b.when(result(), b.set(call.self(), "lastIndex", b.compute(call.name, ...operands()))));
    return result();
  },
});

const DATE_PARTS = "FullYear Month Date Hours Minutes Seconds Milliseconds"
  .split(" ")
  .flatMap((part) => [part, `UTC${part}`]);

export const DATE_METHODS: Models = {
  ...named([...DATE_PARTS, "Time", "Day", "UTCDay", "TimezoneOffset"].join(" "), library(["elements"]), "get"),
  ...named("valueOf toString toJSON toDateString toTimeString toUTCString", library(["elements"])),
  toISOString: checking(library(["elements"])),
  ...named("toLocaleString toLocaleDateString toLocaleTimeString", checking(library(["elements", "deep"]))),
  ...named(
    [...DATE_PARTS, "Time"].join(" "),
    {
      lower: (call) => call.b.set(call.self(), ELEMENT, call.b.library(call.name, call.take(), ["elements", "value"])),
    },
    "set",
  ),
};

const varying = library(["value"], { varies: true });

export const PRIMITIVE_FUNCTIONS: Models = {
  ...named(
    `abs acos acosh asin asinh atan atan2 atanh cbrt ceil clz32 cos cosh exp expm1 floor fround hypot imul log log10 log1p
    log2 max min pow round sign sin sinh sqrt tan tanh trunc`,
    pure,
    "Math.",
  ),
  ...named("isFinite isInteger isNaN isSafeInteger parseFloat parseInt", pure, "Number."),
  ...named("basename dirname extname isAbsolute join normalize", pure, "import:path."),
  ...named(
    `Number String Boolean parseInt parseFloat isNaN isFinite String.fromCharCode Date.parse
    Date.UTC Array.isArray ArrayBuffer.isView Object.is Symbol.for Object.prototype.toString.call`,
    pure,
  ),
  ...named("encodeURI encodeURIComponent", checking(pure)),
  ...named("BigInt decodeURI decodeURIComponent atob btoa String.fromCodePoint", fallible(pure)),
  ...named("random", varying, "Math."),
  ...named("now", varying, "Date."),
  ...named("performance.now Symbol crypto.randomUUID import:crypto.randomUUID", varying),
};

function holding(traits: (call: ModelCall) => Partial<Library>): Model {
  return {
    lower: (call) => call.b.builtIn(call.name, [call.b.library(call.name, call.take(), ["elements"], traits(call))]),
  };
}

export const PRIMITIVE_CONSTRUCTORS: Models = {
  Date: holding(({ count }) => ({ varies: count === 0 })),
  RegExp: holding(({ values }) => ({ throws: values.some(({ op }) => op !== "literal") })),
};
