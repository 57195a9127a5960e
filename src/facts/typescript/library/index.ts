import type ts from "typescript-api";
import type { Expr } from "../../form.ts";
import type { Access } from "../access.ts";
import type { Builder } from "../builder.ts";
import type { Context } from "../context.ts";
import { ARRAY_CONSTRUCTORS, ARRAY_FUNCTIONS, ARRAY_METHODS } from "./arrays.ts";
import { BOUNDARY_FUNCTIONS, boundaryMethod } from "./boundaries.ts";
import { COLLECTION_CONSTRUCTORS, MAP_METHODS, SET_METHODS } from "./collections.ts";
import { ERROR_CONSTRUCTORS } from "./errors.ts";
import type { Model, Models } from "./model.ts";
import { FUNCTION_METHODS, OBJECT_FUNCTIONS, OBJECT_METHODS } from "./objects.ts";
import {
  DATE_METHODS,
  NUMBER_METHODS,
  PRIMITIVE_CONSTRUCTORS,
  PRIMITIVE_FUNCTIONS,
  REGEXP_METHODS,
  STRING_METHODS,
} from "./primitives.ts";
import { PROMISE_CONSTRUCTORS, PROMISE_FUNCTIONS, PROMISE_METHODS } from "./promises.ts";

function table(...parts: Models[]): ReadonlyMap<string, Model> {
  return new Map(parts.flatMap((part) => Object.entries(part)));
}

const FUNCTIONS = table(
  ARRAY_FUNCTIONS,
  BOUNDARY_FUNCTIONS,
  ERROR_CONSTRUCTORS,
  OBJECT_FUNCTIONS,
  PRIMITIVE_FUNCTIONS,
  PROMISE_FUNCTIONS,
);
const CONSTRUCTORS = table(
  ARRAY_CONSTRUCTORS,
  COLLECTION_CONSTRUCTORS,
  ERROR_CONSTRUCTORS,
  PRIMITIVE_CONSTRUCTORS,
  PROMISE_CONSTRUCTORS,
);

/** By the standard interface that declares the method. */
const METHODS = new Map(
  Object.entries({
    Array: table(ARRAY_METHODS),
    Map: table(MAP_METHODS),
    WeakMap: table(MAP_METHODS),
    Set: table(SET_METHODS),
    WeakSet: table(SET_METHODS),
    String: table(STRING_METHODS),
    Number: table(NUMBER_METHODS),
    BigInt: table(NUMBER_METHODS),
    RegExp: table(REGEXP_METHODS),
    Date: table(DATE_METHODS),
    Promise: table(PROMISE_METHODS),
    Function: table(FUNCTION_METHODS),
    Object: table(OBJECT_METHODS),
  }),
);
const METHOD_NAMES = new Set([...METHODS.values()].flatMap((methods) => [...methods.keys()]));

function fitting(model: Model | undefined, nodes: readonly ts.Expression[], cx: Context): Model | undefined {
  if (!model || model.applies?.(nodes, cx) === false) return undefined;
  return model.arity === undefined || (nodes.length <= model.arity && !nodes.some(cx.ts.isSpreadElement))
    ? model
    : undefined;
}

/** `name` is a global's, or `import:` and a library export's. */
export function modelOfFunction(
  name: string | undefined,
  nodes: readonly ts.Expression[],
  cx: Context,
): Model | undefined {
  return name === undefined ? undefined : fitting(FUNCTIONS.get(name), nodes, cx);
}

export function modelOfConstructor(
  name: string | undefined,
  nodes: readonly ts.Expression[],
  cx: Context,
): Model | undefined {
  return name === undefined ? undefined : fitting(CONSTRUCTORS.get(name), nodes, cx);
}

export function modelOfMethod(
  cx: Context,
  callee: Access,
  nodes: readonly ts.Expression[],
): { name: string; model: Model } | undefined {
  if (!cx.ts.isPropertyAccessExpression(callee)) return undefined;
  const method = callee.name.text;
  const boundary = fitting(boundaryMethod(cx, callee.expression, method), nodes, cx);
  if (boundary) return { name: method, model: boundary };
  const owner = METHOD_NAMES.has(method) ? standardOwner(cx, callee.expression, method) : undefined;
  const name = `${owner}.${method}`;
  const model = cx.world.structs.overridden.has(name)
    ? undefined
    : fitting(METHODS.get(owner ?? "")?.get(method), nodes, cx);
  return model && { name, model };
}

/** The one standard interface that the method comes from, whatever the receiver turns out to be. */
function standardOwner(cx: Context, receiver: ts.Expression, method: string): string | undefined {
  const { ts, types } = cx.world;
  const owners = (types.property(types.raw(receiver), method)?.declarations ?? []).map((declaration) =>
    types.isStandard(declaration) && ts.isInterfaceDeclaration(declaration.parent)
      ? declaration.parent.name.text.replace(/^(?:Readonly|Callable|Newable)/, "")
      : undefined,
  );
  return owners.every((owner) => owner === owners[0]) ? owners[0] : undefined;
}

/** A number such as `Math.PI`, which is the same in every engine. */
export function standardConstant(b: Builder, owner: string, name: string): Expr | undefined {
  const holder = owner === "Math" ? Math : owner === "Number" ? Number : undefined;
  const value = holder && /^[A-Z][A-Z\d_]*$|^NaN$/.test(name) ? Reflect.get(holder, name) : undefined;
  return typeof value === "number" ? b.literal(value) : undefined;
}
