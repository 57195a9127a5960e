import type { Call, Expr } from "../../form.ts";
import type { Builder } from "../builder.ts";
import { type Models, named } from "./model.ts";

const ERRORS = "Error TypeError RangeError SyntaxError ReferenceError EvalError URIError";

export function isErrorClass(name: string | undefined): boolean {
  return name !== undefined && ERRORS.split(" ").includes(name);
}

/** The fields that an error's constructor sets. */
export function errorEntries(
  b: Builder,
  { args, spreadFrom }: Pick<Call, "args" | "spreadFrom">,
): { key: string; value: Expr }[] {
  const given = args.map((each, index) => b.hold(index >= (spreadFrom ?? args.length) ? b.element(each) : each));
  const [message = () => b.literal(""), options = spreadFrom === undefined ? undefined : given.at(-1)] = given;
  return [
    { key: "message", value: b.compute("concat", message()) },
    { key: "stack", value: b.compute("Error.stack", message()) },
    ...(options ? [{ key: "cause", value: b.get(options(), "cause") }] : []),
  ];
}

export const ERROR_CONSTRUCTORS: Models = named(ERRORS, {
  arity: 2,
  lower(call) {
    const name = { key: "name", value: call.b.literal(call.name.replace("new ", "")) };
    return call.b.record([name, ...errorEntries(call.b, { args: call.take() })]);
  },
});
