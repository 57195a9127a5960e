import type { SymbolRef } from "../../graph/code/code-base.ts";
import type { Anchor } from "../../graph/drift/anchor.ts";
import { excerptOf } from "../../graph/drift/history.ts";
import { symbolAt } from "../../graph/import/yigraf/locators.ts";
import { fileAt, git } from "../../system/git.ts";
import type { Session } from "../session.ts";
import { isAnchor, type YigrafCode } from "./yigraf-code.ts";

const MAX_VERSIONS = 200;

/** The symbol as yigraf anchored it, if git has that version. With it, `drift` can show what changed. */
export async function pastAnchor(
  { tree }: Session,
  code: YigrafCode,
  link: { path: string; name: string; hash: string },
): Promise<(Omit<Anchor, "text"> & { name: string }) | undefined> {
  for (const { text } of tree.committedVersions(link.path)) {
    const symbols = await code.symbolsIn(link.path, text);
    if (!symbols) return undefined;
    const then = symbols.find(({ name, hash }) => name === link.name && isAnchor(hash, link.hash));
    const facts = then && (await tree.parse(link.path, text))?.facts;
    const symbol = facts && symbolAt(facts.symbols, then.name, then.line);
    if (!symbol) continue;
    const { name, hash, shape, exposure } = symbol;
    return { name, hash, shape, exposure, uses: {}, errors: facts.errorLines.length || undefined };
  }
  return undefined;
}

/**
 * Whether git shows that a symbol is as it was when it was linked. The commit that brought the anchor proves nothing,
 * since the code may have been edited between linking and committing. So the symbol must be older than that commit,
 * and must never have been committed with any other text.
 */
export async function hasNeverChanged(
  { root, tree }: Session,
  folder: string,
  anchor: string,
  ref: SymbolRef,
): Promise<boolean> {
  const { path, symbol } = ref;
  const commits = (...args: string[]): string[] =>
    git(root, [
      "--literal-pathspecs",
      "log",
      "--format=%H",
      "--full-history",
      "--no-follow",
      "--no-textconv",
      ...args,
    ])?.match(/\w+/g) ?? [];
  const textAt = async (revision: string): Promise<string | undefined> => {
    const text = fileAt(root, revision, path);
    const then = text && (await tree.parse(path, text))?.facts.symbols.find(({ name }) => name === symbol.name);
    return then ? excerptOf(path, text, then).text : undefined;
  };
  if (!/^[0-9a-f]{64}$/.test(anchor) || git(root, ["rev-parse", "--is-shallow-repository"])?.trim() !== "false")
    return false;
  const today = excerptOf(path, tree.read(path) ?? "", symbol).text;
  const linkedBy = commits(`-S${anchor}`, "--", `${folder}/plans`, `${folder}/memory`).at(-1);
  const versions = commits("--", path);
  if (linkedBy === undefined || versions.length > MAX_VERSIONS || (await textAt(`${linkedBy}^`)) !== today)
    return false;
  for (const revision of versions) if (((await textAt(revision)) ?? today) !== today) return false;
  return true;
}
