import { posix } from "node:path";
import type ts from "typescript-api";
import type { Compiler } from "../../../facts/typescript/opened.ts";
import { remembered } from "../../../model/memo.ts";
import { readText } from "../../../system/files.ts";
import { standardLibraryFolder } from "../../../system/typescript.ts";
import type { WatchedDisk } from "../../../system/watched-disk.ts";
import type { ProjectConfig } from "./configs.ts";
import type { Resolver } from "./resolver.ts";
import { isBelow } from "./source-paths.ts";

export const MAX_FILE_CHARACTERS = 10_000_000;
/** They never change, so the two programs of a diff share them. */
const standardFiles = new Map<string, ts.SourceFile | undefined>();

export interface BuiltProgram {
  program: ts.Program;
  /** The files that stand in the program as empty ones, and why. */
  unparsed: Map<string, string>;
}

/** One program over the files of several configs. Each import is still resolved by its own file's config. */
export function buildProgram(
  ts: Compiler,
  roots: readonly string[],
  context: { root: string; configs: readonly ProjectConfig[]; disk: WatchedDisk; resolver: Resolver },
): BuiltProgram {
  const { disk, resolver } = context;
  const library = standardLibraryFolder();
  const unparsed = new Map<string, string>();
  const parse = (path: string, options: ts.ScriptTarget | ts.CreateSourceFileOptions): ts.SourceFile => {
    const empty = (why: string): ts.SourceFile => {
      unparsed.set(path, why);
      return ts.createSourceFile(path, "", options);
    };
    const text = disk.read(path);
    if (text === undefined ? disk.isTooLarge(path) : text.length > MAX_FILE_CHARACTERS)
      return empty("it is over 10 MB");
    if (text === undefined) return empty("it cannot be read as text");
    try {
      return ts.createSourceFile(path, text, options);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      // The parser clears its state only when it finishes a file.
      ts.createSourceFile(path, "", options);
      return empty("it is nested too deeply");
    }
  };
  const host: ts.CompilerHost = {
    ...resolver.host,
    getSourceFile(path, options) {
      if (!isBelow(path, library)) return disk.isFile(path) ? parse(path, options) : undefined;
      return remembered(standardFiles, path, () => {
        const text = readText(path);
        return text === undefined ? undefined : ts.createSourceFile(path, text, options);
      });
    },
    resolveModuleNameLiterals: (literals, from) =>
      literals.map(({ text }) => ({ resolvedModule: resolver.resolve(text, from) })),
    getDefaultLibLocation: () => library,
    getDefaultLibFileName: () => posix.join(library, "lib.esnext.full.d.ts"),
    getCurrentDirectory: () => context.root,
    getCanonicalFileName: (path) => path,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
    writeFile: () => {},
    jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
  };
  return { program: ts.createProgram(roots, sharedOptions(ts, context.configs), host), unparsed };
}

function sharedOptions(ts: Compiler, configs: readonly ProjectConfig[]): ts.CompilerOptions {
  const all = configs.map(({ options }) => options);
  const first = <Key extends string>(key: Key): ts.CompilerOptions[Key] =>
    all.find((options) => options[key] !== undefined)?.[key];
  const libraries = all.flatMap(({ lib }) => lib ?? ["lib.dom.d.ts"]).filter((name) => !/^lib\.es/.test(name));
  return {
    target: ts.ScriptTarget.ESNext,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    lib: [...new Set(["lib.esnext.d.ts", ...libraries])],
    types: [...new Set(all.flatMap(({ types }) => types ?? ["node"]))],
    typeRoots: first("typeRoots"),
    configFilePath: first("configFilePath"),
    jsx: ts.JsxEmit.Preserve,
    experimentalDecorators: first("experimentalDecorators"),
    // Whatever the project asks of its own code, types that admit null are the truer ones.
    strict: true,
    allowJs: true,
    allowImportingTsExtensions: true,
    libReplacement: false,
    skipLibCheck: true,
    noEmit: true,
  };
}
