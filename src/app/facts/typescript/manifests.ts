import { posix } from "node:path";
import { ENTRY_POINT } from "../../../facts/typescript/opened.ts";
import { strictJson } from "../../../model/lenient-json.ts";
import { remembered } from "../../../model/memo.ts";
import { escapedForRegExp } from "../../../model/text.ts";
import type { WatchedDisk } from "../../../system/watched-disk.ts";
import type { Configs } from "./configs.ts";
import { ancestorsOf, BUILD_FOLDER, isBelow, isCode, MODULE_EXTENSION, SOURCE_EXTENSIONS } from "./source-paths.ts";

export interface Manifest {
  folder: string;
  /** Undefined if it is not a JSON object. */
  json?: Record<string, unknown>;
}

const ENTRY_KEYS = ["main", "module", "browser", "types", "typings", "source", "react-native", "svelte", "bin"];
const SOURCE_FOLDERS = ["src", "source", "lib", ""];

/** The project's package.json files, and the sources that their entry points are built from. */
export class Manifests {
  private readonly byFolder = new Map<string, Manifest | undefined>();

  constructor(
    private readonly disk: WatchedDisk,
    private readonly configs: Configs,
    private readonly isInReach: (folder: string) => boolean,
  ) {}

  at(folder: string): Manifest | undefined {
    return remembered(this.byFolder, folder, () => {
      const path = posix.join(folder, "package.json");
      // One that cannot be read is not one with no entry points.
      return this.disk.isFile(path) ? { folder, json: objectIn(this.disk.read(path) ?? "") } : undefined;
    });
  }

  /** Every package that holds the file, nearest first: a nested package.json may say no more than `type`. */
  above(file: string): Manifest[] {
    return [...ancestorsOf(file)].filter(this.isInReach).flatMap((folder) => this.at(folder) ?? []);
  }

  /** The source of a module that may be named by its built form, which need not exist. */
  sourceOf(built: string): string | undefined {
    const stems = this.above(built).flatMap((manifest) => this.stemsOf(manifest, built));
    return stems
      .flatMap((stem) => [stem, `${stem}/index`])
      .flatMap((stem) => SOURCE_EXTENSIONS.map((extension) => stem + extension))
      .find((path) => this.disk.isFile(path));
  }

  /** The sources of what `import "name/subpath"` gives. */
  imported(manifest: Manifest, subpath: string): string | undefined {
    const { folder, json = {} } = manifest;
    const plain = subpath === "." ? [...entryFields(json, ENTRY_KEYS.slice(0, -1)), "index.js"] : [subpath];
    const targets = json.exports ? exportTargets(json.exports, subpath) : plain;
    return targets.map((target) => this.sourceOf(posix.join(folder, target))).find(Boolean);
  }

  /** Which of `files` the package offers to its users, and why. */
  entryPoints(manifest: Manifest, files: readonly string[]): Map<string, string> {
    const { folder, json } = manifest;
    const own = files.filter((file) => isBelow(file, folder));
    const everything = (why: string): Map<string, string> =>
      new Map(own.filter((file) => this.mayBuild(manifest, file)).map((file) => [file, why]));
    if (!json) return everything("its package.json cannot be read");
    const published = typeof json.publishConfig === "object" ? (json.publishConfig as typeof json) : undefined;
    const declared = [json, published ?? {}].flatMap((each) => entryFields(each, [...ENTRY_KEYS, "exports"]));
    const entries = new Map<string, string>();
    let lost: string | undefined;
    for (const target of new Set(declared.length > 0 ? declared : ["index.js"])) {
      const path = posix.join(folder, target.replace(/\/$/, "/*"));
      const patterns = (declared.length > 0 ? this.stemsOf(manifest, path) : [`${folder}/index`]).map(stemPattern);
      const matches = own.filter((file) => patterns.some((each) => each.test(file.replace(MODULE_EXTENSION, ""))));
      for (const file of matches) entries.set(file, ENTRY_POINT);
      // What a built file holds is unknown, unless its source is found.
      const mayBeCode = isCode(path) || posix.extname(path) === "";
      const isFound = matches.length > 0 || this.sourceOf(path) !== undefined || this.isScript(path);
      if (declared.length > 0 && mayBeCode && !isFound) lost ??= target;
    }
    if (lost === undefined) return entries;
    return new Map([...everything(`the source of its package's entry point ${lost} was not found`), ...entries]);
  }

