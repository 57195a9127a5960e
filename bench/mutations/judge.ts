import { readFile, writeFile } from "../support/folders.ts";
import { linkAll, linksIn, trueup } from "../support/trueup.ts";
import type { Mutation } from "./choose.ts";

export interface Verdict extends Mutation {
  state: string;
  fails: boolean;
  /** trueup found a syntax error in a file that had none. */
  breaksSyntax: boolean;
}

/** Links the mutated symbols, then tries the mutations in rounds of at most one a file. */
export async function judgeMutations(root: string, mutations: readonly Mutation[]): Promise<Verdict[]> {
  await linkAll(root, [...new Set(mutations.map(({ symbol }) => symbol))]);
  const brokenAlready = await filesWithSyntaxErrors(root);
  const verdicts: Verdict[] = [];
  for (let waiting = mutations; waiting.length > 0; ) {
    const round = [...new Map(waiting.map((mutation) => [mutation.path, mutation])).values()];
    waiting = waiting.filter((mutation) => !round.includes(mutation));
    const restorers = round.map((mutation) => apply(root, mutation));
    const states = new Map((await linksIn(root)).map(({ to, state }) => [to, state]));
    const broken = await filesWithSyntaxErrors(root);
    for (const mutation of round) {
      const state = states.get(mutation.symbol) ?? "missing";
      const breaksSyntax = broken.has(mutation.path) && !brokenAlready.has(mutation.path);
      verdicts.push({ ...mutation, state, fails: state === "changed" || state === "gone", breaksSyntax });
    }
    for (const restore of restorers) restore();
  }
  // Otherwise a link could have failed because of an earlier round.
  const stuck = (await linksIn(root)).find(({ state }) => state !== "clean");
  if (stuck) throw new Error(`${stuck.to} is ${stuck.state} although every mutation was undone.`);
  return verdicts;
}

/** Returns the function that undoes it. */
function apply(root: string, { path, line, before, after }: Mutation): () => void {
  const original = readFile(root, path);
  const lines = original
    .split("\n")
    .map((text, index) => (index === line - 1 ? text.replace(before, () => after) : text));
  writeFile(root, path, lines.join("\n"));
  return () => writeFile(root, path, original);
}

async function filesWithSyntaxErrors(root: string): Promise<Set<string>> {
  const { syntaxErrors } = await trueup<{ syntaxErrors: { path: string }[] }>(root, "status");
  return new Set(syntaxErrors.map(({ path }) => path));
}
