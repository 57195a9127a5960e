import { type CodeLocator, fileId, parseCodeLocator } from "../../model/locator.ts";
import type { BeliefSet, GoverningLink } from "../belief-set.ts";
import type { Link } from "../beliefs.ts";
import { findSymbol, idOf, type SymbolRef } from "../code/code-base.ts";
import type { Resolver } from "../code/resolver.ts";
import type { Anchor, LinkState } from "./anchor.ts";
import type { Evidence } from "./evidence.ts";
import { usageChanges } from "./indirect.ts";
import { locateFile, locateSymbol } from "./locate.ts";
import { Renames } from "./renames.ts";
import { stampFile, stampSymbol } from "./stamp.ts";
import { type PastSymbol, pastSymbol, pastUses, Vanished } from "./vanished.ts";

/** Why a link is in its state. */
export type Cause =
  | { kind: "same" }
  | { kind: "edited" }
  | { kind: "never-confirmed" }
  | { kind: "exposure"; before: string | undefined; after: string | undefined }
  | { kind: "replaced"; path: string; line: number }
  | { kind: "syntax-error"; path: string; line: number }
  | { kind: "not-indexed"; path: string; reason: string }
  | { kind: "deleted"; lookalikes: string[] }
  | { kind: "uses-changed"; uses: string[]; importsChanged: boolean; rebound: string[] | undefined };

export interface Verdict extends GoverningLink {
  state: LinkState;
  cause: Cause;
  /** The governing text changed. This can hold together with any cause. */
  isReworded: boolean;
  /** Where the code is today, if not at `link.to`. */
  now?: string;
  /** The symbol today. */
  ref?: SymbolRef;
  /** Some rename was followed, in the code or in what it uses. */
  followedRename?: boolean;
}

type CodeVerdict = Pick<Verdict, "cause" | "now" | "ref" | "followedRename"> & { isMissing?: boolean };

/** Gives each link one of the six states. */
export class Judge {
  private readonly renames: Renames;

  constructor(
    private readonly evidence: Evidence,
    private readonly resolver: Resolver,
    private readonly beliefs: BeliefSet,
  ) {
    const anchored = (): PastSymbol[] =>
      [...beliefs.governingLinks().map(({ link }) => link), ...beliefs.scenarios.flatMap(({ links }) => links)].flatMap(
        ({ to, anchor }) => (anchor ? [pastSymbol(to, anchor) ?? [], pastUses(anchor)].flat() : []),
      );
    this.renames = new Renames(evidence, resolver, new Vanished(evidence, anchored));
  }

