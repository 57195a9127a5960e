import { createRequire } from "node:module";

/** A command line in which each word stays one word, whatever it holds. */
export function shell(...words: string[]): string {
  return words.map((word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** The trueup that runs this skill, which need not be on PATH. Node's main script is a file of that package. */
function ownTrueup(): string {
  const runner = createRequire(import.meta.url).main?.filename ?? import.meta.url;
  return createRequire(runner)
    .resolve("trueup/package.json")
    .replace(/package\.json$/, "dist/cli/trueup.js");
}

export const TRUEUP = shell("node", ownTrueup());
