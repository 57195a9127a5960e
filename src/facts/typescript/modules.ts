import type ts from "typescript-api";
import type { Expr, Package, Variable } from "../form.ts";
import { Builder, newFunction } from "./builder.ts";
import { endLineOf, lineOf, type World } from "./context.ts";
import { declareImports, type ExportTable, exportTableOf } from "./module-syntax.ts";
import type { OwnFile } from "./opened.ts";
import { declareBody, type Meaning, Scope } from "./scope.ts";

const ROUTINE =
  /(?:^|\/)(?:tests?|specs?|e2e|fixtures?|benchmarks?|generated|__\w+__)\/|\.(?:test|spec|bench|stories|gen|generated|min)\.\w+$/i;
const GENERATED = /@generated|\bDO NOT EDIT\b|\bauto-?generated\b/i;

/** One file, while it is being lowered. */
export class Module {
  readonly output: Package;
  readonly scope = new Scope();
  readonly isJavaScript: boolean;
  /** It has `import` or `export` statements, other than `export =`. */
  readonly isEsModule: boolean;
  readonly isSloppy: boolean;
  /** It seems to export in the manner of CommonJS. */
  readonly assignsExports: boolean;
  /** CommonJS's `module` and `exports`, once something uses them. */
  commonJs?: { module: Variable; exports: Variable };
  /** Holds the object of its exports, once something uses that as a whole. */
  namespace?: Variable;
  table: ExportTable = { named: new Map(), stars: [] };
  private readonly reached = new Set<string>();

  constructor(
    { ts }: World,
    readonly file: OwnFile,
  ) {
    const { path, source } = file;
    this.isJavaScript = /\.[cm]?jsx?$/i.test(path);
    const hasExportEquals = source.statements.some((each) => ts.isExportAssignment(each) && each.isExportEquals);
    const hasEsSyntax = source.statements.some(
      (each) =>
        ts.isImportDeclaration(each) ||
        ts.isExportDeclaration(each) ||
        ts.isExportAssignment(each) ||
        (ts.canHaveModifiers(each) && ts.getModifiers(each)?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword)),
    );
    this.isEsModule = hasEsSyntax && !hasExportEquals;
    this.assignsExports = /\bmodule\.exports\b|\bexports\.\w+\s*=/.test(source.text);
    this.isSloppy = this.isJavaScript && !hasEsSyntax;
    this.output = {
      name: path,
      file: path,
      language: "typescript",
      main: newFunction(1, endLineOf(source, source)),
      structs: [],
      imports: [],
      exposed: [],
      blindSpots: [],
      routine: ROUTINE.test(path) || GENERATED.test(source.text.slice(0, 500)),
    };
  }

  builder(line = 1): Builder {
    return new Builder(this.output.main, line);
  }

  commonJsVariables(): { module: Variable; exports: Variable } {
    this.commonJs ??= { module: this.builder().temporary(), exports: this.builder().temporary() };
    return this.commonJs;
  }

  /** Records that it takes a name from another package. */
  reach(target: string, name: string, node: ts.Node): void {
    if (target === this.file.path || this.reached.has(`${target}\0${name}`)) return;
    this.reached.add(`${target}\0${name}`).add(target);
    this.output.imports.push({ target, name, line: lineOf(node, this.file.source) });
  }

  reaches(target: string): boolean {
    return this.reached.has(target);
  }
}

/** Links the files: what each import, `require` and shared global stands for. */
export class Modules {
  readonly all: Module[];
  private readonly bySource = new Map<ts.SourceFile, Module>();
  private readonly scriptGlobals = new Map<string, Meaning[]>();
  /** Modules whose object of exports has been asked for. It grows while those objects are built. */
  readonly wanted = new Set<Module>();
  /** Modules whose exports unseen code can use. */
  readonly exposed = new Set<Module>();

  constructor(private readonly world: World) {
    this.all = world.opened.files.map((file) => new Module(world, file));
    for (const module of this.all) this.bySource.set(module.file.source, module);
  }

  of(source: ts.SourceFile): Module | undefined {
    return this.bySource.get(source);
  }

  /** Declares a file's top-level names. Every file needs this before any is lowered. */
  declare(module: Module): void {
    const { source } = module.file;
    declareImports(this.world, module);
    if (source.isDeclarationFile) return;
    declareBody({ world: this.world, module, scope: module.scope, fn: module.output.main }, source.statements);
    module.table = exportTableOf(this.world, module);
    if (!this.isScript(module)) return;
    for (const [name, meaning] of module.scope.names)
      this.scriptGlobals.set(name, [...(this.scriptGlobals.get(name) ?? []), meaning]);
  }

