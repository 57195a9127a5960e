import { join } from "node:path";
import type { Claim } from "../../facts/claims/claim.ts";
import { type FollowedClaim, followClaim, type History, hasLostName } from "../../facts/claims/following.ts";
import { Packages } from "../../facts/claims/scope.ts";
import { Successors, type Version } from "../../facts/claims/successors.ts";
import { TrueupError } from "../../model/errors.ts";
import { remembered } from "../../model/memo.ts";
import { joinPath } from "../../model/paths.ts";
import { ifPossible, readText } from "../../system/files.ts";
import { GitHistory } from "../../system/git-history.ts";
import { withEarlier } from "./earlier.ts";
import { withFacts } from "./load.ts";
import type { NamedTarget } from "./target.ts";

export interface Followed extends FollowedClaim {
  /** For a package or a target that is gone: the verdict's summary, with the likeliest names first. */
  unknown?: string;
}

/** Each claim under today's names, where git shows what became of a name that is gone. */
export function followClaims(claims: readonly Claim[], target: NamedTarget): Promise<Followed[]> {
  return withFacts(target, async ({ facts, cached }) => {
    const known = new Packages(facts, target.bases);
    const lost = claims.filter((claim) => hasLostName(claim, known));
    const git = lost.length > 0 ? GitHistory.of(target.sources.root) : undefined;
    const follow = async (): Promise<FollowedClaim[]> => {
      const history = historyOf(git, target, known);
      const found: FollowedClaim[] = [];
      for (const claim of lost) found.push(await followClaim(claim, known, history));
      return found;
    };
    const followed = lost.length > 0 ? await cached([git?.head, git?.isShallow, target.bases, lost], follow) : [];
    return claims.map((claim) => {
      const each = followed[lost.indexOf(claim)] ?? { claim, renamings: [] };
      const key = each.lost?.key;
      const isPackage = (key === "package" || key === "target") && each.lost?.typed === claim[key];
      return each.lost && isPackage ? { ...each, unknown: known.unknown(each.lost.typed, each.lost.candidates) } : each;
    });
  });
}

function historyOf(git: GitHistory | undefined, target: NamedTarget, known: Packages): History {
  const today: Version = { known, text: (file) => ifPossible(() => readText(join(target.sources.root, file))) };
  const revisions = new Map<string, string[]>();
  const versions = new Map<string, Promise<Successors | undefined>>();
  const revisionsWith = (scope: string, name: string | undefined): string[] => {
    const word = name?.split(/[.#]/).findLast((part) => /^[\p{L}_$]/u.test(part));
    const typed = scope.replaceAll("\\", "/").replace(/\/[*/]*$/, "");
    const one = known.one(scope);
    const paths =
      one === undefined ? ["", ...target.bases].map((base) => joinPath(base, typed)) : [known.facts.in(one).file];
    const found = [...new Set(paths)].flatMap((path) => git?.lastHolding(path.replace(/^\*+$/, "") || ".", word) ?? []);
    const mayBeBosatsu = found.length === 0 && target.sources.bosatsu.length > 0;
    return mayBeBosatsu
      ? (git?.lastHolding("*.bosatsu", word ?? `package ${typed}`, { isPattern: true }) ?? [])
      : found;
  };
  return async function* (scope, name) {
    for (const revision of remembered(revisions, `${scope}\0${name}`, () => revisionsWith(scope, name))) {
      const successors = await remembered(versions, revision, () => successorsFrom(revision, target, today));
      if (successors) yield successors;
    }
  };
}

/** Undefined if that commit's code cannot be read. Its names then stay lost, which fails. */
async function successorsFrom(revision: string, target: NamedTarget, today: Version): Promise<Successors | undefined> {
  try {
    return await withEarlier(target, revision, (earlier) =>
      withFacts({ ...earlier, flows: [] }, async ({ facts }) => {
        const gone = facts.packages.filter(({ name }) => !today.known.facts.outline(name));
        const texts = new Map(
          gone.map(({ file }) => [file, ifPossible(() => readText(join(earlier.sources.root, file)))]),
        );
        return new Successors({ known: new Packages(facts, target.bases), text: (file) => texts.get(file) }, today);
      }),
    );
  } catch (error) {
    if (error instanceof TrueupError) return undefined;
    throw error;
  }
}
