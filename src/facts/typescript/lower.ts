import type { Entry, Expr, Program } from "../form.ts";
import { type Context, MAX_DEPTH, type World } from "./context.ts";
import { settled, specifiersOf } from "./module-syntax.ts";
import { type Module, Modules } from "./modules.ts";
import { ENTRY_POINT, type OpenedProgram } from "./opened.ts";
import { readMeaning } from "./references.ts";
import { recordRelays } from "./relays.ts";
import { hoistedVariables } from "./scope.ts";
import { lowerStatements } from "./statements.ts";
import { Structs } from "./structs.ts";
import { Types } from "./types.ts";

export function lowerProgram(opened: OpenedProgram): Program {
  const world = { ts: opened.ts, opened, checker: opened.checker, depth: 0 } as World;
  world.types = new Types(world);
  world.structs = new Structs(world);
  world.modules = new Modules(world);
  const { modules, structs } = world;
  const faults = new Map(modules.all.map((module) => [module, module.file.fault]));
  const attempt = (module: Module, work: () => void): void => {
    world.depth = 0;
    try {
      if (!faults.get(module)) work();
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      faults.set(module, { line: 1, reason: `it is nested more than ${MAX_DEPTH} deep` });
    }
  };

  for (const module of modules.all) attempt(module, () => structs.find(module));
  structs.describe();
  for (const module of modules.all) attempt(module, () => modules.declare(module));
  const bodies = new Map<Module, Expr[]>();
  for (const module of modules.all) attempt(module, () => bodies.set(module, lowerTopLevel(contextOf(world, module))));
  for (const [module, fault] of faults) if (fault) bodies.set(module, standIn(world, module, fault));
  for (const module of modules.all) recordOtherImports(world, module);
  recordRelays(world, new Set(modules.all.filter((module) => faults.get(module))));

  exposeEntries(world);
  for (const module of modules.wanted) bodies.get(module)?.push(namespaceObject(contextOf(world, module)));
  for (const [module, body] of bodies) {
    const b = module.builder();
    module.output.main.body = b.block([
      ...commonJsPrologue(module, faults.get(module) !== undefined),
      ...body,
      b.literal(),
    ]);
  }
  return { packages: modules.all.map(({ output }) => output) };
}

function contextOf(world: World, module: Module): Context {
  const home: Context["home"] = {
    self: (b) => (module.isEsModule ? b.literal() : b.escape("this", [b.read(module.commonJsVariables().exports)])),
  };
  return { world, ts: world.ts, module, fn: module.output.main, scope: module.scope, home };
}

function lowerTopLevel(cx: Context): Expr[] {
  const { source } = cx.module.file;
  if (source.isDeclarationFile) return [];
  return [...hoistedVariables(cx.ts, cx.scope, cx.module.builder()), ...lowerStatements(cx, source.statements)];
}

/** A file that was not lowered gives values that we cannot see, and may do anything with what it imports. */
function standIn(world: World, module: Module, fault: { line: number; reason: string }): Expr[] {
  const b = module.builder(fault.line);
  module.output.blindSpots = [{ line: fault.line, note: `the file is not analysed, because ${fault.reason}` }];
  for (const struct of module.output.structs) struct.exposed = true;
  for (const { text } of specifiersOf(module)) {
    const target = world.modules.target(text, module);
    if (target) world.modules.exposed.add(target);
  }
  return [...module.scope.names].flatMap(([name, meaning]) =>
    meaning.kind === "variable" ? [b.declare(meaning.variable, b.unseen(`${module.file.path}.${name}`))] : [],
  );
}

/** Those that take no value by name: `import "./setup"`, `export *`, and types reached through a namespace. */
function recordOtherImports({ ts, modules }: World, module: Module): void {
  for (const specifier of specifiersOf(module)) {
    const target = modules.packageName(specifier.text, module);
    const type = specifier.parent.parent;
    const qualifier = type && ts.isImportTypeNode(type) ? type.qualifier : undefined;
    if (qualifier && ts.isIdentifier(qualifier)) module.reach(target, qualifier.text, specifier);
    else if (!module.reaches(target)) module.reach(target, "*", specifier);
  }
}

function exposeEntries(world: World): void {
  const { modules, structs } = world;
  const imported = new Set(modules.all.flatMap(({ output }) => output.imports.map(({ target }) => target)));
  for (const module of modules.all) {
    const cx = contextOf(world, module);
    const expose = (value: Expr): number => module.output.exposed.push(value);
    if (module.file.exposure) modules.exposed.add(module);
    if (module.file.exposure === ENTRY_POINT) module.output.isEntryPoint = true;
    // A default export that nothing imports is there for some host to load.
    const offered = module.table.named.get("default");
    if (offered && "meaning" in offered && !imported.has(module.file.path))
      expose(readMeaning(cx, module.builder(), offered.meaning));
  }
  for (const module of modules.exposed) {
    const cx = contextOf(world, module);
    const { exposed } = module.output;
    structs.expose(module);
    if (module.commonJs || !module.isEsModule) {
      const b = module.builder();
      exposed.push(b.get(b.read(module.commonJsVariables().module), "exports"));
    }
    for (const star of module.table.stars) modules.exposed.add(modules.target(star, module) ?? module);
    const meanings = modules.isScript(module)
      ? [...module.scope.names.values()]
      : [...module.table.named.keys()].flatMap((name) => modules.exported(module, name) ?? []);
    for (const meaning of meanings.map(settled)) {
      if (meaning.kind === "namespace") modules.exposed.add(meaning.module);
      else if (meaning.kind !== "outside")
        exposed.push(readMeaning(cx, module.builder(exportLine(module, meaning)), meaning));
    }
  }
}

function exportLine(module: Module, meaning: ReturnType<typeof settled>): number {
  if (meaning.kind !== "variable") return 1;
  const { name, owner, line } = meaning.variable;
  return owner === module.output.main ? line : (module.output.imports.find((each) => each.name === name)?.line ?? 1);
}

/** The object of a module's exports. */
function namespaceObject(cx: Context): Expr {
  const { module, world } = cx;
  const b = module.builder();
  const opaque = module.table.stars.flatMap((specifier): Entry[] => {
    const target = world.modules.target(specifier, module);
    if (!target) return [{ spread: b.unseen(specifier) }];
    return target.isEsModule && target.table.stars.length === 0 ? [] : [{ spread: world.modules.whole(target, b) }];
  });
  const named = world.modules.exportNames(module).flatMap((key): Entry[] => {
    const meaning = world.modules.exported(module, key);
    return meaning ? [{ key, value: readMeaning(cx, b, meaning) }] : [];
  });
  const mixed = module.commonJs ? [{ spread: b.get(b.read(module.commonJs.module), "exports") }] : [];
  const isKnown = module.output.blindSpots.length === 0;
  const value = b.record([...opaque, ...mixed, ...named]);
  return b.declare(module.namespace ?? b.temporary(), isKnown ? value : b.escape(module.file.path, [value]));
}

function commonJsPrologue(module: Module, isFaulty: boolean): Expr[] {
  if (!module.commonJs) return [];
  const b = module.builder();
  const { exports, module: holder } = module.commonJs;
  const others = isFaulty ? b.unseen(module.file.path) : b.record([]);
  return [b.declare(exports, others), b.declare(holder, b.record([{ key: "exports", value: b.read(exports) }]))];
}
