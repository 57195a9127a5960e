import { remembered } from "../../../model/memo.ts";
import type { Constructor, Global, Package, Position, TypeDefinition } from "../core.ts";
import { Fault } from "../fault.ts";
import type * as syntax from "../syntax/tree.ts";
import { resolveDef, resolveExpression } from "./expressions.ts";
import { bindPattern, declaredType } from "./patterns.ts";
import { didYouMean, Names, nameFault, type Resolved, Scope } from "./scope.ts";
import { declareTypes, resolveType } from "./types.ts";

export interface Surroundings {
  file: string;
  origin: Package["origin"];
  locate: (offset: number) => Position;
  /** Absent while the Predef itself is resolved. */
  predef?: Resolved;
  /** An import of any other package is unseen. */
  packages: ReadonlyMap<string, Resolved>;
  /** Shared, so that a name of an unseen package is one object wherever it is imported. */
  unseen: Map<string, Global>;
}

/** Throws a `Fault`. */
export function resolvePackage(tree: syntax.File, around: Surroundings): Resolved {
  const scope = new Scope(tree.package.text, around.locate, around.predef);
  for (const line of tree.imports) importNames(scope, line, around);
  const definitions = declareTypes(scope, tree.statements);
  const globals = new TopLevel(scope).resolve(tree.statements, definitions);
  const exported = exportNames(scope, tree.exports);
  const imports = tree.imports.map((line) => ({
    package: line.package.text,
    at: scope.locate(line.package.at),
    names: line.items.map(({ name, as }) => ({
      name: name.text,
      at: scope.locate(name.at),
      ...(isPassedOn(as.text, scope.imported, exported) && { passedOnAs: as.text }),
    })),
  }));
  const exports = {
    values: exported.values,
    types: new Map(
      [...exported.types].filter((entry): entry is [string, TypeDefinition] => "constructors" in entry[1]),
    ),
    constructors: new Map(
      [...exported.constructors].filter((entry): entry is [string, Constructor] => "fields" in entry[1]),
    ),
  };
  const { file, origin } = around;
  const types = [...definitions.values()];
  return { package: { name: scope.package, file, origin, imports, types, globals, exports }, exported, own: scope.own };
}

function isPassedOn(name: string, imported: Names, exported: Names): boolean {
  return (["values", "types", "constructors"] as const).some(
    (space) => imported[space].has(name) && imported[space].get(name) === exported[space].get(name),
  );
}

function importNames({ imported }: Scope, line: syntax.Import, around: Surroundings): void {
  const from = line.package.text;
  const offered = around.packages.get(from)?.exported ?? unseenNames(line, around.unseen);
  for (const { name, as, isCapitalised } of line.items) {
    const copy = <Meaning>(space: (names: Names) => Map<string, Meaning>): boolean => {
      const meaning = space(offered).get(name.text);
      if (meaning) space(imported).set(as.text, meaning);
      return meaning !== undefined;
    };
    const found = isCapitalised
      ? [copy((names) => names.types), copy((names) => names.constructors)]
      : [copy((names) => names.values)];
    if (found.includes(true)) continue;
    const options = [...offered.values.keys(), ...offered.types.keys(), ...offered.constructors.keys()];
    const hint = didYouMean(name.text, options) ?? `Add it to the \`export\` list of ${from}.`;
    throw new Fault("bosatsu-import", name.at, `${from} does not export \`${name.text}\`.`, hint);
  }
}

function unseenNames(line: syntax.Import, known: Map<string, Global>): Names {
  const names = new Names();
  for (const item of line.items) {
    const name = item.name.text;
    const global = remembered(known, `${line.package.text} ${name}`, (): Global => {
      return { package: line.package.text, name, at: { line: 1, column: 1 }, endLine: 1, origin: "unseen" };
    });
    (item.isCapitalised ? names.constructors : names.values).set(name, global);
    if (item.isCapitalised) names.types.set(name, { form: "unseen", name });
  }
  return names;
}

