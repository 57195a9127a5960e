import type * as form from "../../form.ts";
import { PROG } from "../builtin/names.ts";
import type { Global, Package, Type, TypeDefinition, Workspace } from "../core.ts";
import { Builder, emptyFn } from "./builder.ts";
import { Constants } from "./constants.ts";
import { BindingLowering, type Shared } from "./expressions.ts";
import { onlyPassedOn, relaysOf } from "./relays.ts";
import { Types } from "./types.ts";

/** The built-in packages are left out: each of their functions is modelled where it is used. */
export function lowerBosatsu(workspace: Workspace): form.Program {
  const shared: Shared = {
    types: new Types(),
    constants: new Constants(workspace),
    variables: new Map(),
    functions: new Map(),
  };
  const packages = workspace.packages.filter((source) => source.origin !== "builtin");
  const byName = new Map(packages.map((source) => [source.name, source]));
  return {
    packages: packages.map((source) => ({
      ...lowerPackage(shared, source),
      relays: relaysOf(source, byName),
      onlyPassesOn: onlyPassedOn(source),
    })),
  };
}

/** The binding name of each top-level value. A name means its last binding; earlier ones are `name#2`, `name#3`… */
function bindingNames({ globals }: Package, uniqueName: (wanted: string) => string): Map<Global, string> {
  return new Map(globals.toReversed().map((global) => [global, uniqueName(global.name)]));
}

function nameMaker(): (wanted: string) => string {
  const counts = new Map<string, number>();
  return (wanted) => {
    const count = (counts.get(wanted) ?? 0) + 1;
    counts.set(wanted, count);
    return count === 1 ? wanted : `${wanted}#${count}`;
  };
}

function isRunByHost({ package: from, name }: TypeDefinition): boolean {
  return from === PROG && (name === "Main" || name === "ProgTest");
}

/** The host can read the fields of the structs that it takes, whether or not the code here ever gives it one. */
function handedOver(b: Builder, to: Pick<Global, "package" | "name">, params: Type[], { types }: Shared): form.Expr[] {
  const held = params.map((param) => types.of(param)).filter((type) => type?.structs ?? type?.contains);
  if (held.length === 0) return [];
  const host: form.Expr = { op: "unseen", line: b.line, name: `${to.package}.${to.name}` };
  const caller = b.function(held.length, (inner, args) => inner.call(host, ...args));
  for (const [index, { variable }] of caller.fn.params.entries()) variable.type = held[index];
  return [caller];
}

function lowerPackage(shared: Shared, source: Package): form.Package {
  const structs = shared.types.declare(source);
  const main = emptyFn(1, source.globals.at(-1)?.endLine ?? 1);
  const uniqueName = nameMaker();
  const names = bindingNames(source, uniqueName);
  const steps = source.globals.flatMap((global) => {
    const { value, endLine } = global;
    const b = new Builder(main, global.at.line);
    if (!value) return global.type?.kind === "function" ? handedOver(b, global, global.type.params, shared) : [];
    shared.constants.valueOf(value);
    const name = names.get(global) as string;
    const variable = { ...b.variable(global.name, shared.types.of(global.type)), binding: { name, endLine } };
    shared.variables.set(global, variable);
    const lowering = new BindingLowering(shared, source.name, name, uniqueName);
    if (value.kind === "lambda") return b.declare(variable, lowering.function(value, { name, variable }));
    if (value.kind === "literal" || value.kind === "global") return b.declare(variable, lowering.lower(b, value));
    // A function of its own keeps the value's local variables from being taken for the package's.
    const scope = b.function(0, (inner) => lowering.lower(inner, value));
    scope.fn.endLine = endLine;
    return b.declare(variable, b.call(scope));
  });
  const entryPoints = source.types.filter(isRunByHost).flatMap((definition) => {
    const host = { package: source.name, name: `(the runner of ${definition.name})` };
    return handedOver(new Builder(main, definition.at.line), host, [{ kind: "named", definition, args: [] }], shared);
  });
  main.body = { op: "block", line: 1, body: [...steps, ...entryPoints] };
  const imports = source.imports.flatMap((line) =>
    line.names.map(({ name, at }) => ({ target: line.package, name, line: at.line })),
  );
  const { name, file } = source;
  return { name, file, language: "bosatsu", main, structs, imports, exposed: [], blindSpots: [], pure: true };
}
