import { confirmedCode } from "../../graph/drift/history.ts";
import type { Verdict } from "../../graph/drift/judge.ts";
import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import { placeOf } from "../code/governing.ts";
import type { Session } from "../session.ts";

const HAS_FACTS = /\.(?:[cm]?[jt]sx?|bosatsu)$/i;
/** Each comparison analyses the program twice, so a sweeping change gets fact diffs for its first links only. */
const MAX_LINKS = 20;
const MAX_COMPARISONS = 2;
const MAX_USES = 3;

/** Files as they were confirmed, and the code to describe for each link. */
interface Comparison {
  files: Map<string, string>;
  asked: Map<Verdict, CodeLocator[]>;
}

/**
 * What changed in the facts of drifted code, in sentences. It decides nothing, so whatever goes wrong leaves a link
 * without them. Every shard is given the same `verdicts`, so a link's sentences do not depend on its shard.
 */
export async function factDiffsOf(
  session: Session,
  verdicts: readonly Verdict[],
  isWanted: (verdict: Verdict) => boolean,
): Promise<Map<Verdict, string[]>> {
  const isShown = ({ state }: Verdict): boolean => state !== "indirect" || session.config.check.indirect !== "ignore";
  const chosen = verdicts.filter((verdict) => isShown(verdict) && changedIn(verdict).length > 0).slice(0, MAX_LINKS);
  const sentences = new Map<Verdict, string[]>();
  if (!chosen.some(isWanted)) return sentences;
  for (const { files, asked } of await comparisonsOf(session, chosen)) {
    if (![...asked.keys()].some(isWanted)) continue;
    try {
      const { describeChanges } = await import("../facts/confirmed-diff.ts");
      const described = await describeChanges(session, files, [...asked.values()]);
      for (const [index, verdict] of [...asked.keys()].entries())
        if (described[index]?.length) sentences.set(verdict, described[index]);
    } catch (error) {
      if (process.env.TRUEUP_DEBUG) console.error(error);
    }
  }
  return sentences;
}

/** The code whose edit made the link drift, each with the fingerprint that it had. */
function changedIn({ link: { to, anchor }, cause }: Verdict): { id: string; hash: string; place: CodeLocator }[] {
  const uses = cause.kind === "uses-changed" ? cause.uses.slice(0, MAX_USES) : [];
  return (cause.kind === "edited" ? [to] : uses).flatMap((id) => {
    const place = parseCodeLocator(id);
    const hash = id === to ? anchor?.hash : anchor?.uses[id]?.hash;
    return place && hash && HAS_FACTS.test(place.path) ? [{ id, hash, place }] : [];
  });
}

/** Links share a comparison, unless they were confirmed against different versions of one file. */
async function comparisonsOf({ tree }: Session, verdicts: readonly Verdict[]): Promise<Comparison[]> {
  const comparisons: Comparison[] = [];
  for (const verdict of verdicts) {
    const files = new Map<string, string>();
    const places = [placeOf(verdict)];
    for (const { id, hash, place } of changedIn(verdict)) {
      const confirmed = await confirmedCode(tree, id, hash);
      if (!confirmed || !tree.realFile(place.path)) continue;
      files.set(place.path, confirmed.source);
      if (id !== verdict.link.to) places.push(place);
    }
    if (files.size === 0) continue;
    const fits = (other: Comparison): boolean =>
      [...files].every(([path, text]) => (other.files.get(path) ?? text) === text);
    if (!comparisons.some(fits) && comparisons.length < MAX_COMPARISONS)
      comparisons.push({ files: new Map(), asked: new Map() });
    const comparison = comparisons.find(fits);
    for (const [path, text] of files) comparison?.files.set(path, text);
    comparison?.asked.set(verdict, places);
  }
  return comparisons;
}
