import * as z from "zod/mini";
import { fileId, symbolId } from "../../model/locator.ts";
import { compareText } from "../../model/order.ts";
import { baseNameOf } from "../../model/paths.ts";
import { type Environment, operation } from "../operation.ts";
import { withSession } from "../session.ts";

export interface Match {
  id: string;
  kind: string;
  name: string;
  /** A symbol's path, or what a belief says. */
  detail: string;
}

interface Entry {
  match: Match;
  /** In lower case. */
  name: string;
  text: string;
  /** Among equal matches, the lower comes first. */
  rank: number;
}

const MAX_MATCHES = 30;
/** Each key press is a search, and bringing a large index up to date takes longer than one. */
const FRESH_MS = 10_000;
const TEST_PATH = /(?:^|\/)(?:tests?|__tests__)\/|[._]test\.|(?:^|\/)test_/;

let catalogue: { entries: Entry[]; madeAt: number; cwd: string } | undefined;

function entryOf(match: Match, rank: number): Entry {
  return { match, rank, name: match.name.toLowerCase(), text: `${match.id} ${match.detail}`.toLowerCase() };
}

async function entriesIn(environment: Environment): Promise<Entry[]> {
  if (catalogue?.cwd === environment.cwd && Date.now() - catalogue.madeAt < FRESH_MS) return catalogue.entries;
  const entries = await withSession(environment, async ({ beliefs, index }) => [
    ...beliefs.all.map(({ id, kind, statement }) =>
      entryOf({ id, kind, name: id.slice(id.indexOf(":") + 1), detail: statement }, kind === "intent" ? 0 : 1),
    ),
    ...index
      .allSymbols()
      .map(({ path, name, kind }) =>
        entryOf({ id: symbolId(path, name), kind, name, detail: path }, TEST_PATH.test(path) ? 4 : 2),
      ),
    ...index
      .files()
      .map(({ path }) => entryOf({ id: fileId(path), kind: "file", name: baseNameOf(path), detail: path }, 3)),
  ]);
  catalogue = { entries, madeAt: Date.now(), cwd: environment.cwd };
  return entries;
}

function distance({ name }: Entry, words: readonly string[]): number {
  const closeness = (word: string): number =>
    [name === word, name.endsWith(`.${word}`), name.startsWith(word), name.includes(word), true].indexOf(true);
  return words.reduce((sum, word) => sum + closeness(word), 0);
}

/** The beliefs, symbols and files that hold every word. */
export const search = operation({
  input: z.strictObject({ text: z.string().check(z.maxLength(500)) }),
  readOnly: true,
  async run({ text }, environment): Promise<{ matches: Match[]; total: number }> {
    const words = text.normalize("NFC").toLowerCase().split(/\s+/).filter(Boolean);
    const found = (await entriesIn(environment))
      .filter((entry) => words.every((word) => entry.text.includes(word)))
      .map((entry) => ({ ...entry, distance: distance(entry, words) }))
      .sort(
        (a, b) =>
          a.distance - b.distance || a.rank - b.rank || a.name.length - b.name.length || compareText(a.text, b.text),
      );
    return { matches: found.slice(0, MAX_MATCHES).map(({ match }) => match), total: found.length };
  },
});
