// The built CLI, driven as a user drives it. TRUEUP_CLI names another build.
import fs from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { REPOSITORY } from "./folders.ts";
import { type Command, run, toolCommand } from "./process.ts";

const CLI = resolve(process.env.TRUEUP_CLI ?? join(REPOSITORY, "dist/cli/trueup.js"));
if (!fs.existsSync(CLI)) throw new Error(`${CLI} does not exist. Build it with: npm run build`);

const LINKS_PER_INTENT = 250;

export interface ListedSymbol {
  id: string;
  kind: string;
  line: number;
}

export interface JudgedLink {
  from: string;
  to: string;
  state: "clean" | "renamed" | "indirect" | "changed" | "reworded" | "gone";
}

export function trueupCommand(root: string, ...args: string[]): Command {
  return toolCommand(root, [process.execPath, CLI, ...args]);
}

/** The same build as a library, for set-up that would take a thousand processes. Verdicts come from the CLI. */
export function builtLibrary(): Promise<typeof import("../../src/index.ts")> {
  return import(new URL("../lib/index.js", pathToFileURL(fs.realpathSync(CLI))).href);
}

/** A command's JSON answer. Exit code 1 is a verdict; any other failure throws. */
export async function trueup<Answer = unknown>(root: string, ...args: string[]): Promise<Answer> {
  return JSON.parse((await run(trueupCommand(root, "--json", ...args), [0, 1])).stdout);
}

export async function symbolsIn(root: string): Promise<ListedSymbol[]> {
  return (await trueup<{ symbols: ListedSymbol[] }>(root, "symbols")).symbols;
}

export async function linksIn(root: string): Promise<JudgedLink[]> {
  const { links, problems } = await trueup<{ links: JudgedLink[]; problems: unknown[] }>(root, "drift", "--all");
  if (problems.length > 0) throw new Error(`The workspace has problems: ${JSON.stringify(problems)}`);
  return links;
}

/** Links the symbols, spread over new intents, and throws unless each link is then clean. */
export async function linkAll(root: string, ids: readonly string[], perIntent = LINKS_PER_INTENT): Promise<void> {
  for (let start = 0; start < ids.length; start += perIntent) {
    const slug = `part-${start / perIntent + 1}`;
    await trueup(root, "intent", slug, "-s", `The code of ${slug} keeps its meaning.`);
    await trueup(root, "link", `int:${slug}`, ...ids.slice(start, start + perIntent));
  }
  const clean = new Set((await linksIn(root)).filter(({ state }) => state === "clean").map(({ to }) => to));
  const others = ids.filter((id) => !clean.has(id));
  if (others.length > 0) throw new Error(`Not clean straight after linking: ${others.slice(0, 10).join(", ")}`);
}

/** The path in a `sym:` or `file:` locator. */
export function pathOf(locator: string): string {
  return locator.replace(/^\w+:|#.*$/g, "");
}
