import fs from "node:fs";
import { dirname, join } from "node:path";
import { diffFacts } from "../../facts/diff/diff.ts";
import { changedAt, diffSentences } from "../../facts/diff/sentences.ts";
import { digest } from "../../model/digest.ts";
import type { CodeLocator } from "../../model/locator.ts";
import { isWithin } from "../../model/paths.ts";
import { readLocalCache, writeLocalCache } from "../../store/local-cache.ts";
import { localPath, WORKSPACE } from "../../store/workspace/layout.ts";
import type { Session } from "../session.ts";
import { addDifferingInputs } from "./diff.ts";
import { isRead, withCopy } from "./earlier.ts";
import { DEFAULT_SAMPLING } from "./inputs.ts";
import { withFacts } from "./load.ts";
import { findSources, isBosatsu } from "./sources.ts";
import type { Target } from "./target.ts";

/** Past these, analysing the program twice would take longer than a gate should, or more memory than it has. */
const MAX_FILES = 3000;
const MAX_CODE_BYTES = 12 * 2 ** 20;
const MAX_SAMPLED = 10;
const KEPT_ANSWERS = 4;

/**
 * For each list of places, what differs between today's program and the same one with these files as they were
 * confirmed. Empty for a program that is too large.
 */
export async function describeChanges(
  { root, config, index, tree }: Session,
  confirmed: ReadonlyMap<string, string>,
  asked: readonly CodeLocator[][],
): Promise<string[][]> {
  const listed = index.paths().filter((path) => isRead(path) && !isWithin(path, WORKSPACE));
  if (listed.length > MAX_FILES) return [];
  const files = [...new Set([...listed, ...confirmed.keys()])].flatMap((path) => {
    const real = tree.realFile(path);
    return real === undefined ? [] : [{ path, real, size: fs.statSync(real).size }];
  });
  const isData = (path: string): boolean => /\.json$/i.test(path);
  if (files.reduce((sum, { path, size }) => sum + (isData(path) ? 0 : size), 0) > MAX_CODE_BYTES) return [];
  const kept = files.filter(({ size }) => size <= MAX_CODE_BYTES);

  const contents = kept.map(({ path, real }) => [path, index.file(path)?.digest || digest(fs.readFileSync(real))]);
  const key = digest(JSON.stringify([[...confirmed], asked, config.facts.state, contents]));
  const cache = localPath(root, "drift-facts.cache");
  const known = readLocalCache<[string, string[][]][]>(cache) ?? [];
  const answer = known.find(([each]) => each === key)?.[1];
  if (answer) return answer;

  const fill = (copy: string): string[] =>
    kept.map(({ path, real }) => {
      fs.mkdirSync(dirname(join(copy, path)), { recursive: true });
      fs.writeFileSync(join(copy, path), confirmed.get(path) ?? fs.readFileSync(real));
      return path;
    });
  const sentences = await withCopy(root, fill, (copy) => {
    const compare = async (paths: readonly string[]): Promise<string[][]> => {
      const targetIn = async (top: string): Promise<Target> => ({
        sources: await findSources(
          top,
          paths.map((path) => join(top, path)),
        ),
        state: config.facts.state,
        flows: [],
      });
      return described(await targetIn(copy), await targetIn(root), asked);
    };
    const named = [...confirmed.keys()];
    // TypeScript's callers are found through their imports. Bosatsu's must be named, and one of them may not parse.
    const callers = named.some(isBosatsu) ? kept.map(({ path }) => path).filter(isBosatsu) : [];
    return callers.length > 1 ? compare([...named, ...callers]).catch(() => compare(named)) : compare(named);
  });
  writeLocalCache(cache, [[key, sentences], ...known].slice(0, KEPT_ANSWERS));
  return sentences;
}

function described(earlier: Target, later: Target, asked: readonly CodeLocator[][]): Promise<string[][]> {
  return withFacts(earlier, (before) =>
    withFacts(later, async (after) => {
      const diff = diffFacts(before, after);
      const shown = new Set(asked.flatMap((places) => changedAt(places, diff, after.facts)));
      await addDifferingInputs([...shown].slice(0, MAX_SAMPLED), before, after, DEFAULT_SAMPLING);
      return asked.map((places) => diffSentences(places, diff, after.facts));
    }),
  );
}
