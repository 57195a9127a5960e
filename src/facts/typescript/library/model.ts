import type ts from "typescript-api";
import type { Expr, Library, Use } from "../../form.ts";
import type { Context } from "../context.ts";
import type { ModelCall } from "./model-call.ts";

/** What a library's function does, said in the form. Its name must show in the result, so that two models differ. */
export interface Model {
  lower(call: ModelCall): Expr;
  /** Past this many arguments, or with a spread, the call is left to unseen code. Without it, there is no limit. */
  arity?: number;
  applies?(nodes: readonly ts.Expression[], cx: Context): boolean;
}

export type Models = Record<string, Model>;

/** A primitive that depends only on the operands. */
export const pure: Model = { lower: (call) => call.b.compute(call.name, ...call.take()) };

export function library(uses: readonly Use[], traits: Partial<Library> = {}): Model {
  return { lower: (call) => call.b.library(call.name, call.take(), uses, traits) };
}

/** The same, but it throws for some arguments, as parsing does. */
export function fallible(model: Model): Model {
  return {
    ...model,
    lower(call) {
      const value = model.lower(call);
      if (value.op === "compute" || value.op === "library")
        value.throws = call.values.some(({ op }) => op !== "literal");
      return value;
    },
  };
}

/** For what throws too seldom to count, unless it is called for nothing else: `JSON.stringify(x);` checks `x`. */
export function checking(model: Model): Model {
  return {
    ...model,
    lower(call) {
      const value = model.lower(call);
      if ((value.op === "compute" || value.op === "library") && call.isStatement) value.mayThrow = true;
      return value;
    },
  };
}

/** One model under each of several names, which are separated by spaces. */
export function named(names: string, model: Model, prefix = ""): Models {
  return Object.fromEntries(names.split(/\s+/).map((name) => [prefix + name, model]));
}
