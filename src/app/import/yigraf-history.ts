import { findSymbol, idOf, type SymbolRef } from "../../graph/code/code-base.ts";
import type { Anchor } from "../../graph/drift/anchor.ts";
import { excerptOf } from "../../graph/drift/history.ts";
import { symbolAt } from "../../graph/import/yigraf/locators.ts";
import { fileAt, git } from "../../system/git.ts";
import type { Session } from "../session.ts";
import { isAnchor, type YigrafCode } from "./yigraf-code.ts";

const MAX_VERSIONS = 200;

type PastAnchor = Omit<Anchor, "text"> & { name: string };

interface YigrafLink {
  path: string;
  name: string;
  hash: string;
}

/** trueup's anchor for the symbol in one version of its file, if yigraf's hash there is the link's. */
async function anchorIn(
  { tree }: Session,
  code: YigrafCode,
  link: YigrafLink,
  text: string,
): Promise<PastAnchor | undefined> {
  const then = (await code.symbolsIn(link.path, text))?.find(
    ({ name, hash }) => name === link.name && isAnchor(hash, link.hash),
  );
  const facts = then && (await tree.parse(link.path, text))?.facts;
  const symbol = facts && symbolAt(facts.symbols, then.name, then.line);
  if (!symbol) return undefined;
  const { name, hash, shape, exposure } = symbol;
  return { name, hash, shape, exposure, uses: {}, errors: facts.errorLines.length || undefined };
}

/** The symbol as yigraf anchored it, if git has that version. With it, `drift` can show what changed. */
export async function pastAnchor(
  session: Session,
  code: YigrafCode,
  link: YigrafLink,
): Promise<PastAnchor | undefined> {
  for (const { text } of session.tree.committedVersions(link.path)) {
    const anchor = await anchorIn(session, code, link, text);
    if (anchor) return anchor;
  }
  return undefined;
}

/**
 * yigraf's hash does not see indentation, a later overload or parts of some strings. This gives the symbol as it was in
 * the commit that brought the link, or in HEAD if none has, when that differs from today's in such a way.
 */
export async function versionThatYigrafMissed(
  session: Session,
  code: YigrafCode,
  link: YigrafLink,
  to: string,
): Promise<Omit<Anchor, "text"> | undefined> {
  if (!/^[0-9a-f]{64}$/.test(link.hash)) return undefined;
  const folders = ["plans", "memory"].map((folder) => `${code.project.folder}/${folder}`);
  const linkedBy = commitsIn(session.root, `-S${link.hash}`, "--", ...folders).at(-1);
  const text = fileAt(session.root, linkedBy ?? "HEAD", link.path);
  const then =
    text === undefined || text === session.tree.read(link.path) ? undefined : await anchorIn(session, code, link, text);
  if (!then) return undefined;
  const { name, ...anchor } = then;
  const today = findSymbol(session.index, link.path, name);
  return today && idOf(today) === to && today.symbol.hash !== anchor.hash ? anchor : undefined;
}

function commitsIn(root: string, ...args: string[]): string[] {
  const log = ["--literal-pathspecs", "log", "--format=%H", "--full-history", "--no-follow", "--no-textconv"];
  return git(root, [...log, ...args])?.match(/\w+/g) ?? [];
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
  const commits = (...args: string[]): string[] => commitsIn(root, ...args);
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
