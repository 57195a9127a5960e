import { decodeReference, lastName, ownName, type SymbolFacts } from "../../languages/file-facts.ts";
import { SELF } from "../../languages/references.ts";
import { parseCodeLocator } from "../../model/locator.ts";
import { groupBy } from "../../model/order.ts";
import { findSymbol, type SymbolRef } from "../code/code-base.ts";
import type { Resolver, Step } from "../code/resolver.ts";
import { familyOf } from "../code/scopes.ts";
import type { Anchor, Print } from "./anchor.ts";
import type { Evidence } from "./evidence.ts";
import type { Place } from "./twins.ts";

/** A symbol as an anchor remembers it. */
export interface PastSymbol extends Place, Print {}

/** Which past symbol each of today's is assumed to be, while that is being tested. Recursion ends here. */
type Assumptions = ReadonlyMap<SymbolFacts, PastSymbol>;

const MAX_CHAIN = 6;

export function pastSymbol(id: string, { hash, shape }: Print): PastSymbol | undefined {
  const locator = parseCodeLocator(id);
  return locator?.kind === "sym" ? { path: locator.path, name: locator.name, hash, shape } : undefined;
}

export function pastUses(anchor: Anchor): PastSymbol[] {
  return Object.entries(anchor.uses).flatMap(([id, print]) => pastSymbol(id, print) ?? []);
}

/**
 * Decides whether a symbol differs from a past one by renames alone. It puts the old names back wherever the code
 * refers to a renamed symbol, and requires the old fingerprint exactly: a wrong idea of a rename cannot pass.
 */
export class Renames {
  private vanishedByShape: Map<string, PastSymbol[]> | undefined;

  /** `remembered` lists every symbol that any anchor knows, which can explain a rename two calls away. */
  constructor(
    private readonly evidence: Evidence,
    private readonly resolver: Resolver,
    private readonly remembered: () => PastSymbol[],
  ) {}

  /** `uses` is what `past` used, or undefined if that was not recorded. */
  async isSame(
    now: SymbolRef,
    past: PastSymbol,
    uses: readonly PastSymbol[] | undefined,
    assumed: Assumptions = new Map(),
  ): Promise<boolean> {
    if (now.symbol.shape !== past.shape) return false;
    if (now.symbol.hash === past.hash) return !this.stillCallsOldName(now, past);
    const parsed = assumed.size < MAX_CHAIN ? await this.evidence.parse(now.path) : undefined;
    if (!parsed) return false;

    const assumptions = new Map(assumed).set(now.symbol, past);
    this.assumeOwners(now, past, assumptions);
    const oldNames = new Map<number, string>();
    for (const offset of parsed.constructorNameOffsets(now.symbol.name)) oldNames.set(offset, lastName(past.name));
    for (const { site, scope } of parsed.sitesIn(now.symbol.name)) {
      const { steps } = this.resolver.resolve(now.path, scope, site.path, site.isCall);
      for (const [index, step] of steps.entries()) {
        const offset = site.offsets[index] ?? -1;
        if (
          !step ||
          offset < 0 ||
          site.path[index] !== ownName(step.ref.symbol) ||
          this.isDoubtfulRecursion(step, now, index)
        )
          continue;
        const origin = assumptions.get(step.ref.symbol) ?? (await this.originOf(step.ref, uses, assumptions));
        if (!origin) continue;
        assumptions.set(step.ref.symbol, origin);
        oldNames.set(offset, lastName(origin.name));
      }
    }
    return parsed.hashWithNames(now.symbol.name, oldNames) === past.hash;
  }

  private exists({ path, name }: Place): boolean {
    return findSymbol(this.resolver.code, path, name) !== undefined;
  }

  /** The vanished symbol that `now` is the rename of. */
  private async originOf(
    now: SymbolRef,
    uses: readonly PastSymbol[] | undefined,
    assumed: Assumptions,
  ): Promise<PastSymbol | undefined> {
    if (uses?.some(({ path, name }) => path === now.path && name === now.symbol.name)) return undefined;
    this.vanishedByShape ??= groupBy(
      this.remembered().filter((past) => !this.exists(past)),
      (past) => past.shape,
    );
    const taken = [...assumed.values()];
    const candidates = (uses?.filter((past) => !this.exists(past)) ?? this.vanishedByShape.get(now.symbol.shape) ?? [])
      .filter((past) => past.shape === now.symbol.shape && familyOf(past.path) === familyOf(now.path))
      .filter((past) => !taken.some(({ path, name }) => path === past.path && name === past.name));
    const keepsName = (past: PastSymbol): number => Number(lastName(past.name) === ownName(now.symbol));
    for (const past of candidates.sort((a, b) => keepsName(b) - keepsName(a)).slice(0, 10)) {
      if (await this.isSame(now, past, undefined, assumed)) return past;
    }
    return undefined;
  }

  /** A member's owner was renamed, rather than the member moved to another type, only if the old owner is gone. */
  private assumeOwners(now: SymbolRef, past: PastSymbol, assumptions: Map<SymbolFacts, PastSymbol>): void {
    const pastOwner = past.name.slice(0, Math.max(past.name.lastIndexOf("."), 0));
    if (pastOwner === "" || now.symbol.owner === "" || pastOwner === now.symbol.owner) return;
    const { scopes } = this.resolver;
    const owner = scopes.ownerOf(now.path, now.symbol.owner);
    if (!owner || scopes.ownerOf(past.path, pastOwner) || scopes.ownerOf(now.path, pastOwner)) return;
    const assumedOwner = { path: past.path, name: pastOwner, hash: "", shape: "" };
    assumptions.set(owner.symbol, assumedOwner);
    this.assumeOwners(owner, assumedOwner, assumptions);
  }

  /**
   * `other.size()` inside `size` is recursion in a tree, and delegation in a wrapper, where renaming the call changes
   * what is called. It counts as recursion only in a type that mentions itself.
   */
  private isDoubtfulRecursion({ ref, guess }: Step, now: SymbolRef, index: number): boolean {
    if (!guess || index === 0 || ref.symbol !== now.symbol) return false;
    const { owner } = now.symbol;
    const members = (this.resolver.code.facts(now.path)?.symbols ?? []).filter(
      (each) => each.name === owner || each.owner === owner,
    );
    return !members.some((each) =>
      each.references.some((reference) => decodeReference(reference).path.includes(lastName(owner))),
    );
  }

  /** A recursive function whose declaration alone was renamed keeps its fingerprint, and no longer calls itself. */
  private stillCallsOldName({ path, symbol }: SymbolRef, past: PastSymbol): boolean {
    const oldName = lastName(past.name);
    if (oldName === ownName(symbol)) return false;
    return symbol.references.map(decodeReference).some(({ path: names, isCall }) => {
      const namesItself =
        names.at(-1) === oldName &&
        (names.length === 1 ? symbol.owner === "" : names.length === 2 && names[0] === SELF);
      if (!isCall || !namesItself) return false;
      const { steps, external } = this.resolver.resolve(path, symbol.name, names, isCall);
      return steps.at(-1) === undefined && external === undefined;
    });
  }
}
