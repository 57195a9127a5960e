import { folderOf, isWithin, joinPath } from "../../model/paths.ts";
import type { ModuleSystem, Project } from "../language.ts";
import {
  asObject,
  compilerOptions,
  mappedTargets,
  nearest,
  optionPath,
  readJson,
  stringsIn,
  workspacePackage,
} from "./manifests.ts";

const TYPESCRIPT_FIRST = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"];
const JAVASCRIPT_FIRST = [".js", ".jsx", ".ts", ".tsx", ".mjs", ".mts", ".cjs", ".cts", ".d.ts"];
/** The files that an import of compiled output may mean. */
const SOURCES_OF = new Map([
  [".js", [".ts", ".tsx", ".js", ".jsx", ".d.ts"]],
  [".jsx", [".tsx", ".jsx"]],
  [".mjs", [".mts", ".mjs", ".d.mts"]],
  [".cjs", [".cts", ".cjs", ".d.cts"]],
]);
const SCRIPT_EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;
const OUTPUT_FOLDER = /^(?:dist|lib|build|out)(?:\/(?:esm?|cjs|types))?(?=\/|$)/;

function firstOf<Item>(items: readonly Item[], find: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** Finds modules for one importing file. */
class Resolver {
  private readonly isTypeScript: boolean;

  constructor(
    private readonly from: string,
    private readonly project: Project,
  ) {
    this.isTypeScript = /\.[cm]?tsx?$/.test(from);
  }

  resolve(specifier: string): string | undefined {
    if (/^\.\.?(?:\/|$)/.test(specifier)) {
      const path = joinPath(folderOf(this.from), specifier);
      return /(?:^|\/)\.{0,2}$/.test(specifier) ? this.folder(path) : this.fileOrFolder(path);
    }
    return (
      this.configured(specifier) ??
      (specifier.startsWith("#") ? this.subpathImport(specifier) : this.package(specifier))
    );
  }

  private file(path: string): string | undefined {
    const extension = SCRIPT_EXTENSION.exec(path)?.[0] ?? "";
    const stem = path.slice(0, path.length - extension.length);
    const sources = (SOURCES_OF.get(extension) ?? []).map((source) => stem + source);
    const named = this.isTypeScript ? [...sources, path] : [path, ...sources];
    const completed = (this.isTypeScript ? TYPESCRIPT_FIRST : JAVASCRIPT_FIRST).map((added) => path + added);
    return [...(extension === "" ? [] : named), ...completed].find((candidate) => this.project.has(candidate));
  }

  private fileOrFolder(path: string): string | undefined {
    return this.file(path) ?? this.folder(path);
  }

  private folder(path: string): string | undefined {
    const manifest = joinPath(path, "package.json");
    const { source, main, module, types } = this.project.has(manifest)
      ? readJson(manifest, this.project)
      : asObject({});
    return this.target(path, stringsIn([source, main, module, types])) ?? this.file(joinPath(path, "index"));
  }

  /** Through `paths` and `baseUrl`. */
  private configured(specifier: string): string | undefined {
    const config = nearest(this.from, ["tsconfig.json", "jsconfig.json"], this.project);
    if (config === undefined) return undefined;
    return firstOf(compilerOptions(config, this.project), ({ paths, baseUrl }) => {
      const mapped = paths
        ? mappedTargets(paths.map, specifier).map((target) =>
            optionPath(target, baseUrl ?? paths.folder, folderOf(config)),
          )
        : [];
      const based = baseUrl === undefined ? [] : [joinPath(baseUrl, specifier)];
      return firstOf([...mapped, ...based], (path) => this.fileOrFolder(path));
    });
  }

  private subpathImport(specifier: string): string | undefined {
    const manifest = nearest(this.from, ["package.json"], this.project);
    if (manifest === undefined) return undefined;
    const targets = mappedTargets(asObject(readJson(manifest, this.project).imports), specifier);
    return firstOf(targets, (target) =>
      target.startsWith(".") ? this.target(folderOf(manifest), [target]) : this.package(target),
    );
  }

  private package(specifier: string): string | undefined {
    const found = workspacePackage(specifier, this.from, this.project);
    if (!found) return undefined;
    const { folder, subpath } = found;
    const { exports } = readJson(joinPath(folder, "package.json"), this.project);
    if (exports) {
      const hasSubpaths = Object.keys(asObject(exports)).some((key) => key.startsWith("."));
      return this.target(folder, mappedTargets(hasSubpaths ? asObject(exports) : { ".": exports }, subpath));
    }
    return subpath === "."
      ? (this.folder(folder) ?? this.target(folder, ["src"]))
      : this.target(folder, [subpath, `src/${subpath}`]);
  }

  /** What a package's manifest points at. That is often build output, which is not in the repository: its source is. */
  private target(folder: string, targets: readonly string[]): string | undefined {
    const paths = targets.map((target) => joinPath(folder, target));
    const isDeclaration = (path: string): boolean => /\.d\.[cm]?ts$/.test(path);
    const candidates = [
      ...paths.filter((path) => !isDeclaration(path)),
      ...paths.flatMap((path) => this.sourcesOf(folder, path)),
      ...paths,
    ];
    return firstOf(candidates, (path) => this.file(path) ?? this.file(joinPath(path, "index")));
  }

  private sourcesOf(folder: string, output: string): string[] {
    const config = joinPath(folder, "tsconfig.json");
    const { outDir, rootDir } = (this.project.has(config) && compilerOptions(config, this.project)[0]) || {};
    const stem = output.replace(SCRIPT_EXTENSION, "");
    const inPackage = joinPath(stem.slice(folder.length));
    const below = [
      ...(outDir !== undefined && isWithin(stem, outDir) ? [stem.slice(outDir.length)] : []),
      ...(OUTPUT_FOLDER.test(inPackage) ? [inPackage.replace(OUTPUT_FOLDER, "")] : []),
    ];
    return below.flatMap((rest) => [joinPath(rootDir ?? joinPath(folder, "src"), rest), joinPath(folder, rest)]);
  }
}

export const modules: ModuleSystem = {
  exact: true,
  resolve(module, from, project) {
    // Bundlers allow a query after the path: `./worker.ts?worker`.
    const file = new Resolver(from.file, project).resolve(module.replace(/\?.*/, ""));
    return file === undefined ? [] : [{ file }];
  },
};
