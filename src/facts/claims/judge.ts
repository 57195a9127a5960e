import { counted } from "../../model/wording.ts";
import { cardsOf } from "../agenda.ts";
import { isObserved } from "../kinds.ts";
import type { KindDescription, PackageFacts, Site } from "../site.ts";
import { agrees, subjectName } from "../subject.ts";
import { type Claim, factKindOf, requiredKeys, stanceOf } from "./claim.ts";
import { isSameLiteral } from "./literal.ts";
import { lacks, missingFrom, type Packages } from "./scope.ts";
import { type Ruling, ruling, rulingBy, type Verdict } from "./verdict.ts";

const OPPOSITE: Record<Verdict, Verdict> = {
  supported: "refuted",
  refuted: "supported",
  "not-provable": "not-provable",
};

/** The claim with its packages as the facts name them, and the sites that it is about. */
interface Scope {
  claim: Claim;
  fact: KindDescription;
  packages: PackageFacts[];
  sites: Site[];
}

/** The verdict of the static facts. */
export function judgeClaim(given: Claim, known: Packages): Ruling {
  const fact = factKindOf(given) as KindDescription;
  const stance = stanceOf(given);
  const one = known.one(given.package);
  const isOfOne = stance === "presence" && fact.kind !== "package-reach";
  const names = isOfOne && one === undefined ? [] : known.within(given.package);
  if (names.length === 0) return ruling("not-provable", known.unknown(given.package));

  const packages = names.map((name) => known.facts.in(name));
  const claim = { ...given, target: given.target && (known.one(given.target) ?? given.target) };
  const missing = missingFrom(packages, claim);
  if (missing)
    return ruling("not-provable", missing, { trail: packages.flatMap(({ blindSpots }) => blindSpots).slice(0, 3) });
  if (isObserved(fact.kind)) return ruling("not-provable", "Samples can refute such a claim, and cannot prove it.");

  const ofKind = packages.flatMap((each) => each.sites.filter(({ kind }) => kind === fact.kind));
  const { target } = claim;
  const isAimed = known.aimsAt(target);
  if (target !== undefined && known.within(target).length === 0 && !ofKind.some(({ subject }) => isAimed(subject)))
    return ruling("not-provable", known.unknown(target));
  const sites =
    target === undefined || fact.kind !== "package-reach"
      ? ofKind.filter(({ subject }) => isAimed(subject) && agrees(subject, { ...claim, target: undefined }))
      : towards(target, ofKind, known);
  const scope = { claim, fact, packages, sites };
  if (stance === "presence") return presence(scope);
  if (stance === "drained") return drained(scope, known);
  const keys = requiredKeys(fact);
  const isOneSubject = one !== undefined && keys.length > 0 && keys.every((key) => claim[key] !== undefined);
  if (!isOneSubject) return absence(scope);
  const { verdict, evidence } = presence(scope);
  return { verdict: OPPOSITE[verdict], evidence: { ...evidence, examined: evidence.examined ?? sites.length } };
}

/** What each import says about whether its package reaches `target`. One by a computed name may lead there. */
function towards(target: string, sites: readonly Site[], known: Packages): Site[] {
  const isAimed = known.aimsAt(target);
  return sites.map((site) => {
    const { subject, value = "" } = site;
    if (subject.target === undefined ? known.mayStartWith(target, value) : isAimed(subject)) return site;
    return { ...site, standing: "fails", summary: `${subject.package} takes no name from ${target}.`, trail: [] };
  });
}

function presence(scope: Scope): Ruling {
  const { claim, fact, sites } = scope;
  const standing = (wanted: Site["standing"]): Site | undefined => sites.find((site) => site.standing === wanted);
  const [holds, fails, unknown] = [standing("holds"), standing("fails"), standing("unknown")];
  // A binding is an instance only if it follows every flow that names it.
  if (fact.kind === "flow-instance" && (fails ?? unknown))
    return fails ? rulingBy("refuted", fails) : rulingBy("not-provable", unknown as Site);
  if (holds) return claim.value === undefined ? rulingBy("supported", holds) : withValue(holds, claim.value, fact);
  if (unknown) return rulingBy("not-provable", unknown);
  const isInsideCode =
    !fact.keys.includes("field") && !["unused-param", "reaches", "literal-result"].includes(fact.kind);
  const doubt = isInsideCode ? (unseen(scope) ?? nestedDoubt(scope)) : undefined;
  return doubt ?? (fails ? rulingBy("refuted", fails) : withoutSites(scope));
}

function withValue(site: Site, value: NonNullable<Claim["value"]> | null, { kind }: KindDescription): Ruling {
  if (isSameLiteral(value, site.value)) return rulingBy("supported", site);
  const { evidence } = rulingBy("refuted", site);
  const isComparable = kind === "literal-result" && isSameLiteral(value, site.value) === false;
  return ruling(isComparable ? "refuted" : "not-provable", "", {
    ...evidence,
    summary: `${site.summary} The claim says ${JSON.stringify(value)}.`,
  });
}

/** A reviewer who names a function may mean the functions inside it too. */
function nestedDoubt({ claim, fact, packages }: Scope): Ruling | undefined {
  const inner = packages
    .flatMap(({ sites }) => sites)
    .find(
      ({ kind, standing, subject }) =>
        kind === fact.kind &&
        standing !== "fails" &&
        subject.binding?.startsWith(`${claim.binding}.`) &&
        agrees(subject, { ...claim, binding: undefined }),
    );
  if (!inner) return undefined;
  const summary = `That depends on ${inner.subject.binding}, which is a binding of its own: ${inner.summary}`;
  return rulingBy("not-provable", { ...inner, summary });
}

