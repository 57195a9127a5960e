import { lastName } from "../../languages/file-facts.ts";
import { digest } from "../../model/digest.ts";
import { baseNameOf } from "../../model/paths.ts";

/**
 * When linked code disappears and the same code is found elsewhere, that is a rename only if the other copy is new.
 * So an anchor records the copies that already existed, each as four short digests: of its path, its file's name,
 * its dotted name and its own name.
 */

/** Where a symbol is. A whole file has the name "". */
export interface Place {
  path: string;
  name: string;
}

/** Common code is followed only within its file or under its own name, so only those twins are recorded. */
const NEAR_ONLY = "near";
/** Too common to follow at all. */
const NEVER = "many";
const COMMON_ABOVE = 8;
const MAX_RECORDED = 100;
const PART_LENGTH = 4;

function markOf({ path, name }: Place): string {
  return [path, baseNameOf(path), name, lastName(name)].map((part) => digest(part).slice(0, PART_LENGTH)).join("");
}

function samePart(a: string, b: string, index: number): boolean {
  return (
    a.slice(index * PART_LENGTH, (index + 1) * PART_LENGTH) === b.slice(index * PART_LENGTH, (index + 1) * PART_LENGTH)
  );
}

/** How many of the four parts two places share. */
function likeness(a: string, b: string): number {
  return [0, 1, 2, 3].filter((index) => samePart(a, b, index)).length;
}

/** In the same file, or under the same name. */
export function isNear(original: Place, other: Place): boolean {
  if (original.name === "") return baseNameOf(original.path) === baseNameOf(other.path);
  return original.path === other.path || original.name === other.name;
}

export function recordTwins(original: Place, copies: readonly Place[]): string | undefined {
  const twins = copies.filter((copy) => copy.path !== original.path || copy.name !== original.name);
  if (twins.length === 0) return undefined;
  if (twins.length <= COMMON_ABOVE) return twins.map(markOf).join(" ");
  const near = twins.filter((twin) => isNear(original, twin));
  return near.length > MAX_RECORDED ? NEVER : [NEAR_ONLY, ...near.map(markOf)].join(" ");
}

/**
 * Those of `copies` that the original may have become: it was followed if there is exactly one. `present` is every
 * place that may hold a recorded twin today.
 */
export function heirsOf<Copy extends Place>(
  original: Place,
  recorded: string | undefined,
  copies: readonly Copy[],
  present: readonly Place[],
): Copy[] {
  const marks = recorded?.split(" ") ?? [];
  if (marks.includes(NEVER)) return [];
  const twins = new Set(marks.filter((mark) => mark !== NEAR_ONLY));
  const vanished = new Set(twins);
  if (twins.size > 0) for (const place of present) vanished.delete(markOf(place));
  const originalMark = markOf(original);
  const heirs = copies
    .filter((copy) => !marks.includes(NEAR_ONLY) || isNear(original, copy))
    .map((copy) => ({ copy, mark: markOf(copy) }))
    .filter(({ mark }) => !twins.has(mark))
    // A twin that vanished too has as good a claim to a copy that is no less like it.
    .filter(({ mark }) => [...vanished].every((twin) => likeness(twin, mark) < likeness(originalMark, mark)));
  // A copy that a vanished twin explains was set aside above. Among the rest, only a kept name tells one apart.
  const namesakes = heirs.filter(({ copy }) => original.name !== "" && lastName(copy.name) === lastName(original.name));
  const [only] = namesakes;
  const isDistinct =
    only &&
    namesakes.length === 1 &&
    heirs.every(({ mark }) => likeness(originalMark, mark) <= likeness(originalMark, only.mark));
  return (isDistinct ? namesakes : heirs).map(({ copy }) => copy);
}