  /** A file with no imports or exports of either kind, whose top-level names a page would share with other scripts. */
  isScript({ isEsModule, file }: Module): boolean {
    return (
      !isEsModule &&
      !/\.[cm][jt]s$/.test(file.path) &&
      !/\b(?:require\s*\(|exports\b|export\s*=)/.test(file.source.text)
    );
  }

  /** A name that no scope declares. */
  global(name: string, from: Module): Meaning {
    if (name === "module" || name === "exports") return { kind: "variable", variable: from.commonJsVariables()[name] };
    const declared = this.scriptGlobals.get(name) ?? [];
    const [only] = declared;
    if (only && declared.length === 1 && this.isScript(from)) return only;
    // Which script's it is, if any, depends on how they are loaded.
    for (const each of declared) {
      if (each.kind !== "variable" || each.variable.volatile) continue;
      const home = each.declaration && this.of(each.declaration.getSourceFile());
      home?.output.exposed.push(home.builder(each.variable.line).read(each.variable));
      each.variable.volatile = true;
    }
    return { kind: "outside", name };
  }

  target(specifier: string, from: Module): Module | undefined {
    const file = this.world.opened.resolve(specifier, from.file.source);
    return file && this.of(file.source);
  }

  /** The name of the package that a specifier leads to: a file's path, or a library's name. */
  packageName(specifier: string, from: Module): string {
    return this.target(specifier, from)?.file.path ?? specifier;
  }

  /** `name` is an export's, or `*` for the module as a whole. */
  imported(specifier: string, name: string, from: Module, seen = new Set<string>()): Meaning {
    const module = this.target(specifier, from);
    if (module && !module.file.source.isDeclarationFile) {
      if (name === "*") return { kind: "namespace", module };
      return this.exported(module, name, seen) ?? { kind: "outside", name: `${module.file.path}.${name}` };
    }
    const library = specifier.replace(/^node:/, "");
    return {
      kind: "outside",
      name: name === "*" || name === "default" ? library : `${library}.${name}`,
      from: library,
    };
  }

  exported(module: Module, name: string, seen = new Set<string>()): Meaning | undefined {
    if (!module.isEsModule) return this.commonJsExport(module, name);
    const step = `${module.file.path}\0${name}`;
    if (seen.has(step)) return undefined;
    seen.add(step);
    const entry = module.table.named.get(name);
    if (entry) return "meaning" in entry ? entry.meaning : this.imported(entry.specifier, entry.name, module, seen);
    if (name === "default") return this.defaultWithoutExport(module);
    const stars = module.table.stars.flatMap((specifier) => this.target(specifier, module) ?? []);
    for (const star of stars.toSorted((a, b) => Number(b.isEsModule) - Number(a.isEsModule))) {
      const meaning = this.exported(star, name, seen);
      if (meaning) return meaning;
    }
    return this.mixedExport(module, name);
  }

  /** Every name that a module exports, those of `export *` included. */
  exportNames(module: Module, seen = new Set<Module>()): string[] {
    if (seen.has(module)) return [];
    seen.add(module);
    const stars = module.table.stars.flatMap((specifier) => this.target(specifier, module) ?? []);
    const inherited = stars.flatMap((star) => this.exportNames(star, seen)).filter((name) => name !== "default");
    return [...new Set([...module.table.named.keys(), ...inherited])];
  }

  /** What `require` gives, or `import * as`. */
  whole(module: Module, b: Builder): Expr {
    if (!module.isEsModule) return b.get(b.read(module.commonJsVariables().module), "exports");
    module.namespace ??= module.builder().temporary();
    this.wanted.add(module);
    return b.read(module.namespace);
  }

  private commonJsExport(module: Module, name: string): Meaning {
    const object = (b: Builder): Expr => this.whole(module, b);
    if (name !== "default") return { kind: "member", object, key: name };
    if (!/__esModule/.test(module.file.source.text)) return { kind: "value", value: object };
    // Node gives the whole object, and bundlers give its `default`.
    return { kind: "value", value: (b) => b.when(b.unseen("the loader"), b.get(object(b), "default"), object(b)) };
  }

  private defaultWithoutExport(module: Module): Meaning {
    return this.mixedExport(module, "default") ?? { kind: "namespace", module };
  }

  /** Bundlers accept a file that imports with `import` and exports with `module.exports`. */
  private mixedExport(module: Module, name: string): Meaning | undefined {
    if (!module.assignsExports) return undefined;
    const object = (b: Builder): Expr => b.get(b.read(module.commonJsVariables().module), "exports");
    return name === "default" ? { kind: "value", value: object } : { kind: "member", object, key: name };
  }
}