function withoutSites({ claim, fact, packages }: Scope): Ruling {
  const [facts] = packages as [PackageFacts];
  const others = facts.sites.filter(({ kind, subject }) => kind === fact.kind && subject.binding === claim.binding);
  const location = facts.bindings.find(({ name }) => name === claim.binding)?.location ?? { file: facts.file, line: 1 };
  if (fact.kind === "identical-branches")
    return ruling("refuted", `${claim.binding} has no conditional.`, { location });
  if (fact.kind === "package-reach")
    return ruling("refuted", `${packages.length > 1 ? claim.package : facts.name} imports nothing.`, { location });
  const names = others.map(({ subject }) => subjectName(subject));
  return ruling("not-provable", lacks(facts.name, `${fact.kind} site`, subjectName(claim), names), { location });
}

function unseen({ packages }: Scope): Ruling | undefined {
  const trail = packages.flatMap(({ blindSpots }) => blindSpots);
  const [first] = trail;
  if (!first) return undefined;
  const location = { file: first.file, line: first.line };
  return ruling("not-provable", `Some of this code was not analysed: ${first.note}`, {
    location,
    trail: trail.slice(0, 10),
  });
}

/** The reason, if there is one, that the scope could hold a card that we do not know of. */
function incompleteness(scope: Scope): Ruling | undefined {
  const { claim, fact, sites } = scope;
  const unknown = sites.filter(({ standing }) => standing === "unknown");
  const [first] = unknown;
  if (first) {
    const summary = `${unknown.length} of ${counted(sites.length, "site")} could not be judged. ${first.summary}`;
    return rulingBy("not-provable", { ...first, summary }, sites.length);
  }
  const nothing = `${claim.package} has no site where ${fact.kind} could hold, so nothing was examined.`;
  const hint = fact.keys.includes("flow") ? " Declare flows with --flows FILE, or facts.flows in the config." : "";
  return (
    unseen(scope) ??
    nestedDoubt(scope) ??
    (sites.length === 0 ? ruling("not-provable", nothing + hint, { examined: 0 }) : undefined)
  );
}

function absence(scope: Scope): Ruling {
  const { fact, sites, packages } = scope;
  const cards = sites.filter(({ standing }) => standing === "holds");
  const [first] = cards;
  if (first) {
    const more = cards.length > 1 ? ` And ${cards.length - 1} more.` : "";
    return rulingBy("refuted", { ...first, summary: first.summary + more }, sites.length);
  }
  const summary = `No ${fact.kind} at the ${counted(sites.length, "site")} examined, in ${counted(packages.length, "package")}.`;
  return incompleteness(scope) ?? ruling("supported", summary, { examined: sites.length });
}

function drained(scope: Scope, known: Packages): Ruling {
  const { claim, fact, sites } = scope;
  const cards = cardsOf(sites.filter(({ standing }) => standing === "holds"));
  const unlisted = new Set(cards);
  let doubt: Ruling | undefined;
  for (const listed of claim.cards ?? []) {
    if (typeof listed === "string") {
      const card = cards.find(({ id }) => id === listed);
      if (card) unlisted.delete(card);
      else doubt ??= ruling("not-provable", `No ${fact.kind} card in ${claim.package} has the id ${listed}.`);
      continue;
    }
    const inPackage = listed.package === undefined ? undefined : (known.one(listed.package) ?? listed.package);
    const isAimed = known.aimsAt(listed.target);
    const isMeant = (subject: Site["subject"]): boolean =>
      isAimed(subject) &&
      agrees(subject, { ...listed, target: undefined }) &&
      (inPackage === undefined || subject.package === inPackage);
    const meant = sites.filter(({ subject }) => isMeant(subject));
    for (const card of cards.filter(isMeant)) unlisted.delete(card);
    const { value } = listed;
    const valued = fact.kind === "literal-result" ? meant.find(({ standing }) => standing === "holds") : undefined;
    const ofValue = valued && value !== undefined ? withValue(valued, value, fact) : undefined;
    if (ofValue?.verdict === "refuted") return ofValue;
    if (ofValue?.verdict === "not-provable") doubt ??= ofValue;
    const [first] = meant;
    if (!first) doubt ??= ruling("not-provable", `${claim.package} has no ${fact.kind} site ${subjectName(listed)}.`);
    else if (meant.every(({ standing }) => standing === "fails"))
      return rulingBy(
        "refuted",
        { ...first, summary: `${subjectName(listed)} is listed, but: ${first.summary}` },
        sites.length,
      );
  }
  const [omitted] = unlisted;
  if (omitted) {
    const summary = `The list leaves out ${counted(unlisted.size, "card")}, such as ${omitted.id}: ${omitted.summary}`;
    return ruling("refuted", summary, { location: omitted.location, trail: omitted.evidence, examined: sites.length });
  }
  const summary = `The list is every ${fact.kind}: ${counted(cards.length, "card")}, of ${counted(sites.length, "site")} examined.`;
  return doubt ?? incompleteness(scope) ?? ruling("supported", summary, { examined: sites.length });
}
