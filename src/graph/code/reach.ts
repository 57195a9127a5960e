import { type CodeLocator, fileId, parseCodeLocator } from "../../model/locator.ts";
import { remembered } from "../../model/memo.ts";
import { findSymbol, idOf, symbolsAt } from "./code-base.ts";
import { edgesFrom, edgesFromFile, edgesIn } from "./edges.ts";
import { FileMentions, type Text, withWords } from "./file-mentions.ts";
import type { Resolver } from "./resolver.ts";

/** What code leads to, through all that it calls, uses and imports. */
export class Reach {
  private readonly fileSteps = new Map<string, string[]>();
  private readonly symbolSteps = new Map<string, string[]>();
  private readonly texts = new Map<string, Text>();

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

  /** Gives, for a file, lists of the `others` that its text mentions. */
  mentions(others: Iterable<string>): (path: string) => string[][] {
    const { code } = this.resolver;
    const mentions = new FileMentions(others, code);
    const found = new Map<string, string[][]>();
    const textOf = (path: string) =>
      remembered(this.texts, path, () => withWords(code.project.read(path)?.normalize("NFC") ?? ""));
    return (path) => remembered(found, path, () => mentions.in(textOf(path)));
  }

  private stepsFrom(id: string): string[] {
    const { resolver } = this;
    const place = parseCodeLocator(id) as CodeLocator;
    const { path } = place;
    const inside = symbolsAt(resolver.code, place).map((symbol) => idOf({ path, symbol }));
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
