import { nearest } from "../../model/nearest.ts";
import type { PackageFacts, Site, Subject } from "../site.ts";
import { agrees } from "../subject.ts";
import { type Claim, factKindOf, stanceOf } from "./claim.ts";
import type { Packages } from "./scope.ts";

const SHORTENED = ["binding", "callee", "struct"] as const;
type Key = (typeof SHORTENED)[number];
const MOST_SUGGESTED = 3;

/** The claim, with `Cart.total` for `total` wherever its scope has no `total` and only one name that ends in it. */
export function withFullNames(claim: Claim, known: Packages): Claim {
  const packages = known.within(claim.package).map((name) => known.facts.in(name));
  const cards = claim.cards?.map((card) => (typeof card === "string" ? card : completed(card, packages)));
  return { ...completed(claim, packages), ...(cards && { cards }) };
}

function completed<Named extends Partial<Subject>>(given: Named, packages: readonly PackageFacts[]): Named {
  const subject = { ...given };
  for (const key of SHORTENED) {
    const typed = subject[key];
    if (typed === undefined) continue;
    const names = packages.flatMap((facts) => namesIn(facts, key, subject));
    const [only, ...others] = new Set(names.includes(typed) ? [] : names.filter((name) => name.endsWith(`.${typed}`)));
    if (only !== undefined && others.length === 0) subject[key] = only;
  }
  return subject;
}

function namesIn({ bindings, structs, sites }: PackageFacts, key: Key, { binding }: Partial<Subject>): string[] {
  if (key === "callee") return sites.flatMap(({ subject }) => (agrees(subject, { binding }) && subject.callee) || []);
  return (key === "binding" ? bindings : structs).map(({ name }) => name);
}

/** Says so where a name was completed, since the code that it once meant may be gone. */
export function takenAs(written: Claim, meant: Claim): string | undefined {
  const completions = SHORTENED.filter((key) => written[key] !== meant[key]);
  return completions.map((key) => `${written[key]} is taken to mean ${meant[key]}`).join(", and ") || undefined;
}

/** For a claim whose binding or struct is gone: where that name is now, or else what the rest of the claim is true of. */
export function whereNow(claim: Claim, known: Packages): string | undefined {
  const key = claim.struct === undefined ? "binding" : "struct";
  const lost = claim[key];
  if (lost === undefined) return undefined;
  const packages = known.within(claim.package).map((name) => known.facts.in(name));
  const isThere = (facts: PackageFacts): boolean =>
    namesIn(facts, key, claim).some((name) => name === lost || name.endsWith(`.${lost}`)) ||
    facts.sites.some(({ subject }) => subject[key] === lost);
  if (packages.some(isThere)) return undefined;

  const homes = known.facts.all().filter((facts) => namesIn(facts, key, claim).includes(lost));
  const fitting = packages.flatMap(({ sites }) =>
    sites.filter((site) => bearsOut(site, { ...claim, [key]: undefined })),
  );
  const listed = (typed: string, names: string[]): string => nearest(typed, names, MOST_SUGGESTED).join(" or ");
  const movedTo = listed(
    claim.package,
    homes.map(({ name }) => name),
  );
  const renamedTo = listed(
    lost,
    fitting.flatMap(({ subject }) => subject[key] ?? []),
  );
  const guesses = [
    movedTo && `it may have moved to ${movedTo}`,
    renamedTo && `it may have been renamed to ${renamedTo}, of which the rest of the claim is true`,
  ];
  return guesses.filter(Boolean).join("; or ") || undefined;
}

function bearsOut({ kind, subject, standing }: Site, claim: Claim): boolean {
  const wanted = stanceOf(claim) === "absence" ? "fails" : "holds";
  return kind === factKindOf(claim)?.kind && standing === wanted && agrees(subject, claim);
}
