import { type Transform, transform } from "sucrase";
import type ts from "typescript-api";
import { remembered } from "../../../model/memo.ts";
import { sorted } from "../../../model/order.ts";
import type { OpenedProgram, OwnFile } from "../opened.ts";
import { hasModuleSyntax, type Instrumented, instrument } from "./instrument.ts";

/** What each character costs, in units of about a microsecond. */
const WORK = { instrumented: 0.2, bySucrase: 0.8, byCompiler: 4 };
const MARKS_PER_FILE = 2 ** 20;
const JSX = { element: "__trueup.element", fragment: "__trueup.fragment" };

/** A project's files as CommonJS for the sandbox, each translated when it is first needed. A module's id is its path. */
export class ProjectModules {
  /** Counted, in units of about a microsecond. */
  work = 0;
  private readonly files: Map<string, { file: OwnFile; index: number }>;
  private readonly instrumentedFiles = new Map<OwnFile, Instrumented>();
  private readonly sources = new Map<string, { code: string } | { problem: string }>();
  private readonly exportNames = new Map<OwnFile, string[] | undefined>();

  constructor(private readonly opened: OpenedProgram) {
    this.files = new Map(opened.files.map((file, index) => [file.path, { file, index }]));
  }

  fileAt(path: string): OwnFile | undefined {
    return this.files.get(path)?.file;
  }

  resolve(specifier: string, importer: string): { id: string; lazyExports?: string[] } | undefined {
    const from = this.fileAt(importer)?.source;
    const file = from && this.opened.resolve(specifier, from);
    if (!from || file?.source.isDeclarationFile) return undefined;
    if (!file) return this.resolveJson(specifier, from);
    const lazyExports = this.isImportedForNames(specifier, from) ? this.exportsOf(file) : undefined;
    return { id: file.path, lazyExports };
  }

  source(id: string): { code: string } | { problem: string } {
    return remembered(this.sources, id, () => {
      const file = this.fileAt(id);
      if (!file) return { problem: `${id} is not part of the program` };
      if (file.fault) return { problem: `${id} cannot be run, since ${file.fault.reason}` };
      try {
        return { code: this.translated(file) };
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        return { problem: `${id} is nested too deeply to run` };
      }
    });
  }

  instrumented(file: OwnFile): Instrumented {
    return remembered(this.instrumentedFiles, file, () => {
      this.work += file.source.text.length * WORK.instrumented;
      return instrument(this.opened.ts, file.source, (this.files.get(file.path)?.index ?? 0) * MARKS_PER_FILE);
    });
  }

  private resolveJson(specifier: string, from: ts.SourceFile): { id: string } | undefined {
    const json = specifier.endsWith(".json") ? this.opened.readJson(specifier, from) : undefined;
    if (!json) return undefined;
    remembered(this.sources, json.path, () => ({ code: `module.exports=JSON.parse(${JSON.stringify(json.text)})` }));
    return { id: json.path };
  }

  /** `import "./setup"` and `require` are there for what the module does, so they are never put off. */
  private isImportedForNames(specifier: string, from: ts.SourceFile): boolean {
    const { ts } = this.opened;
    const imports = from.statements.filter(
      (each) =>
        (ts.isImportDeclaration(each) || ts.isExportDeclaration(each)) &&
        (each.moduleSpecifier as ts.StringLiteral | undefined)?.text === specifier,
    );
    return imports.length > 0 && imports.every((each) => !ts.isImportDeclaration(each) || each.importClause);
  }

  private exportsOf(file: OwnFile): string[] | undefined {
    return remembered(this.exportNames, file, () => {
      const { ts, checker } = this.opened;
      const symbol = hasModuleSyntax(file.source) ? checker.getSymbolAtLocation(file.source) : undefined;
      if (!symbol || symbol.exports?.has(ts.InternalSymbolName.ExportEquals)) return undefined;
      const typesOnly = ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias;
      return sorted(
        checker.getExportsOfModule(symbol).flatMap(({ name, flags }) => (flags & ~typesOnly ? [name] : [])),
      );
    });
  }

  private translated(file: OwnFile): string {
    const { ts } = this.opened;
    const { text, needsCompiler } = this.instrumented(file);
    const isTypeScript = /\.[cm]?tsx?$/i.test(file.path);
    const transforms: Transform[] = [
      ...(isTypeScript ? ["typescript" as const] : []),
      ...(/\.[cm]?ts$/i.test(file.path) ? [] : ["jsx" as const]),
      // This one also makes the code strict, which CommonJS is not.
      ...(isTypeScript || hasModuleSyntax(file.source) ? ["imports" as const] : []),
    ];
    if (!needsCompiler) {
      this.work += text.length * WORK.bySucrase;
      try {
        return transform(text, {
          transforms,
          production: true,
          jsxPragma: JSX.element,
          jsxFragmentPragma: JSX.fragment,
        }).code;
      } catch {
        // The compiler parsed it, so the compiler can translate it.
      }
    }
    this.work += text.length * WORK.byCompiler;
    const { experimentalDecorators, useDefineForClassFields } = this.opened.optionsOf(file.source);
    return ts.transpileModule(text, {
      fileName: transforms.includes("jsx") ? "module.tsx" : "module.ts",
      compilerOptions: {
        module: ts.ModuleKind.CommonJS,
        target: ts.ScriptTarget.ES2022,
        jsx: ts.JsxEmit.React,
        jsxFactory: JSX.element,
        jsxFragmentFactory: JSX.fragment,
        experimentalDecorators,
        useDefineForClassFields: useDefineForClassFields ?? false,
      },
    }).outputText;
  }
}
