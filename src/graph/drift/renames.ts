import {
  decodeReference,
  isCalledImplicitly,
  lastName,
  outerName,
  ownName,
  type SymbolFacts,
} from "../../languages/file-facts.ts";
import type { ParsedFile } from "../../languages/parsed-file.ts";
import { type ReferenceSite, SELF } from "../../languages/references.ts";
import { derived } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { baseNameOf, folderOf } from "../../model/paths.ts";
import { type SymbolRef, symbolsInside } from "../code/code-base.ts";
import type { Resolver, Step } from "../code/resolver.ts";
import { familyOf } from "../code/scopes.ts";
import type { Evidence } from "./evidence.ts";
import type { PastSymbol, Vanished } from "./vanished.ts";

/** Which past symbol each of today's is assumed to be, while that is being tested. Recursion ends here. */
class Assumptions extends Map<SymbolFacts, PastSymbol> {
  /** How many calls away from the linked symbol the test is. */
  readonly depth: number;

  constructor(outer?: Assumptions) {
    super(outer);
    this.depth = outer ? outer.depth + 1 : 0;
  }
}

const MAX_CHAIN = 4;

const MAX_CANDIDATES = 10;
const MAX_RANKED = 100;

/**
 * Decides whether a symbol differs from a past one by renames alone. It puts the old names back wherever the code
 * refers to a renamed symbol, and requires the old fingerprint exactly: a wrong idea of a rename cannot pass.
 */
export class Renames {
  constructor(
    private readonly evidence: Evidence,
    private readonly resolver: Resolver,
    private readonly vanished: Vanished,
  ) {}

  /** `uses` is what `past` used, or undefined if that was not recorded. */
  async isSame(
    now: SymbolRef,
    past: PastSymbol,
    uses: readonly PastSymbol[] | undefined,
    assumed: Assumptions = new Assumptions(),
  ): Promise<boolean> {
    if (now.symbol.shape !== past.shape || this.changesWhoCallsIt(now, past)) return false;
    if (now.symbol.hash === past.hash) return !this.stillCallsOldName(now, past);
    const parsed = assumed.depth < MAX_CHAIN ? await this.evidence.parse(now.path) : undefined;
    if (!parsed) return false;

    const assumptions = new Assumptions(assumed).set(now.symbol, past);
    this.assumeOwners(now, past, assumptions);
    const oldNames = await this.oldMemberNames(parsed, now, past, assumptions);
    for (const { site, scope } of parsed.sitesIn(now.symbol.name)) {
      const { steps } = this.resolver.resolve(now.path, scope, site.path, site.isCall);
      for (const [index, step] of steps.entries()) {
        const offset = site.offsets[index] ?? -1;
        const isSpelt = step && offset >= 0 && site.path[index] === ownName(step.ref.symbol);
        if (!isSpelt || this.isDoubtfulRecursion(step, now, index)) continue;
        const origin = assumptions.get(step.ref.symbol) ?? (await this.originOf(step.ref, uses, assumptions));
        if (!origin) continue;
        assumptions.set(step.ref.symbol, origin);
        oldNames.set(offset, lastName(origin.name));
        if (index > 0 && !steps[index - 1]) restoreModuleName(site, index - 1, step.ref.path, origin.path, oldNames);
      }
    }
    return parsed.hashWithNames(now.symbol.name, oldNames) === past.hash;
  }

  /**
   * The old names of a type's constructors and renamed members, by offset. A member counts as renamed only if some
   * anchor knows it: otherwise its new name is a change to the type, which may now override something else.
   */
  private async oldMemberNames(
    parsed: ParsedFile,
    now: SymbolRef,
    past: PastSymbol,
    assumptions: Assumptions,
  ): Promise<Map<number, string>> {
    const oldNames = new Map(
      parsed.constructorNameOffsets(now.symbol.name).map((offset) => [offset, lastName(past.name)]),
    );
    for (const symbol of symbolsInside(this.resolver.code, now.path, now.symbol.name)) {
      const known = this.vanished.knownToAnchors(symbol.shape).filter((old) => old.name.startsWith(`${past.name}.`));
      const origin = await this.firstOrigin({ path: now.path, symbol }, known, assumptions);
      if (!origin) continue;
      assumptions.set(symbol, origin);
      for (const { nameNode } of parsed.definitionsOf(symbol.name)) {
        if (nameNode && !oldNames.has(nameNode.start)) oldNames.set(nameNode.start, lastName(origin.name));
      }
    }
    return oldNames;
  }

