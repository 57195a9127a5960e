import { posix, resolve } from "node:path";
import type ts from "typescript-api";
import type { Compiler, OpenedProgram, OwnFile } from "../../../facts/typescript/opened.ts";
import { compareText, groupBy, sorted } from "../../../model/order.ts";
import type { FactsConfig } from "../../../store/workspace/facts-config.ts";
import { optimiseLessEagerly } from "../../../system/engine-flags.ts";
import { loadTypeScript } from "../../../system/typescript.ts";
import { type DiskInputs, WatchedDisk } from "../../../system/watched-disk.ts";
import type { Sources } from "../sources.ts";
import { Configs } from "./configs.ts";
import { connectedFiles, filesLoadedBy } from "./connected.ts";
import { exposuresOf } from "./exposure.ts";
import { Manifests } from "./manifests.ts";
import { buildProgram } from "./program.ts";
import { Resolver } from "./resolver.ts";
import { compilerPath, isBelow, isComponentFile, isDeclarationFile } from "./source-paths.ts";
import { areasOf, survey } from "./survey.ts";

/** With fewer, new flags cost more than they save: the sandbox must then compile Node's own modules from source. */
const MANY_FILES = 30;

export interface OpenedTypeScript extends OpenedProgram {
  /** What the program depends on, for the cache. Ask after lowering, which may resolve more imports. */
  inputs(): DiskInputs;
}

/** Parses the named files, with all the project's code that imports join them to. */
export function openTypeScript(
  sources: Pick<Sources, "root" | "typescript">,
  config: Pick<FactsConfig, "state"> = { state: { read: [], write: [] } },
  disk = new WatchedDisk(sources.root),
): OpenedTypeScript {
  const ts = loadTypeScript();
  const root = disk.realPath(compilerPath(resolve(sources.root)));
  const named = sources.typescript.map((path) => compilerPath(resolve(root, path)));
  const areas = areasOf(disk, root, named);
  const isInReach = (folder: string): boolean => areas.some((area) => folder === area || isBelow(folder, area));
  const isOwn = (path: string): boolean =>
    areas.some((area) => isBelow(path, area) && !path.includes("/node_modules/", area.length));

  const found = survey(disk, areas, named);
  const configs = new Configs(ts, disk, root, isInReach);
  const manifests = new Manifests(disk, configs, isInReach);
  const packages = found.packageFolders.flatMap((folder) => manifests.at(folder) ?? []);
  const workspace = groupBy(packages, ({ json }) => String(json?.name));
  const resolver = new Resolver(ts, disk, configs, manifests, workspace, isOwn);
  const packageOf = (file: string): string => manifests.above(file)[0]?.folder ?? root;

  const written = found.files.filter((file) => !manifests.isBuilt(file));
  const connected = connectedFiles(named, written, { disk, resolver, packageOf, isOwn });
  const governing = new Set(named.map((file) => configs.governing(file)));
  const isAmbient = (file: string): boolean =>
    isDeclarationFile(file) && governing.has(configs.governing(file)) && declaresGlobals(disk.read(file) ?? "");
  const ambient = found.files.filter(isAmbient);
  const roots = sorted(new Set([...connected.filter((file) => !isComponentFile(file)), ...ambient]));
  if (roots.length >= MANY_FILES) optimiseLessEagerly();
  const { program, unparsed } = buildProgram(ts, roots, { root, configs: [...governing], disk, resolver });

  const namedPaths = new Map(named.map((file, index) => [file, sources.typescript[index] as string]));
  const imported = new Set(connected);
  const own = new Map<string, OwnFile>();
  for (const source of program.getSourceFiles()) {
    const { fileName } = source;
    if (program.isSourceFileDefaultLibrary(source) || !isOwn(fileName)) continue;
    if (source.isDeclarationFile && !imported.has(fileName) && !ambient.includes(fileName)) continue;
    const reason = unparsed.get(fileName);
    own.set(fileName, {
      path: namedPaths.get(fileName) ?? posix.relative(root, fileName),
      source,
      isNamed: namedPaths.has(fileName),
      fault: reason ? { line: 1, reason } : syntaxFault(ts, source),
    });
  }

  const expose = (path: string, why: string): void => {
    const file = own.get(path);
    if (file) file.exposure ??= why;
  };
  for (const [path, why] of exposuresOf([...own.keys()], manifests)) expose(path, why);
  const unread = [...connected.filter(isComponentFile), ...[...own.keys()].filter((path) => own.get(path)?.fault)];
  for (const reader of unread)
    for (const path of filesLoadedBy(reader, disk, resolver))
      expose(path, `${posix.relative(root, reader)} imports it, and is not analysed`);

  return {
    ts,
    program,
    checker: program.getTypeChecker(),
    files: [...own.values()].sort((a, b) => compareText(a.path, b.path)),
    resolve: (specifier, from) => own.get(resolver.resolve(specifier, from.fileName)?.resolvedFileName ?? ""),
    readJson(specifier, from) {
      const path = resolver.resolveJson(specifier, from.fileName);
      const text = path && disk.read(path);
      return path && text !== undefined ? { path: posix.relative(root, path), text } : undefined;
    },
    optionsOf: (source) => configs.governing(source.fileName).options,
    state: config.state,
    inputs: () => disk.inputs(),
  };
}

function syntaxFault(ts: Compiler, source: ts.SourceFile): OwnFile["fault"] {
  // The public way to these also walks each JavaScript file, to object to type annotations that we can read.
  const [first] = (source as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
  if (!first) return undefined;
  const message = ts.flattenDiagnosticMessageText(first.messageText, " ").replace(/\.$/, "");
  return {
    line: source.getLineAndCharacterOfPosition(first.start).line + 1,
    reason: `it has a syntax error: ${message}`,
  };
}

/** Any other declaration file matters only to the code that imports it. */
function declaresGlobals(text: string): boolean {
  return (
    /\bdeclare\s+(?:global\b|module\s*["'])|^\/\/\/\s*<reference/m.test(text) || !/^(?:import|export)\b/m.test(text)
  );
}
