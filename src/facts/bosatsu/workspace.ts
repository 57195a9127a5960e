import { compareText } from "../../model/order.ts";
import { IO_SOURCE } from "./builtin/io.ts";
import { PREDEF, TRUEUP_IO } from "./builtin/names.ts";
import { FORMER_NAMES, PREDEF_SOURCE } from "./builtin/predef.ts";
import type { Failure, Global, Position, Workspace } from "./core.ts";
import { Fault } from "./fault.ts";
import { locatorFor } from "./positions.ts";
import { resolvePackage } from "./resolve/package.ts";
import type { Resolved } from "./resolve/scope.ts";
import { packageNameIn, parseFile } from "./syntax/file.ts";
import type * as syntax from "./syntax/tree.ts";

export interface SourceFile {
  file: string;
  /** With LF line ends and no byte order mark. */
  text: string;
}

/** Looks for the file of a package that `importer`, a file, imports and that was not given. */
export type FindNearby = (name: string, importer: string) => SourceFile | undefined;

interface Unit {
  file: string;
  origin: Failure["origin"];
  name: string | undefined;
  locate: (offset: number) => Position;
  /** Absent once it has failed. */
  tree?: syntax.File;
}

/** Parses and resolves the files. One that fails takes with it only the packages that import it. */
export function resolveWorkspace(files: SourceFile[], findNearby: FindNearby = () => undefined): Workspace {
  return new Loader().load(files, findNearby);
}

class Loader {
  private readonly packages = new Map<string, Resolved>();
  private readonly units = new Map<string, Unit>();
  private readonly failures: Failure[] = [];
  private readonly unseen = new Map<string, Global>();
  private readonly predef = this.builtin(PREDEF, PREDEF_SOURCE, undefined);

  load(files: SourceFile[], findNearby: FindNearby): Workspace {
    const { values } = this.predef.exported;
    for (const [former, now] of FORMER_NAMES) values.set(former, values.get(now) as Global);
    this.builtin(TRUEUP_IO, IO_SOURCE, this.predef);
    for (const source of files) this.parse(source, "given");
    // A map's iterator also visits what is added on the way, so imports of nearby packages are followed too.
    for (const unit of this.units.values()) {
      for (const { package: name } of unit.tree?.imports ?? []) {
        if (this.units.has(name.text) || this.packages.has(name.text)) continue;
        const source = findNearby(name.text, unit.file);
        if (source) this.parse(source, "nearby");
      }
    }
    this.resolveInOrder();
    return {
      packages: [...this.packages.values()].map((resolved) => resolved.package),
      failures: this.failures,
      predef: this.predef.package,
    };
  }

  private builtin(name: string, text: string, predef: Resolved | undefined): Resolved {
    const { packages, unseen } = this;
    const around = {
      file: `<${name}>`,
      origin: "builtin" as const,
      locate: locatorFor(text),
      predef,
      packages,
      unseen,
    };
    const resolved = resolvePackage(parseFile(text, around.file), around);
    packages.set(name, resolved);
    return resolved;
  }

  private parse({ file, text }: SourceFile, origin: Unit["origin"]): void {
    const unit: Unit = { file, origin, name: packageNameIn(text, file), locate: locatorFor(text) };
    const rival =
      unit.name === undefined ? undefined : (this.units.get(unit.name) ?? this.packages.get(unit.name)?.package);
    if (unit.name !== undefined && !rival) this.units.set(unit.name, unit);
    this.guarded(unit, () => {
      const tree = parseFile(text, file);
      if (rival) {
        const where = rival.origin === "builtin" ? "built in" : `also declared in ${rival.file}`;
        throw new Fault(
          "bosatsu-name",
          tree.package.at,
          `${unit.name} is ${where}.`,
          "Rename it, or leave this file out.",
        );
      }
      unit.tree = tree;
    });
  }

  private guarded(unit: Unit, step: () => void): void {
    try {
      step();
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      const { code, message, hint } = fault;
      const at = unit.locate(fault.offset);
      this.failures.push({ file: unit.file, package: unit.name, origin: unit.origin, at, code, message, hint });
      unit.tree = undefined;
    }
  }

  /** Depth first, with a stack of its own, since a chain of imports can be long. */
  private resolveInOrder(): void {
    const isPending = (unit: Unit | undefined): unit is Unit & { tree: syntax.File } =>
      unit?.tree !== undefined && !this.packages.has(unit.tree.package.text);
    for (const root of [...this.units.values()].sort((a, b) => compareText(a.file, b.file))) {
      const path = [root];
      for (let unit = path.at(-1); unit; unit = path.at(-1)) {
        const next = unit.tree?.imports
          .map((line) => this.units.get(line.package.text))
          .find((other) => isPending(other) && !path.includes(other));
        if (next) path.push(next);
        else {
          const last = unit;
          if (isPending(last)) this.guarded(last, () => this.resolve(last, path));
          path.pop();
        }
      }
    }
  }

  private resolve({ tree, file, origin, locate }: Unit & { tree: syntax.File }, path: Unit[]): void {
    const { packages, predef, unseen } = this;
    for (const { package: name } of tree.imports) {
      const other = this.units.get(name.text);
      if (packages.has(name.text)) continue;
      if (!other) {
        this.refuseIfMisnamed(name);
        continue;
      }
      if (!path.includes(other)) {
        throw new Fault("bosatsu-import", name.at, `${name.text} has an error.`, `Correct ${other.file} first.`);
      }
      const cycle = [...path.slice(path.indexOf(other)), other].map((unit) => unit.name).join(" → ");
      throw new Fault(
        "bosatsu-import",
        name.at,
        `Imports form a cycle: ${cycle}.`,
        "Move what they share to a new package.",
      );
    }
    packages.set(tree.package.text, resolvePackage(tree, { file, origin, locate, predef, packages, unseen }));
  }

  /** Were the import left unseen, the file that it means would seem to have no users. */
  private refuseIfMisnamed({ at, text }: syntax.Name): void {
    const lastPart = (name: string) => name.slice(name.lastIndexOf("/") + 1);
    for (const [name, { file, tree }] of this.units) {
      if (!tree?.package.isImplied || lastPart(name) !== lastPart(text)) continue;
      const message = `${text} was not found, and ${file}, which has no \`package\` line, is ${name} by its path.`;
      throw new Fault("bosatsu-import", at, message, `Start ${file} with its \`package\` line.`);
    }
  }
}
