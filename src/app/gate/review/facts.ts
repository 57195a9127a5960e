import fs from "node:fs";
import { join } from "node:path";
import type { Claim } from "../../../facts/claims/claim.ts";
import { claimName } from "../../../facts/claims/wording.ts";
import { subjectOf } from "../../../facts/subject.ts";
import { compareText, sorted } from "../../../model/order.ts";
import { isWithin, joinPath } from "../../../model/paths.ts";
import { excerpt } from "../../../model/wording.ts";
import { claimsIn, standingClaimFiles, type WrittenClaim } from "../../../store/facts/claim-files.ts";
import { CLAIMS } from "../../../store/workspace/layout.ts";
import { readWorkspaceFile } from "../../../store/workspace/workspace.ts";
import { pathWithin } from "../../../system/confinement.ts";
import { fileAt } from "../../../system/git.ts";
import { followedIfPossible } from "../../facts/claim-renames.ts";
import type { Environment } from "../../operation.ts";
import type { Change } from "../context.ts";
import { beliefsIfReadable, type Opened } from "../parts.ts";
import { type Draft, ifReadable, missingFrom } from "./draft.ts";

function written(claim: Claim): string {
  return JSON.stringify(Object.fromEntries(Object.entries(claim).sort(([a], [b]) => compareText(a, b))));
}

/** From the surest to the least sure, the signs that a new claim is an old one in other words. */
const LIKENESS: ((each: WrittenClaim) => unknown)[] = [
  ({ claim }) => claim.id,
  ({ claim }) => claimName(claim),
  ({ claim }) => JSON.stringify(subjectOf(claim)),
  ({ claim, at }) => `${claim.kind} ${claim.package} ${at.file}`,
];

function citedFiles(now: Opened, kind: "claims" | "spec"): string[] {
  const items = beliefsIfReadable(now)?.all.flatMap(({ evidence }) => evidence?.items ?? []) ?? [];
  return items.flatMap((item) => (item.kind === kind && "file" in item ? [item.file] : []));
}

/** Of the standing claims, and of those that beliefs name as evidence. Moving one to a standing file changes nothing. */
export async function claimChanges(
  { commit, files, filesBefore }: Change,
  now: Opened,
  environment: Environment,
): Promise<Draft[]> {
  const { root } = now;
  const cited = citedFiles(now, "claims");
  const behindSymlinks = new Set(
    ifReadable(() => standingClaimFiles(root))?.map((file) =>
      pathWithin(fs.realpathSync.native(root), fs.realpathSync.native(join(root, file)))?.normalize("NFC"),
    ),
  );
  const isStanding = (file: string): boolean =>
    behindSymlinks.has(file) || (isWithin(file, CLAIMS) && /\.jsonc?$/i.test(file) && !file.includes("/."));
  const changed = sorted(files).filter((file) => isStanding(file) || cited.includes(file));
  const unreadable: Draft[] = [];
  const [before, after] = [[], []] as [WrittenClaim[], WrittenClaim[]];
  for (const file of changed) {
    const exists = fs.existsSync(join(root, file));
    const was = filesBefore.has(file) ? ifReadable(() => claimsIn(file, fileAt(root, commit, file) ?? "")) : [];
    const is = exists ? ifReadable(() => claimsIn(file, readWorkspaceFile(root, file).text)) : [];
    if (was && is) {
      before.push(...was);
      after.push(...is);
    } else if (filesBefore.has(file)) {
      const message = `The claims in ${file} changed, and one version cannot be read, so compare them by hand.`;
      unreadable.push({ kind: "edited", part: "facts", subject: file, message, location: { file, line: 1 } });
    }
  }

  const keyOf = ({ claim }: WrittenClaim): string => written(claim);
  // A claim outside the standing files is judged only when a belief that names its file drifts.
  const placedKeyOf = (each: WrittenClaim): string => `${each.at.file} ${keyOf(each)}`;
  const standing = after.filter(({ at }) => isStanding(at.file));
  const changedClaims = missingFrom(after, missingFrom(standing, before, keyOf), placedKeyOf);
  const added = new Set(missingFrom(before, after, keyOf));
  // A saved rename leaves the claim as it was.
  const followed = await followedIfPossible(added.size > 0 ? changedClaims.map(({ claim }) => claim) : [], {
    ...environment,
    cwd: root,
  });
  const lost = changedClaims.filter((old, index) => {
    const { claim, renamings = [] } = followed[index] ?? {};
    const isSaved = (each: WrittenClaim): boolean =>
      each.at.file === old.at.file && !!claim && keyOf(each) === written(claim);
    const saved = renamings.length > 0 ? [...added].find(isSaved) : undefined;
    return !(saved && added.delete(saved));
  });
  const heirs = new Map<WrittenClaim, WrittenClaim>();
  for (const signOf of LIKENESS) {
    for (const old of lost.filter((each) => !heirs.has(each) && signOf(each) !== undefined)) {
      const heir = [...added].find((each) => signOf(each) === signOf(old));
      if (heir && added.delete(heir)) heirs.set(old, heir);
    }
  }
  return [...unreadable, ...lost.map((old) => claimChange(old, heirs.get(old)))];
}

function claimChange(old: WrittenClaim, heir: WrittenClaim | undefined): Draft {
  const kind = heir ? "reworded" : "removed";
  return {
    kind,
    part: "facts",
    subject: `claim ${claimName(old.claim)}`,
    message: `The claim ${claimName(old.claim)} was ${heir ? kind : `${kind} from ${old.at.file}`}.`,
    location: heir?.at ?? { file: old.at.file, line: 1 },
    why: heir?.claim.why === old.claim.why ? undefined : heir?.claim.why,
    before: excerpt(written(old.claim), 1000),
    after: heir && excerpt(written(heir.claim), 1000),
    needsReason: true,
  };
}

/** The files of flows and specs that were there, and were edited or deleted. */
export function declarationChanges({ files, filesBefore, config: old }: Change, now: Opened): Draft[] {
  const declared = {
    flows: [...(old?.facts.flows ?? []), ...now.config.facts.flows],
    spec: [...(old?.facts.specs ?? []), ...now.config.facts.specs, ...citedFiles(now, "spec")],
  };
  const changed = [...files].filter((file) => filesBefore.has(file));
  return Object.entries(declared).flatMap(([noun, typed]) => {
    const paths = typed.map((path) => joinPath(path.replaceAll("\\", "/")).normalize("NFC"));
    return changed
      .filter((file) => paths.some((path) => isWithin(file, path)))
      .map((file): Draft => {
        const kind = fs.existsSync(join(now.root, file)) ? "edited" : "removed";
        const message = `The ${noun} file ${file} was ${kind}.`;
        return { kind, part: "facts", subject: file, message, location: { file, line: 1 }, needsReason: true };
      });
  });
}
