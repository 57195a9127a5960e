import { filesIn, readFile } from "../support/folders.ts";

const K1 = 1.2;
const B = 0.75;
const SOURCES = [".py", ".js", ".c", ".h", ".cpp"];

/** Lower-case words, with identifiers split at underscores and capitals, which is the kinder choice for a baseline. */
function wordsOf(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((word) => word.toLowerCase());
}

/** Plain BM25 over each source file's path and text. It shares no code with the product. */
export function bm25Answers(root: string, queries: readonly string[]): string[][] {
  const asked = new Set(queries.flatMap(wordsOf));
  const files = filesIn(root, SOURCES).map((path) => {
    const words = wordsOf(`${path} ${readFile(root, path)}`);
    const counts = new Map<string, number>();
    for (const word of words) if (asked.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
    return { path, counts, length: words.length };
  });
  const meanLength = files.reduce((sum, { length }) => sum + length, 0) / files.length;
  const rarities = new Map(
    [...asked].map((word) => {
      const holders = files.filter(({ counts }) => counts.has(word)).length;
      return [word, Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5))];
    }),
  );
  return queries.map(wordsOf).map((words) =>
    files
      .map(({ path, counts, length }) => {
        const damping = K1 * (1 - B + (B * length) / meanLength);
        const gain = (word: string, count = counts.get(word) ?? 0): number =>
          ((rarities.get(word) ?? 0) * count) / (count + damping);
        return { path, score: words.reduce((sum, word) => sum + gain(word), 0) };
      })
      .sort((a, b) => b.score - a.score)
      .map(({ path }) => path),
  );
}