  async judgeAll(links: readonly GoverningLink[] = this.beliefs.governingLinks()): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const link of links) verdicts.push(await this.judge(link));
    return verdicts;
  }

  async judge({ belief, link }: GoverningLink): Promise<Verdict> {
    const { isMissing, ...code } = await this.judgeCode(link);
    const isReworded = link.anchor !== undefined && link.anchor.text !== this.beliefs.textDigest(belief);
    return { belief, link, ...code, isReworded, state: isMissing ? "gone" : stateOf(code, isReworded) };
  }

  /** The locator of a link's code today, changed or not. Undefined if it is gone. */
  async whereIs(link: Link): Promise<string | undefined> {
    const { isMissing, now } = await this.judgeCode(link);
    return isMissing ? undefined : (now ?? link.to);
  }

  /** An anchor for the code at a locator as it is now. Undefined if nothing is there. */
  async stamp(to: string, text: string): Promise<Anchor | undefined> {
    const locator = parseCodeLocator(to);
    if (locator?.kind !== "sym") return locator && stampFile(this.evidence, locator.path, text);
    const ref = findSymbol(this.evidence.code, locator.path, locator.name);
    return ref && stampSymbol(this.resolver, ref, text);
  }

  /** The anchor that saves a followed rename and confirms nothing: a rewording or a warning is still reported after it. */
  async carriedOver({ link, cause, now, followedRename }: Verdict): Promise<Anchor | undefined> {
    const old = link.anchor;
    const fresh = old && followedRename ? await this.stamp(now ?? link.to, old.text) : undefined;
    if (!old || !fresh || cause.kind !== "uses-changed") return fresh;
    const kept = Object.entries(fresh.uses).filter(([id]) => !cause.uses.includes(id));
    const stale = Object.entries(old.uses).filter(([id]) => cause.uses.includes(id));
    return {
      ...fresh,
      imports: cause.importsChanged ? "unconfirmed" : fresh.imports,
      rebound: cause.rebound ? old.rebound : fresh.rebound,
      uses: Object.fromEntries([...kept, ...stale]),
    };
  }

  private judgeCode({ to, anchor }: Link): Promise<CodeVerdict> {
    const locator = parseCodeLocator(to) as CodeLocator;
    return locator.kind === "sym"
      ? this.judgeSymbol(locator.path, locator.name, anchor)
      : this.judgeFile(locator.path, anchor);
  }

  private async judgeSymbol(path: string, name: string, anchor: Anchor | undefined): Promise<CodeVerdict> {
    const { code } = this.evidence;
    const ref = findSymbol(code, path, name);
    const newError = syntaxError(path, code.facts(path)?.errorLines, anchor);
    if (newError) return { cause: newError, ref, isMissing: !ref };
    const reason = ref ? undefined : this.evidence.whyNotIndexed(path);
    if (reason) return { cause: { kind: "not-indexed", path, reason }, isMissing: true };
    if (!anchor) return ref ? { cause: { kind: "never-confirmed" }, ref } : deleted([]);

    const past: PastSymbol = { path, name, hash: anchor.hash, shape: anchor.shape };
    if (ref)
      return (await this.renames.isSame(ref, past, pastUses(anchor)))
        ? this.judgeSameCode(ref, past, anchor)
        : { cause: { kind: "edited" }, ref };
    const search = await locateSymbol(this.evidence, this.renames, past, anchor);
    if (!search.found) return deleted(search.lookalikes);
    return { ...(await this.judgeSameCode(search.found, past, anchor)), now: idOf(search.found) };
  }

  private async judgeSameCode(ref: SymbolRef, past: PastSymbol, anchor: Anchor): Promise<CodeVerdict> {
    const newError = syntaxError(ref.path, this.evidence.code.facts(ref.path)?.errorLines, anchor);
    if (newError) return { cause: newError, ref };
    if (ref.path === past.path && ref.symbol.exposure !== anchor.exposure) {
      return { cause: { kind: "exposure", before: anchor.exposure, after: ref.symbol.exposure }, ref };
    }
    // An edit to such a statement is only `indirect`, since renames in it are not followed.
    if (ref.symbol.rebound && anchor.rebound?.startsWith("own") === false)
      return { cause: { kind: "replaced", path: ref.path, line: ref.symbol.rebound.line }, ref };
    const { changed, followedRename, ...bindings } = await usageChanges(this.resolver, this.renames, ref, anchor);
    return {
      cause:
        changed.length > 0 || bindings.importsChanged || bindings.rebound
          ? { kind: "uses-changed", uses: changed, ...bindings }
          : { kind: "same" },
      ref,
      followedRename:
        followedRename || ref.path !== past.path || ref.symbol.name !== past.name || ref.symbol.hash !== past.hash,
    };
  }

  private async judgeFile(path: string, anchor: Anchor | undefined): Promise<CodeVerdict> {
    const print = await this.evidence.filePrint(path);
    if (!anchor) return print ? { cause: { kind: "never-confirmed" } } : deleted([]);
    if (print)
      return {
        cause: syntaxError(path, print.errorLines, anchor) ?? { kind: print.hash === anchor.hash ? "same" : "edited" },
      };
    const search = await locateFile(this.evidence, path, anchor);
    if (search.found === undefined) return deleted(search.lookalikes);
    const newError = syntaxError(search.found, (await this.evidence.filePrint(search.found))?.errorLines, anchor);
    return { cause: newError ?? { kind: "same" }, now: fileId(search.found), followedRename: !newError };
  }
}

function deleted(lookalikes: string[]): CodeVerdict {
  return { cause: { kind: "deleted", lookalikes }, isMissing: true };
}

function syntaxError(
  path: string,
  lines: readonly number[] | undefined,
  anchor: Anchor | undefined,
): Cause | undefined {
  if (!anchor || !lines || lines.length <= (anchor.errors ?? 0)) return undefined;
  return { kind: "syntax-error", path, line: lines[0] as number };
}

function stateOf({ cause, now }: CodeVerdict, isReworded: boolean): LinkState {
  if (cause.kind !== "same" && cause.kind !== "uses-changed") return "changed";
  if (isReworded) return "reworded";
  if (cause.kind === "uses-changed") return "indirect";
  return now ? "renamed" : "clean";
}