function exportNames(scope: Scope, exports: syntax.File["exports"]): Names {
  const exported = new Names();
  for (const { name, isCapitalised, withConstructors } of exports) {
    if (!isCapitalised) {
      exported.values.set(name.text, scope.global(name));
      continue;
    }
    const made = scope.find((names) => names.constructors, name);
    const type = made ? scope.find((names) => names.types, name) : scope.type(name);
    if (type) exported.types.set(name.text, type);
    if (made && (!type || (withConstructors && type.form === "unseen"))) exported.constructors.set(name.text, made);
    if (type && withConstructors && "constructors" in type) {
      for (const each of type.constructors) exported.constructors.set(each.name, each);
    }
  }
  return exported;
}

/** Resolves a file's values, in order. */
class TopLevel {
  private readonly scope: Scope;
  private readonly globals: Global[] = [];

  constructor(scope: Scope) {
    this.scope = scope;
  }

  resolve(statements: syntax.Statement[], definitions: Map<syntax.TypeStatement, TypeDefinition>): Global[] {
    const { scope } = this;
    for (const statement of statements) {
      if (statement.kind === "external") this.external(statement);
      else if (statement.kind === "def") scope.declared.add(statement.name.text);
      else if (statement.kind === "bind" && statement.pattern.kind === "bind")
        scope.declared.add(statement.pattern.name.text);
    }
    const defaults = new Map([...definitions].map(([written, type]) => [written, this.defaults(written, type)]));
    for (const statement of statements) {
      if (statement.kind === "def") this.def(statement);
      else if (statement.kind === "bind") this.binding(statement);
      else if (statement.kind === "type")
        for (const each of defaults.get(statement) ?? []) scope.pendingDefaults.get(each)?.();
    }
    return this.globals;
  }

  private make(name: string, origin: Global["origin"], { at, end }: { at: number; end: number }): Global {
    const { scope } = this;
    return { package: scope.package, name, at: scope.locate(at), endLine: scope.locate(end).line, origin };
  }

  private add(global: Global): Global {
    this.globals.push(global);
    if (global.origin !== "synthetic") this.scope.own.values.set(global.name, global);
    return global;
  }

  private external({ name, end, params, type }: syntax.External): void {
    if (this.scope.own.values.has(name.text)) {
      throw nameFault(name.at, `The external \`${name.text}\` is declared twice.`, "Remove one.");
    }
    this.add({
      ...this.make(name.text, "external", { at: name.at, end }),
      params,
      type: resolveType(this.scope, type),
    });
  }

  private defaults({ variants }: syntax.TypeStatement, type: TypeDefinition): Global[] {
    const { scope } = this;
    return type.constructors.flatMap((made) =>
      made.fields.flatMap((field, index) => {
        const value = variants[made.index]?.fields[index]?.default;
        if (!value) return [];
        const global = this.make(`${made.name}.${field.name}`, "synthetic", { at: value.at, end: value.at });
        field.default = global;
        scope.pendingDefaults.set(global, () => {
          scope.pendingDefaults.delete(global);
          scope.atTopLevel(() => {
            global.value = resolveExpression(scope, value);
          });
          this.add(global);
        });
        return [global];
      }),
    );
  }

  private def(def: syntax.Def): void {
    this.add(this.make(def.name.text, "def", def)).value = resolveDef(this.scope, def);
  }

  private binding(written: syntax.Bind): void {
    const { scope } = this;
    const value = resolveExpression(scope, written.value);
    const type = declaredType(scope, written.pattern);
    const mark = scope.mark();
    const { pattern, locals } = bindPattern(scope, written.pattern);
    scope.restore(mark);
    if (pattern.kind === "bind" && !pattern.inner) {
      this.add({ ...this.make(pattern.local.name, "value", written), value, type });
      return;
    }
    const whole = this.add({ ...this.make("_", "synthetic", written), value, type });
    const { at } = whole;
    for (const index of locals.keys()) {
      // Each name takes the value apart for itself, so that no two bindings share a variable.
      const own = bindPattern(scope, written.pattern);
      scope.restore(mark);
      const local = own.locals[index] as (typeof locals)[number];
      const bindings = [
        { at, pattern: own.pattern, value: { kind: "global" as const, at, global: whole }, isDef: false },
      ];
      const result = { kind: "local" as const, at, local };
      this.add({ ...this.make(local.name, "value", written), value: { kind: "block", at, bindings, result } });
    }
  }
}
