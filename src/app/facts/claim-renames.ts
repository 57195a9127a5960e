import type { Claim } from "../../facts/claims/claim.ts";
import type { FollowedClaim, Renaming } from "../../facts/claims/following.ts";
import { TrueupError } from "../../model/errors.ts";
import { groupBy } from "../../model/order.ts";
import { isWithin, joinPath } from "../../model/paths.ts";
import { escapedForRegExp } from "../../model/text.ts";
import type { WrittenClaim } from "../../store/facts/claim-files.ts";
import type { Edits } from "../../store/workspace/edits.ts";
import { GitHistory } from "../../system/git-history.ts";
import type { SavedRename } from "../beliefs/anchoring.ts";
import { writtenClaims } from "../evidence/claims-on.ts";
import type { Environment } from "../operation.ts";
import type { Session } from "../session.ts";

export interface RenamedClaim extends WrittenClaim {
  /** Its position in its file. */
  index: number;
  renamings: Renaming[];
}

/** The standing claims that may name something that is gone. Most builds have none, and so need no facts. */
export async function doubtfulClaims(session: Session): Promise<Omit<RenamedClaim, "renamings">[]> {
  const files = groupBy(await writtenClaims(session.root), ({ at }) => at.file);
  const all = [...files.values()].flatMap((claims) => claims.map((each, index) => ({ ...each, index })));
  return all.filter(({ claim }) => !isPlainlyThere(claim, session));
}

function isPlainlyThere(
  { package: scope, target, binding, struct, param, cards }: Claim,
  { root, index }: Session,
): boolean {
  const holdsFiles = (typed: string): boolean => {
    const path = joinPath(typed.replace(/(?:^|\/)\*[*/]*$/, ""));
    return index.file(path) !== undefined || index.paths().some((each) => isWithin(each, path));
  };
  // Bosatsu's names start with a capital, and are no paths.
  const isLibrary = (typed: string): boolean =>
    !/^[A-Z]/.test(typed) && !GitHistory.of(root)?.lastHolding(typed).length;
  if (cards?.length || !holdsFiles(scope) || (target && !holdsFiles(target) && !isLibrary(target))) return false;
  const name = binding ?? struct;
  if (name === undefined) return true;
  const symbol = index.peek(scope)?.symbols.find((each) => each.name === name);
  if (!symbol || param === undefined) return symbol !== undefined;
  return new RegExp(`[(,]\\s*${escapedForRegExp(param)}\\s*[?:=,)]`).test(symbol.signature);
}

/** Empty if the program cannot be read, which is for `check` to report. */
export async function followedIfPossible(claims: readonly Claim[], environment: Environment): Promise<FollowedClaim[]> {
  if (claims.length === 0) return [];
  const [{ followClaims }, { targetOf }] = await Promise.all([import("./follow-claims.ts"), import("./target.ts")]);
  try {
    return await followClaims(claims, await targetOf({ paths: [] }, environment));
  } catch (error) {
    if (error instanceof TrueupError) return [];
    throw error;
  }
}

export async function renamedClaims(
  doubtful: readonly Omit<RenamedClaim, "renamings">[],
  environment: Environment,
): Promise<RenamedClaim[]> {
  const followed = await followedIfPossible(
    doubtful.map(({ claim }) => claim),
    environment,
  );
  return doubtful
    .map((each, at) => ({ ...each, renamings: followed[at]?.renamings ?? [] }))
    .filter(({ renamings }) => renamings.length > 0);
}

export async function saveClaimRenames(
  root: string,
  edits: Edits,
  renamed: readonly RenamedClaim[],
): Promise<{ renames: SavedRename[]; files: string[] }> {
  if (renamed.length === 0) return { renames: [], files: [] };
  const { withNewNames } = await import("../../store/facts/claim-files.ts");
  const byFile = groupBy(renamed, ({ at }) => at.file);
  for (const [file, claims] of byFile) edits.attach(withNewNames(root, file, claims));
  const renames = renamed.flatMap(({ at, renamings }) =>
    renamings.map(({ was, now }) => ({ from: `${at.file}:${at.line}`, to: was, now })),
  );
  return { renames, files: [...byFile.keys()] };
}