  /** The vanished symbol that `now` is the rename of. */
  private async originOf(
    now: SymbolRef,
    uses: readonly PastSymbol[] | undefined,
    assumed: Assumptions,
  ): Promise<PastSymbol | undefined> {
    const { vanished } = this;
    if (!uses) {
      const known = await this.firstOrigin(now, vanished.knownToAnchors(now.symbol.shape), assumed);
      return known ?? this.firstOrigin(now, await vanished.committedIn(now.path), assumed);
    }
    if (uses.some(({ path, name }) => path === now.path && name === now.symbol.name)) return undefined;
    const gone = uses.filter((past) => vanished.has(past));
    let origin = await this.firstOrigin(now, gone, assumed);
    // Editing a type prompts no confirmation, so what an anchor has for one may be long out of date.
    for (const type of gone.filter((past) => past.isType)) {
      origin ??= await this.firstOrigin(
        now,
        (await vanished.committedIn(type.path)).filter(({ name }) => name === type.name),
        assumed,
      );
    }
    return origin;
  }

  private async firstOrigin(
    now: SymbolRef,
    vanished: readonly PastSymbol[],
    assumed: Assumptions,
  ): Promise<PastSymbol | undefined> {
    const taken = [...assumed.values()];
    const candidates = likeliest(vanished, now.symbol)
      .filter((past) => past.shape === now.symbol.shape && familyOf(past.path) === familyOf(now.path))
      .filter((past) => !taken.some(({ path, name }) => path === past.path && name === past.name));
    const likelihood = (past: PastSymbol): number =>
      2 * Number(lastName(past.name) === ownName(now.symbol)) + Number(past.hash === now.symbol.hash);
    for (const past of candidates.sort((a, b) => likelihood(b) - likelihood(a)).slice(0, MAX_CANDIDATES)) {
      if (await this.isSame(now, past, undefined, assumed)) return past;
    }
    return undefined;
  }

  /** `__eq__` is not renamed to `__ne__`, nor `Admin.can` to `Guest.can` while `Admin` remains: the same body then answers other calls. */
  private changesWhoCallsIt({ symbol }: SymbolRef, past: PastSymbol): boolean {
    if (symbol.name === past.name) return false;
    const [oldName, newName] = [lastName(past.name), ownName(symbol)];
    if (oldName !== newName && (isCalledImplicitly(oldName) || isCalledImplicitly(newName))) return true;
    const oldOwner = outerName(past.name);
    if (oldOwner === "" || lastName(oldOwner) === lastName(symbol.owner)) return false;
    const kind = this.resolver.scopes.ownerOf(past.path, oldOwner)?.symbol.kind;
    return kind !== undefined && kind !== "module";
  }

  /** A member's owner was renamed, rather than the member moved to another type, only if the old owner is gone. */
  private assumeOwners(now: SymbolRef, past: PastSymbol, assumptions: Assumptions): void {
    const pastOwner = outerName(past.name);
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

/** After a sweeping move, thousands of vanished symbols have one shape. These are the first of each likelihood. */
function likeliest(vanished: readonly PastSymbol[], symbol: SymbolFacts): readonly PastSymbol[] {
  if (vanished.length <= MAX_RANKED) return vanished;
  const traits = ["name hash", "name", "hash", ""];
  const groups = traits.map((trait) => {
    const keyOf = (shape: string, name: string, hash: string): string =>
      `${shape} ${trait.includes("name") ? name : ""} ${trait.includes("hash") ? hash : ""}`;
    const byKey = derived(vanished, `by ${trait}`, () =>
      groupBy(vanished, (past) => keyOf(past.shape, lastName(past.name), past.hash)),
    );
    return byKey.get(keyOf(symbol.shape, ownName(symbol), symbol.hash))?.slice(0, MAX_RANKED) ?? [];
  });
  return [...new Set(groups.flat())];
}

/** In `tools.slug()`, the name before the symbol's follows its file, or its folder as in Go. */
function restoreModuleName(
  site: ReferenceSite,
  index: number,
  path: string,
  oldPath: string,
  oldNames: Map<number, string>,
): void {
  const namesOf = (file: string): string[] => [baseNameOf(file).replace(/\.\w+$/, ""), baseNameOf(folderOf(file))];
  const oldName = namesOf(oldPath)[namesOf(path).indexOf(site.path[index] ?? "")];
  const offset = site.offsets[index] ?? -1;
  if (oldName !== undefined && offset >= 0) oldNames.set(offset, oldName);
}
