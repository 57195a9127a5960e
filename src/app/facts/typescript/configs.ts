import { posix } from "node:path";
import type ts from "typescript-api";
import type { Compiler } from "../../../facts/typescript/opened.ts";
import { TrueupError } from "../../../model/errors.ts";
import { overflowIn } from "../../../model/lenient-json.ts";
import { MAX_MB, MAX_NESTING, tooLarge } from "../../../model/limits.ts";
import { remembered } from "../../../model/memo.ts";
import type { WatchedDisk } from "../../../system/watched-disk.ts";
import { ancestorsOf, isBelow } from "./source-paths.ts";

export interface ProjectConfig {
  /** Undefined for the defaults. */
  path?: string;
  options: ts.CompilerOptions;
  /** The folders and files that `include` and `files` start from. */
  covers: string[];
  references: string[];
}

const NO_CONFIG: ProjectConfig = { options: {}, covers: [], references: [] };

/** Finds the tsconfig or jsconfig that governs each file. */
export class Configs {
  private readonly parsed = new Map<string, ProjectConfig>();
  private readonly nearby = new Map<string, ProjectConfig[]>();

  constructor(
    private readonly ts: Compiler,
    private readonly disk: WatchedDisk,
    private readonly root: string,
    private readonly isInReach: (folder: string) => boolean,
  ) {}

  /** The nearest config that covers the file, or else the nearest: tests that it leaves out still use its `paths`. */
  governing(file: string): ProjectConfig {
    const candidates = this.around(file);
    const covering = candidates.find(({ covers }) => covers.some((path) => path === file || isBelow(file, path)));
    return covering ?? candidates[0] ?? NO_CONFIG;
  }

  /** Each config above the file, nearest first, followed by the projects that it refers to. */
  around(file: string): ProjectConfig[] {
    return remembered(this.nearby, posix.dirname(file), () => {
      const found = new Set<ProjectConfig>();
      const add = (path: string): void => {
        if (!this.disk.isFile(path) || found.has(this.at(path))) return;
        found.add(this.at(path));
        this.at(path).references.forEach(add);
      };
      for (const folder of [...ancestorsOf(file)].filter(this.isInReach)) {
        add(posix.join(folder, "tsconfig.json"));
        add(posix.join(folder, "jsconfig.json"));
      }
      return [...found];
    });
  }

  /** Those that say how a package is built, such as tsconfig.build.json. */
  ofPackage(folder: string): ProjectConfig[] {
    const variants = this.disk.list(folder).files.filter((name) => /^tsconfig\..+\.json$/.test(name));
    const readable = variants.map((name) => posix.join(folder, name)).filter((path) => !this.json(path).error);
    return [...this.around(posix.join(folder, "package.json")), ...readable.map((path) => this.at(path))];
  }

  private json(path: string): { config?: unknown; error?: ts.Diagnostic } {
    return this.ts.parseConfigFileTextToJson(path, this.textOf(path) ?? "");
  }

  private textOf(path: string): string | undefined {
    const text = this.disk.read(path);
    if (overflowIn(text ?? "") === undefined) return text;
    throw new TrueupError({
      code: "invalid-tsconfig",
      message: `${posix.relative(this.root, path)} is nested more than ${MAX_NESTING} deep.`,
      hint: "Flatten it.",
    });
  }

  private at(path: string): ProjectConfig {
    return remembered(this.parsed, path, () => {
      if (this.disk.isTooLarge(path)) throw tooLarge(posix.relative(this.root, path), MAX_MB.otherFile);
      const { config, error } = this.json(path);
      if (error) throw this.unreadable(path, error);
      const folder = posix.dirname(path);
      const covers: string[] = [];
      const host: ts.ParseConfigHost = {
        useCaseSensitiveFileNames: true,
        fileExists: (file) => this.disk.isFile(file),
        readFile: (file) => this.textOf(file),
        // The files are found by following imports, so only where the patterns start is of interest.
        readDirectory: (_folder, _extensions, _excludes, includes) => {
          covers.push(...includes.map((pattern) => this.startOf(folder, pattern)));
          return [];
        },
      };
      // Other errors, such as an unknown option or a base config that is not installed, leave the rest usable.
      const { options, fileNames, projectReferences } = this.ts.parseJsonConfigFileContent(
        config,
        host,
        folder,
        undefined,
        path,
      );
      const references = (projectReferences ?? []).map((each) => this.ts.resolveProjectReferencePath(each));
      return { path, options, covers: [...covers, ...fileNames], references };
    });
  }

  private startOf(folder: string, pattern: string): string {
    const fixed = pattern.replace(/[^/]*[*?].*$/, "");
    return (/^(?:\/|\w:)/.test(fixed) ? fixed : posix.join(folder, fixed)).replace(/(?<=.)\/$/, "");
  }

  private unreadable(path: string, error: ts.Diagnostic): TrueupError {
    const line = (this.disk.read(path) ?? "").slice(0, error.start).split("\n").length;
    const cause = this.ts.flattenDiagnosticMessageText(error.messageText, " ");
    return new TrueupError({
      code: "invalid-tsconfig",
      message: `${posix.relative(this.root, path)}:${line}: ${cause}`,
      hint: "Correct that file. Imports cannot be followed without it.",
    });
  }
}
