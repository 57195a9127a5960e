import type { Constructor, Field, Type, TypeDefinition } from "../core.ts";
import type * as syntax from "../syntax/tree.ts";
import { type Alias, nameFault, type Scope } from "./scope.ts";

/** Aliases of aliases can double a type at each step. */
const EXPANSION_LIMIT = 1000;

export function resolveType(scope: Scope, type: syntax.Type): Type {
  const all = (types: syntax.Type[]): Type[] => types.map((each) => resolveType(scope, each));
  switch (type.kind) {
    case "quantified":
      return resolveType(scope, type.body);
    case "function":
      return { kind: "function", params: all(type.params), result: resolveType(scope, type.result) };
    case "tuple":
      return { kind: "named", definition: scope.tuple(type.items.length, type.at).type, args: all(type.items) };
    case "variable":
      return { kind: "variable", name: type.name.text, args: all(type.args) };
    case "named": {
      const meaning = scope.type(type.name);
      const args = all(type.args);
      if (meaning.form === "unseen") return { kind: "unseen", name: meaning.name, args };
      return meaning.form === "alias" ? expand(meaning, args, type.name) : { kind: "named", definition: meaning, args };
    }
  }
}

function expand(alias: Alias, args: Type[], name: syntax.Name): Type {
  let size = 0;
  const applied = (head: Type, more: Type[]): Type =>
    head.kind === "function" ? head : { ...head, args: [...head.args, ...more] };
  const substitute = (type: Type): Type => {
    if (++size > EXPANSION_LIMIT) {
      throw nameFault(name.at, `\`${name.text}\` stands for a type of over ${EXPANSION_LIMIT} parts.`, "Use a struct.");
    }
    if (type.kind === "function")
      return { ...type, params: type.params.map(substitute), result: substitute(type.result) };
    const given = type.kind === "variable" ? args[alias.params.indexOf(type.name)] : undefined;
    return given ? applied(given, type.args.map(substitute)) : { ...type, args: type.args.map(substitute) };
  };
  return applied(substitute(alias.body()), args.slice(alias.params.length));
}

/** Declares the file's types and constructors, all of which are visible everywhere in it. */
export function declareTypes(scope: Scope, statements: syntax.Statement[]): Map<syntax.TypeStatement, TypeDefinition> {
  const definitions = new Map<syntax.TypeStatement, TypeDefinition>();
  const aliases: Alias[] = [];
  for (const statement of statements) {
    if (statement.kind === "alias") {
      const alias = aliasOf(scope, statement);
      aliases.push(declare(scope.own.types, statement.name, "type", alias));
    } else if (statement.kind === "type") {
      const { name, form } = statement;
      const at = scope.locate(name.at);
      const definition = { package: scope.package, name: name.text, at, form, params: [], constructors: [] };
      definitions.set(statement, declare(scope.own.types, name, "type", definition));
    }
  }
  for (const [statement, definition] of definitions) declareConstructors(scope, statement, definition);
  for (const [statement, definition] of definitions) resolveFields(scope, statement, definition);
  for (const alias of aliases) alias.body();
  return definitions;
}

function declare<Meaning, Given extends Meaning>(
  names: Map<string, Meaning>,
  name: syntax.Name,
  what: string,
  meaning: Given,
): Given {
  if (names.has(name.text)) throw nameFault(name.at, `The ${what} \`${name.text}\` is declared twice.`, "Rename one.");
  names.set(name.text, meaning);
  return meaning;
}

function aliasOf(scope: Scope, { name, params, type }: syntax.Alias): Alias {
  let body: Type | undefined;
  let isStarted = false;
  const resolve = (): Type => {
    if (isStarted) throw nameFault(name.at, `The alias \`${name.text}\` refers to itself.`, "Use a struct or an enum.");
    isStarted = true;
    scope.enter(name.at);
    return scope.leave(resolveType(scope, type));
  };
  return { form: "alias", params, body: () => (body ??= resolve()) };
}

function declareConstructors(scope: Scope, statement: syntax.TypeStatement, type: TypeDefinition): void {
  type.constructors = statement.variants.map(({ name }, index) => {
    const made: Constructor = { name: name.text, at: scope.locate(name.at), type, index, fields: [] };
    return declare(scope.own.constructors, name, "constructor", made);
  });
}

function resolveFields(scope: Scope, statement: syntax.TypeStatement, definition: TypeDefinition): void {
  const free = new Set<string>();
  for (const [index, variant] of statement.variants.entries()) {
    const fields = new Map<string, Field>();
    for (const { name, type } of variant.fields) {
      const declared = type ?? { kind: "variable", name: { at: name.at, text: `#${free.size + 1}` }, args: [] };
      collectFree(declared, variant.params, free);
      declare(fields, name, "field", {
        name: name.text,
        at: scope.locate(name.at),
        type: resolveType(scope, declared),
      });
    }
    (definition.constructors[index] as Constructor).fields = [...fields.values()];
  }
  definition.params = [...new Set([...(statement.params ?? []), ...free])];
}

function collectFree(type: syntax.Type, bound: string[], free: Set<string>): void {
  if (type.kind === "quantified") {
    collectFree(type.body, [...bound, ...type.variables], free);
    return;
  }
  if (type.kind === "variable" && !bound.includes(type.name.text)) free.add(type.name.text);
  const parts =
    type.kind === "function" ? [...type.params, type.result] : type.kind === "tuple" ? type.items : type.args;
  for (const part of parts) collectFree(part, bound, free);
}
