import { readFile } from "../support/folders.ts";
import type { Random } from "../support/random.ts";
import { builtLibrary, pathOf, symbolsIn } from "../support/trueup.ts";
import { type Edit, editOf } from "./edits.ts";
import { type Dialect, TOKEN_KINDS, tokensOf } from "./lexer.ts";

export interface Mutation {
  symbol: string;
  kind: Edit["kind"];
  path: string;
  line: number;
  before: string;
  after: string;
}

/** Distinct mutations, each in another symbol until every symbol has had one. */
export async function chooseMutations(
  root: string,
  dialect: Dialect,
  count: number,
  random: Random,
): Promise<Mutation[]> {
  const possible = new Map<string, Mutation[]>();
  const chosen = new Map<string, Mutation>();
  const keyOf = ({ path, line, after }: Mutation): string => `${path}:${line} ${after}`;
  const symbols = random.shuffled((await symbolsIn(root)).map(({ id }) => id));
  for (let found = -1; found < chosen.size; ) {
    found = chosen.size;
    for (const id of symbols) {
      if (chosen.size === count) return [...chosen.values()];
      const all = possible.get(id) ?? (await mutationsIn(root, id, dialect, random));
      possible.set(id, all);
      const unused = all.filter((mutation) => !chosen.has(keyOf(mutation)));
      // The kind is drawn first, or nearly every mutation would be of a name.
      const kind = random.shuffled(TOKEN_KINDS).find((each) => unused.some((mutation) => mutation.kind === each));
      if (!kind) continue;
      const mutation = random.pick(unused.filter((each) => each.kind === kind));
      chosen.set(keyOf(mutation), mutation);
    }
  }
  return [...chosen.values()];
}

/** trueup says only which lines a symbol has. */
async function mutationsIn(root: string, symbol: string, dialect: Dialect, random: Random): Promise<Mutation[]> {
  const path = pathOf(symbol);
  const shown = await (await builtLibrary()).show({ locator: symbol, source: true }, { cwd: root });
  if (shown.view !== "symbol" || shown.source === undefined) throw new Error(`${symbol} has no source.`);
  const source = shown.source.replaceAll("\r\n", "\n");
  const lines = source.replace(/\n$/, "").split("\n");
  const numbers = lineNumbers(lines, readFile(root, path).split(/\r?\n/), shown.endLine);
  const ownNames = symbol.slice(symbol.indexOf("#")).split(/\W+/);
  return tokensOf(source, dialect).flatMap((token) => {
    const edit = editOf(token, ownNames, random);
    if (!edit) return [];
    const above = source.slice(0, edit.offset).split("\n");
    const [before, line] = [lines[above.length - 1], numbers[above.length - 1]];
    if (before === undefined || !line) throw new Error(`The source shown for ${symbol} is not in its file.`);
    const column = above.at(-1)?.length ?? 0;
    const after = before.slice(0, column) + edit.replacement + before.slice(column + edit.text.length);
    return [{ symbol, kind: edit.kind, path, line, before, after }];
  });
}

/** Where the shown lines are in the file. Overloads may lie apart, so there can be gaps. */
function lineNumbers(shown: readonly string[], file: readonly string[], endLine: number): number[] {
  let line = endLine + 1;
  return shown
    .toReversed()
    .map((text) => {
      line = file.lastIndexOf(text, line - 2) + 1;
      return line;
    })
    .reverse();
}
