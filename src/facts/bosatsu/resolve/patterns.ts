import { counted } from "../../../model/wording.ts";
import type { Constructor, ListPatternItem, Local, Parameter, Pattern, StringPatternPart, Type } from "../core.ts";
import type * as syntax from "../syntax/tree.ts";
import { didYouMean, nameFault, type Scope } from "./scope.ts";
import { resolveType } from "./types.ts";

/** The variables of one pattern, or of one list of parameters. */
class Variables {
  readonly made = new Map<string, Local>();
  /** Those bound on the way to here: each side of a union starts from the same ones. */
  bound = new Set<string>();
}

/** Resolves a pattern, and brings its variables into scope. */
export function bindPattern(scope: Scope, pattern: syntax.Pattern): { pattern: Pattern; locals: Local[] } {
  const variables = new Variables();
  const resolved = resolve(scope, pattern, variables);
  const locals = [...variables.made.values()];
  for (const local of locals) scope.bind(local);
  return { pattern: resolved, locals };
}

export function bindParameters(scope: Scope, patterns: syntax.Pattern[]): Parameter[] {
  return patterns.map((written, index) => {
    const { pattern } = bindPattern(scope, written);
    const name = pattern.kind === "bind" ? pattern.local.name : `#${index + 1}`;
    return { name, at: pattern.at, pattern, type: declaredType(scope, written) };
  });
}

export function declaredType(scope: Scope, pattern: syntax.Pattern): Type | undefined {
  if (pattern.kind === "typed") return resolveType(scope, pattern.type);
  return (pattern.kind === "group" || pattern.kind === "bind") && pattern.inner
    ? declaredType(scope, pattern.inner)
    : undefined;
}

/** Puts named fields in declared order. */
export function inFieldOrder<Value>(
  of: Constructor,
  given: { name: syntax.Name; value: Value }[],
): (Value | undefined)[] {
  const names = of.fields.map((field) => field.name);
  const values = names.map((): Value | undefined => undefined);
  for (const { name, value } of given) {
    const index = names.indexOf(name.text);
    if (index < 0) {
      const hint = didYouMean(name.text, names) ?? `It has ${names.join(", ") || "none"}.`;
      throw nameFault(name.at, `\`${of.name}\` has no field \`${name.text}\`.`, hint);
    }
    if (values[index]) throw nameFault(name.at, `The field \`${name.text}\` is given twice.`, "Remove one.");
    values[index] = value;
  }
  return values;
}

export function wrongCount(of: Constructor, given: number, at: number, hint: string): never {
  throw nameFault(at, `\`${of.name}\` has ${counted(of.fields.length, "field")}, not ${given}.`, hint);
}

function resolve(scope: Scope, pattern: syntax.Pattern, variables: Variables): Pattern {
  const at = scope.locate(pattern.at);
  const inner = (part: syntax.Pattern | undefined): Pattern =>
    part ? resolve(scope, part, variables) : { kind: "wildcard", at };
  const localOf = (part: syntax.Pattern): Local | undefined =>
    part.kind === "bind" ? variable(scope, part.name, variables) : undefined;
  switch (pattern.kind) {
    case "wildcard":
      return { kind: "wildcard", at };
    case "literal":
      return { kind: "literal", at, literal: pattern.literal };
    case "bind":
      return { kind: "bind", at, inner: pattern.inner && inner(pattern.inner), local: localOf(pattern) as Local };
    case "group":
      return inner(pattern.inner);
    case "typed":
      resolveType(scope, pattern.type);
      return inner(pattern.inner);
    case "tuple":
      return {
        kind: "constructor",
        at,
        of: scope.tuple(pattern.items.length, pattern.at),
        fields: pattern.items.map(inner),
      };
    case "positional":
    case "record": {
      const of = scope.constructorNamed(pattern.name);
      if ("fields" in of) return { kind: "constructor", at, of, fields: fieldPatterns(of, pattern).map(inner) };
      const fields = pattern.kind === "record" ? pattern.fields.map((field) => field.value) : pattern.items;
      return { kind: "unseen", at, of, fields: fields.map(inner) };
    }
    case "list": {
      const items = pattern.items.map(
        ({ value, splice }): ListPatternItem =>
          splice ? { kind: "run", local: localOf(value) } : { kind: "item", pattern: inner(value) },
      );
      return { kind: "list", at, items };
    }
    case "string": {
      const parts = pattern.parts.map((part): StringPatternPart => {
        if (typeof part === "string") return { kind: "text", text: part };
        return { kind: part.type === "Char" ? "char" : "substring", local: localOf(part.value) };
      });
      return { kind: "string", at, parts };
    }
    case "union":
      return { kind: "union", at, options: unionOptions(scope, pattern.options, variables) };
  }
}

function fieldPatterns(
  of: Constructor,
  pattern: Extract<syntax.Pattern, { kind: "positional" | "record" }>,
): (syntax.Pattern | undefined)[] {
  const given = pattern.kind === "record" ? pattern.fields.length : pattern.items.length;
  const fields =
    pattern.kind === "record" ? inFieldOrder(of, pattern.fields) : of.fields.map((_, at) => pattern.items[at]);
  if (given > of.fields.length || (given < of.fields.length && !pattern.partial)) {
    wrongCount(of, given, pattern.at, "Give one pattern a field, or end with `...` to skip the rest.");
  }
  return fields;
}

function variable(scope: Scope, name: syntax.Name, { made, bound }: Variables): Local {
  if (bound.has(name.text)) throw nameFault(name.at, `This pattern binds \`${name.text}\` twice.`, "Rename one.");
  bound.add(name.text);
  const local = made.get(name.text) ?? { name: name.text, at: scope.locate(name.at) };
  made.set(name.text, local);
  return local;
}

function unionOptions(scope: Scope, options: syntax.Pattern[], variables: Variables): Pattern[] {
  const before = variables.bound;
  let first: Set<string> | undefined;
  return options.map((option) => {
    variables.bound = new Set(before);
    const resolved = resolve(scope, option, variables);
    const expected = first ?? variables.bound;
    first = expected;
    const odd = [...expected, ...variables.bound].find((name) => !expected.has(name) || !variables.bound.has(name));
    if (odd === undefined) return resolved;
    throw nameFault(option.at, `Only one side of this union binds \`${odd}\`.`, "Bind the same names on each side.");
  });
}
