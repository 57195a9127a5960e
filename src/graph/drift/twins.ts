import { lastName } from "../../languages/file-facts.ts";
import { digest } from "../../model/digest.ts";
import { derived } from "../../model/memo.ts";
import { compareText, groupBy } from "../../model/order.ts";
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

/** Those of `places` with the same key as `original`. The list is grouped once, since it may be thousands long. */
export function sharing<Found extends Place>(
  original: Place,
  places: readonly Found[],
  key: "path" | "name" | "baseName",
): readonly Found[] {
  const keyOf = (place: Place): string => (key === "baseName" ? baseNameOf(place.path) : place[key]);
  return derived(places, `by ${key}`, () => groupBy(places, keyOf)).get(keyOf(original)) ?? [];
}

function nearGroups<Found extends Place>(original: Place, places: readonly Found[]): (readonly Found[])[] {
  const keys = original.name === "" ? (["baseName"] as const) : (["path", "name"] as const);
  return keys.map((key) => sharing(original, places, key));
}

/** Each place once, by path and then by name. */
export function merged<Found extends Place>(lists: readonly (readonly Found[])[]): Found[] {
  return [...new Set(lists.flat())].sort((a, b) => compareText(a.path, b.path) || compareText(a.name, b.name));
}

/** Those of `places` that are near `original`. Undefined if that is more than `limit`. */
function nearOnes<Found extends Place>(original: Place, places: readonly Found[], limit: number): Found[] | undefined {
  const groups = nearGroups(original, places);
  const near = groups.some(({ length }) => length > limit) ? undefined : merged(groups);
  return near && near.length <= limit ? near : undefined;
}

export function recordTwins(original: Place, copies: readonly Place[]): string | undefined {
  const isTwin = (copy: Place): boolean => copy.path !== original.path || copy.name !== original.name;
  // The original may be among them.
  const twins = copies.slice(0, COMMON_ABOVE + 2).filter(isTwin);
  if (twins.length === 0) return undefined;
  if (twins.length <= COMMON_ABOVE) return twins.map(markOf).join(" ");
  const near = nearOnes(original, copies, MAX_RECORDED + 1)?.filter(isTwin);
  return !near || near.length > MAX_RECORDED ? NEVER : [NEAR_ONLY, ...near.map(markOf)].join(" ");
}

/** Those of `copies` that `heirsOf` would not set aside at once. */
export function possibleHeirs<Copy extends Place>(
  original: Place,
  recorded: string | undefined,
  copies: readonly Copy[],
): readonly Copy[] {
  if (recorded === NEVER) return [];
  return recorded?.startsWith(NEAR_ONLY) ? merged(nearGroups(original, copies)) : copies;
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
  if (copies.length === 0) return [];
  const marks = recorded?.split(" ") ?? [];
  if (marks.includes(NEVER)) return [];
  const twins = new Set(marks.filter((mark) => mark !== NEAR_ONLY));
  const vanished = [...twins].filter(
    (twin) => !derived(present, "marks", () => new Set(present.map(markOf))).has(twin),
  );
  const originalMark = markOf(original);
  const heirs = copies
    .filter((copy) => !marks.includes(NEAR_ONLY) || isNear(original, copy))
    .map((copy) => ({ copy, mark: markOf(copy) }))
    .filter(({ mark }) => !twins.has(mark))
    // A twin that vanished too has as good a claim to a copy that is no less like it.
    .filter(({ mark }) => vanished.every((twin) => likeness(twin, mark) < likeness(originalMark, mark)));
  // A copy that a vanished twin explains was set aside above. Among the rest, only a kept name tells one apart.
  const namesakes = heirs.filter(({ copy }) => original.name !== "" && lastName(copy.name) === lastName(original.name));
  const [only] = namesakes;
  const isDistinct =
    only &&
    namesakes.length === 1 &&
    heirs.every(({ mark }) => likeness(originalMark, mark) <= likeness(originalMark, only.mark));
  return (isDistinct ? namesakes : heirs).map(({ copy }) => copy);
}