  /** Whether the compiler wrote this JavaScript from a source that we have. */
  isBuilt(file: string): boolean {
    if (!/\.[cm]?js$/.test(file)) return false;
    const stem = file.replace(MODULE_EXTENSION, "");
    const isBesideSource = file.endsWith(".js") && [".ts", ".tsx"].some((each) => this.disk.isFile(stem + each));
    return isBesideSource || (this.hasDeclarations(stem) && /\.[cm]?tsx?$/.test(this.sourceOf(file) ?? ""));
  }

  /** A package inside another is not among its sources, unless it is only a marker in their folder. */
  private mayBuild(manifest: Manifest, file: string): boolean {
    const inner = this.above(file).filter(({ folder }) => isBelow(folder, manifest.folder));
    const isMarker = ({ folder, json }: Manifest): boolean =>
      json?.name === undefined && SOURCE_FOLDERS.includes(posix.relative(manifest.folder, folder).split("/")[0] ?? "");
    return inner.every(isMarker);
  }

  private hasDeclarations(stem: string): boolean {
    return [".d.ts", ".d.mts", ".d.cts"].some((extension) => this.disk.isFile(stem + extension));
  }

  private isScript(path: string): boolean {
    return posix.extname(path) === "" && this.disk.isFile(path);
  }

  /** Where the source of a built file may lie, without its extension, the likeliest first. */
  private stemsOf({ folder }: Manifest, built: string): string[] {
    const stem = built.replace(MODULE_EXTENSION, "");
    const stems: string[] = [];
    for (const { path = "", options } of this.configs.ofPackage(folder)) {
      const roots = options.rootDir
        ? [options.rootDir]
        : SOURCE_FOLDERS.map((each) => `${posix.dirname(path)}/${each}`);
      for (const output of [options.outDir, options.declarationDir])
        if (output && isBelow(stem, output))
          stems.push(...roots.map((root) => posix.join(root, stem.slice(output.length))));
    }
    const segments = posix.relative(folder, stem).split("/");
    let isBuilt = stems.length > 0;
    while (segments.length > 1 && BUILD_FOLDER.test(segments[0] ?? "")) {
      isBuilt ||= !this.disk.isFile(built) || segments[0] !== "lib";
      segments.shift();
      const rest = segments.join("/");
      for (const name of new Set([rest, rest.replace(/(?:\.(?:esm?|cjs|umd|min|modern|module))+$/, "")]))
        stems.push(...SOURCE_FOLDERS.map((each) => posix.join(folder, each, name)));
    }
    const inSources = posix.join(folder, "src", posix.relative(folder, stem));
    // What lies in a build folder may be a bundle of anything, so it is never its own source.
    if (isBuilt && /\/(?:dist|build|out)\//.test(stem.slice(folder.length))) return stems;
    return this.hasDeclarations(stem) ? [...stems, inSources, stem] : [...stems, stem, inSources];
  }
}

function objectIn(text: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(strictJson(text));
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function entryFields(json: Record<string, unknown>, keys: readonly string[]): string[] {
  return keys.flatMap((key) => textsIn(json[key]));
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The targets of `subpath` under every condition. */
function exportTargets(exports: unknown, subpath: string): string[] {
  const entries = Object.entries(typeof exports === "object" ? (exports ?? {}) : {});
  if (!entries.some(([key]) => key.startsWith("."))) return subpath === "." ? textsIn(exports) : [];
  const exact = entries.find(([key]) => key === subpath);
  if (exact) return textsIn(exact[1]);
  return entries.flatMap(([key, value]) => {
    const [before = "", after] = key.split("*");
    if (after === undefined || !subpath.startsWith(before) || !subpath.endsWith(after)) return [];
    const middle = subpath.slice(before.length, subpath.length - after.length);
    return textsIn(value).map((target) => target.replaceAll("*", middle));
  });
}

function stemPattern(stem: string): RegExp {
  return new RegExp(`^${stem.split("*").map(escapedForRegExp).join(".*")}(?:/index)?$`);
}
