import { nearest } from "../../model/nearest.ts";
import { folderOf, isWithin, joinPath } from "../../model/paths.ts";
import { excerpt } from "../../model/wording.ts";
import type { FactBase } from "../fact-base.ts";
import type { PackageFacts, Subject } from "../site.ts";
import { agrees } from "../subject.ts";

const MOST_SUGGESTED = 3;
const PROGRAM = "The program";

/** Finds the packages that a claim names. */
export class Packages {
  /** `bases` are the folders, besides the root, that a path in a claim may start from. */
  constructor(
    readonly facts: FactBase,
    private readonly bases: readonly string[] = [],
  ) {}

  /** The package of this name, or in this file. */
  one(typed: string): string | undefined {
    if (this.facts.outline(typed)) return typed;
    for (const path of this.spellings(typed)) {
      const found = this.facts.packages.find(
        ({ name, file }) => name.normalize() === path || file.normalize() === path,
      );
      if (found) return found.name;
    }
    return undefined;
  }

  /** One package, or all of those below a folder or a Bosatsu prefix: `src`, `src/**`, `Shop/*`, `*`. */
  within(typed: string): string[] {
    const one = this.one(typed);
    if (one !== undefined) return [one];
    const prefix = this.prefixOf(typed);
    return prefix === undefined ? [] : this.facts.packages.filter(isUnder(prefix)).map(({ name }) => name);
  }

  /** The folder or Bosatsu prefix that a scope of several packages means. */
  prefixOf(typed: string): string | undefined {
    if (typed.trim() === "" || this.one(typed) !== undefined) return undefined;
    const spellings = this.spellings(typed.replace(/(?:^|[\\/])\*\*?(?:[\\/]\*)?$/, ""));
    return spellings.find((prefix) => this.facts.packages.some(isUnder(prefix)));
  }

  /** Whether a subject's target is the package or library that was typed, or lies in that folder. */
  aimsAt(typed: string | undefined): (subject: Subject) => boolean {
    if (typed === undefined) return () => true;
    const [name, prefix] = [this.one(typed) ?? typed, this.prefixOf(typed)];
    return ({ package: from, target }) => {
      if (target === undefined || prefix === undefined || target === name) return target === name;
      // A file that is not code, such as JSON, is named by its specifier.
      const file = target.startsWith(".") ? joinPath(folderOf(from), target) : target;
      return isUnder(prefix)(this.facts.outline(target) ?? { name: file, file });
    };
  }

  /** Whether a path that starts with `start` can be that package, or lie in that folder. */
  mayStartWith(typed: string, start: string): boolean {
    const prefix = this.prefixOf(typed);
    const names = [typed, ...this.within(typed)];
    return names.some((name) => name.startsWith(start)) || (prefix !== undefined && isWithin(start, prefix));
  }

  /** `likely` are named first. */
  unknown(typed: string, likely: readonly string[] = []): string {
    const names = this.facts.packages.map(({ name }) => name);
    return lacks(PROGRAM, "package", typed, names, likely);
  }

  private spellings(typed: string): string[] {
    const path = typed.normalize().replaceAll("\\", "/");
    return ["", ...this.bases].map((base) => joinPath(base.normalize(), path));
  }
}

/** Whether this is a sentence of `Packages.unknown`. */
export const isUnknownPackage = (summary: string): boolean => summary.startsWith(`${PROGRAM} has no package `);

export const isUnder =
  (prefix: string) =>
  ({ name, file }: { name: string; file: string }): boolean =>
    isWithin(name.normalize(), prefix) || isWithin(file.normalize(), prefix);

export function lacks(
  owner: string,
  noun: string,
  typed: string,
  options: readonly string[],
  likely: readonly string[] = [],
): string {
  const near = [...new Set([...likely, ...nearest(typed, options)])].slice(0, MOST_SUGGESTED);
  return `${owner} has no ${noun} ${JSON.stringify(excerpt(typed, 120))}.${near.length > 0 ? ` The nearest: ${near.join(", ")}.` : ""}`;
}

/** Why the subject is not in these packages, if it is not. */
export function missingFrom(packages: readonly PackageFacts[], subject: Subject): string | undefined {
  const { binding, callee, param, struct, field } = subject;
  // Top-level code and the parts of a destructured parameter have sites, but no outline.
  const isExamined = packages.some(({ sites }) =>
    sites.some((site) => agrees(site.subject, { binding, callee, param })),
  );
  if (binding !== undefined && !isExamined) {
    const all = packages.flatMap(({ bindings }) => bindings);
    const found = all.filter(({ name }) => name === binding);
    if (found.length === 0)
      return lacks(
        subject.package,
        "binding",
        binding,
        all.map(({ name }) => name),
      );
    const params = found.flatMap((each) => each.params);
    if (param !== undefined && callee === undefined && !params.includes(param))
      return lacks(binding, "parameter", param, params);
  }
  if (struct === undefined) return undefined;
  const all = packages.flatMap(({ structs }) => structs);
  const found = all.filter(({ name }) => name === struct);
  if (found.length === 0)
    return lacks(
      subject.package,
      "struct",
      struct,
      all.map(({ name }) => name),
    );
  const fields = found.flatMap((each) => each.fields);
  return field === undefined || fields.includes(field)
    ? undefined
    : lacks(struct, "field of its own named", field, fields);
}
