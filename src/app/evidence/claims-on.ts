import fs from "node:fs";
import { join } from "node:path";
import type { Claim } from "../../facts/claims/claim.ts";
import { claimWords } from "../../graph/evidence/items.ts";
import { TrueupError } from "../../model/errors.ts";
import type { Location } from "../../model/finding.ts";
import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import { remembered } from "../../model/memo.ts";
import { isWithin, joinPath } from "../../model/paths.ts";
import { CLAIMS } from "../../store/workspace/layout.ts";
import type { Session } from "../session.ts";

export interface ClaimListing {
  /** The author's name for it. */
  id?: string;
  /** Such as `reaches shipping region in src/price.ts`. */
  says: string;
  why?: string;
  location: Location;
  /** It is about a whole package or folder, and names no symbol. */
  isOverScope: boolean;
}

/** Gives the standing claims about some symbols or files: those that name them, then those over their scope. None is judged. */
export async function claimFinder(session: Session): Promise<(ids: readonly string[]) => ClaimListing[]> {
  const written = await writtenClaims(session.root);
  const packages = new Map<string, string[]>();
  const isAbout = (claim: Claim, place: CodeLocator): boolean => {
    const scope = joinPath(
      claim.package
        .normalize("NFC")
        .replaceAll("\\", "/")
        .replace(/(?:^|\/)\*\*?(?:\/\*)?$/, ""),
    );
    const names = remembered(packages, place.path, () => packageNames(session, place.path));
    if (!names.some((name) => isWithin(name, scope))) return false;
    const subjects = subjectsOf(claim);
    if (place.kind === "file" || subjects.length === 0) return true;
    return subjects.some((name) => `${name}.`.startsWith(`${place.name}.`) || place.name.startsWith(`${name}.`));
  };
  return (ids) => {
    const places = ids.flatMap((id) => parseCodeLocator(id) ?? []);
    return written
      .map((each) => ({ ...each, place: places.findIndex((place) => isAbout(each.claim, place)) }))
      .filter(({ place }) => place >= 0)
      .sort((a, b) => a.place - b.place)
      .map(({ claim, at }) => ({
        id: claim.id,
        says: claimWords(claim),
        why: claim.why,
        location: at,
        isOverScope: subjectsOf(claim).length === 0,
      }))
      .sort((a, b) => Number(a.isOverScope) - Number(b.isOverScope));
  };
}

function subjectsOf({ binding, callee, struct }: Claim): string[] {
  return [binding, callee, struct].filter((name) => name !== undefined);
}

function packageNames({ tree }: Session, path: string): string[] {
  const declared = /\.bosatsu$/i.test(path) ? /^package\s+(\S+)/m.exec(tree.read(path) ?? "")?.[1] : undefined;
  return declared === undefined ? [path] : [path, declared];
}

/** A claims file that cannot be read is for `check` to report, and must not stop a look at the code. */
export async function writtenClaims(root: string): Promise<{ claim: Claim; at: Location }[]> {
  if (!fs.existsSync(join(root, CLAIMS))) return [];
  const { standingClaims } = await import("../../store/facts/claim-files.ts");
  try {
    return standingClaims(root);
  } catch (error) {
    if (error instanceof TrueupError) return [];
    throw error;
  }
}
