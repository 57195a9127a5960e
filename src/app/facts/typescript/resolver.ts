import { posix } from "node:path";
import type ts from "typescript-api";
import type { Compiler } from "../../../facts/typescript/opened.ts";
import { remembered } from "../../../model/memo.ts";
import type { WatchedDisk } from "../../../system/watched-disk.ts";
import type { Configs, ProjectConfig } from "./configs.ts";
import type { Manifest, Manifests } from "./manifests.ts";
import { isCode, isDeclarationFile, MODULE_EXTENSION, SOURCE_EXTENSIONS } from "./source-paths.ts";

/** Prefixes that bundlers are commonly told to read as the package's source folder. */
const BUNDLER_ALIAS = /^(?:[@~#]\/|\$(?=lib\b)|(?=src\/))/;

/** Resolves each import by its own file's tsconfig, and to sources where the compiler would stop at built files. */
export class Resolver {
  private readonly answers = new Map<string, ts.ResolvedModuleFull | undefined>();
  private readonly settings = new Map<ProjectConfig, [ts.CompilerOptions, ts.ModuleResolutionCache]>();
  readonly host: ts.ModuleResolutionHost;

  constructor(
    private readonly ts: Compiler,
    private readonly disk: WatchedDisk,
    private readonly configs: Configs,
    private readonly manifests: Manifests,
    private readonly workspace: ReadonlyMap<string, Manifest[]>,
    private readonly isOwn: (path: string) => boolean,
  ) {
    this.host = {
      fileExists: (path) => disk.isFile(path),
      directoryExists: (path) => disk.isFolder(path),
      readFile: (path) => disk.read(path),
      realpath: (path) => disk.realPath(path),
      getDirectories: (path) => disk.list(path).folders,
      useCaseSensitiveFileNames: true,
    };
  }

  resolve(specifier: string, from: string): ts.ResolvedModuleFull | undefined {
    const config = this.configs.governing(this.isOwn(from) ? from : "/");
    return remembered(this.answers, `${config.path}\0${posix.dirname(from)}\0${specifier}`, () => {
      // A bundler's `?worker` or `?raw` still loads the file.
      const name = specifier.replace(/(?<=.)\?.*$/, "");
      const [options, cache] = this.settingsOf(config);
      const found = this.ts.resolveModuleName(name, from, options, this.host, cache).resolvedModule;
      const source = this.isOwn(from) ? this.ownSource(name, from, found?.resolvedFileName) : undefined;
      if (source) return { resolvedFileName: source, extension: posix.extname(source), isExternalLibraryImport: false };
      // A library's JavaScript is code that we do not see. Its declarations still give types.
      return found && /\.[cm]?tsx?$/.test(found.resolvedFileName) ? found : undefined;
    });
  }

  resolveJson(specifier: string, from: string): string | undefined {
    const options = { ...this.settingsOf(this.configs.governing(from))[0], resolveJsonModule: true };
    const path = this.ts.resolveModuleName(specifier, from, options, this.host).resolvedModule?.resolvedFileName;
    return path?.endsWith(".json") && this.isOwn(path) ? path : undefined;
  }

  private ownSource(name: string, from: string, found: string | undefined): string | undefined {
    if (found && !this.isOwn(found)) return undefined;
    if (found && /\.[cm]?tsx?$/.test(found) && !isDeclarationFile(found)) return found;
    if (found) return this.manifests.sourceOf(found) ?? this.codeAt(found);
    if (name.startsWith(".")) {
      const path = posix.join(posix.dirname(from), name);
      return this.codeAt(path) ?? this.manifests.sourceOf(path);
    }
    const [, packageName = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(name) ?? [];
    const above = this.manifests.above(from);
    const sibling = nearestTo(from, this.workspace.get(packageName) ?? []);
    if (sibling) return this.manifests.imported(sibling, `.${subpath}`);
    if (!BUNDLER_ALIAS.test(name)) return undefined;
    const rest = name.replace(BUNDLER_ALIAS, "");
    return above
      .flatMap(({ folder }) => [posix.join(folder, "src", rest), posix.join(folder, rest)])
      .map((path) => this.codeAt(path))
      .find(Boolean);
  }

  /** Also finds what the compiler would not: a name in the wrong case, or a `.mjs` named without its extension. */
  private codeAt(path: string): string | undefined {
    const folder = posix.dirname(path);
    if (!this.disk.isFolder(folder)) return undefined;
    const { files } = this.disk.list(folder);
    if (isCode(path) && files.includes(posix.basename(path))) return path;
    const stem = posix.basename(path).replace(MODULE_EXTENSION, "");
    const wanted = SOURCE_EXTENSIONS.map((extension) => (stem + extension).normalize("NFC").toLowerCase());
    const name = files.find((each) => wanted.includes(each.normalize("NFC").toLowerCase()));
    if (name) return posix.join(folder, name);
    return stem !== "index" && this.disk.isFolder(path) ? this.codeAt(posix.join(path, "index")) : undefined;
  }

  /** The bundler's rules accept all that Node's do, and an import that we fail to follow hides a reader. */
  private settingsOf(config: ProjectConfig): [ts.CompilerOptions, ts.ModuleResolutionCache] {
    return remembered(this.settings, config, () => {
      const options: ts.CompilerOptions = {
        ...config.options,
        module: this.ts.ModuleKind.Preserve,
        moduleResolution: this.ts.ModuleResolutionKind.Bundler,
        customConditions: [...(config.options.customConditions ?? []), "node", "require"],
        allowJs: true,
        resolveJsonModule: false,
        preserveSymlinks: false,
        traceResolution: false,
      };
      return [options, this.ts.createModuleResolutionCache("/", (name) => name, options)];
    });
  }
}

/** Two copies of a project may lie side by side, as when they are compared. */
function nearestTo(file: string, manifests: readonly Manifest[]): Manifest | undefined {
  const climb = ({ folder }: Manifest): number => posix.relative(file, folder).split("../").length;
  return manifests.toSorted((a, b) => climb(a) - climb(b))[0];
}
