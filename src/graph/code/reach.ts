import { languageOf } from "../../languages/registry.ts";
import { type CodeLocator, fileId, parseCodeLocator } from "../../model/locator.ts";
import { remembered } from "../../model/order.ts";
import { baseNameOf, folderOf } from "../../model/paths.ts";
import { escapedForRegExp } from "../../model/text.ts";
import { modulePathOf } from "../retrieval/roles.ts";
import { findSymbol, idOf } from "./code-base.ts";
import { edgesFrom, edgesFromFile, edgesIn } from "./edges.ts";
import type { Resolver } from "./resolver.ts";

/** What code leads to, through all that it calls, uses and imports. */
export class Reach {
  private readonly fileSteps = new Map<string, string[]>();
  private readonly symbolSteps = new Map<string, string[]>();
  private readonly texts = new Map<string, string>();

  constructor(private readonly resolver: Resolver) {}

  /** These files, and every file that one of them leads to. The search does not enter a file that `isBeyond`. */
  files(paths: Iterable<string>, isBeyond: (path: string) => boolean = () => false): Set<string> {
    const step = (path: string): string[] =>
      remembered(this.fileSteps, path, () => [
        ...new Set(edgesIn(this.resolver, path).map(({ to }) => (parseCodeLocator(to) as CodeLocator).path)),
      ]);
    return closure(paths, (path) => step(path).filter((next) => !isBeyond(next)));
  }

  /** The locators of the code that these can run. A file stands for all its symbols, and a type for its members. */
  code(ids: Iterable<string>): Set<string> {
    return closure(ids, (id) => remembered(this.symbolSteps, id, () => this.stepsFrom(id)));
  }

  /**
   * Whether a file's text may lead to `other` in a way that no edge shows: it reads a prompt or data by name or from a
   * folder, or it imports a file that is deleted or not indexed.
   */
  mayRead(path: string, other: string): boolean {
    const { code } = this.resolver;
    const text = remembered(this.texts, path, () => code.project.read(path)?.normalize("NFC") ?? "");
    if (mentions(text, baseNameOf(other))) return true;
    const stem = baseNameOf(modulePathOf(other));
    if (languageOf(other)) return !code.facts(other) && mentions(text, stem);
    const folder = baseNameOf(folderOf(other));
    return new RegExp(
      `["'\`/]${escapedForRegExp(stem)}["'\`]|["'\`/]${escapedForRegExp(folder || "\0")}/?(?:["'\`{*%]|\\$\\{)`,
    ).test(text);
  }

  private stepsFrom(id: string): string[] {
    const { resolver } = this;
    const place = parseCodeLocator(id) as CodeLocator;
    const { path } = place;
    const inside = (resolver.code.facts(path)?.symbols ?? [])
      .filter(({ name }) => place.kind === "file" || name.startsWith(`${place.name}.`))
      .map((symbol) => idOf({ path, symbol }));
    const ref = place.kind === "sym" ? findSymbol(resolver.code, path, place.name) : undefined;
    const edges = ref ? edgesFrom(resolver, ref) : id === fileId(path) ? edgesFromFile(resolver, path) : [];
    return [...inside, ...edges.map(({ to }) => to)];
  }
}

function closure(start: Iterable<string>, step: (from: string) => readonly string[]): Set<string> {
  const found = new Set(start);
  // A set's iterator visits what is added on the way.
  for (const each of found) for (const next of step(each)) found.add(next);
  return found;
}

function mentions(text: string, name: string): boolean {
  return text.includes(name) && new RegExp(`(?<![\\w-])${escapedForRegExp(name)}(?![\\w-])`).test(text);
}
