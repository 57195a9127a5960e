import { CONSTRUCTOR_NAMES, isType, ownName, type SymbolFacts } from "../../languages/file-facts.ts";
import { languageOf } from "../../languages/registry.ts";
import { digest } from "../../model/digest.ts";
import { idOf, type SymbolRef, symbolsInside } from "../code/code-base.ts";
import { type Dependency, dependenciesIn } from "../code/edges.ts";
import type { Resolver } from "../code/resolver.ts";
import { familyOf } from "../code/scopes.ts";
import type { Anchor, UsedPrint } from "./anchor.ts";
import { copiesOf, wholeFiles } from "./copies.ts";
import type { Evidence } from "./evidence.ts";
import { recordTwins } from "./twins.ts";

export interface Usage {
  dependencies: Dependency[];
  /** Of the symbol and what it uses, those that their files go on to replace or alter. */
  rebound: SymbolRef[];
  /** The digest of the outside imports that it uses. */
  imports: string | undefined;
}

/** A symbol and its members. */
function withMembers(resolver: Resolver, { path, symbol }: SymbolRef): SymbolFacts[] {
  if (symbol.kind === "function" || symbol.kind === "method") return [symbol];
  const isInside = ({ line }: SymbolFacts): boolean =>
    symbol.spans.some(([first, last]) => first <= line && line <= last);
  return [symbol, ...symbolsInside(resolver.code, path, symbol.name).filter(isInside)];
}

/** What the code in a symbol's fingerprint uses from outside itself. */
export function usageOf(resolver: Resolver, ref: SymbolRef): Usage {
  const parts = withMembers(resolver, ref);
  const seen = new Set(parts);
  const dependencies: Dependency[] = [];
  const externals = new Set<string>();
  for (const part of parts) {
    const found = dependenciesIn(resolver, ref.path, part.name, part.references);
    for (const external of found.externals) externals.add(external);
    for (const dependency of found.dependencies.flatMap((each) => [each, ...constructorsBehind(resolver, each)])) {
      if (!seen.has(dependency.ref.symbol)) dependencies.push(dependency);
      seen.add(dependency.ref.symbol);
    }
  }
  const used = dependencies.filter((each) => !each.guess && !isOnlyAType(each.ref.symbol)).map((each) => each.ref);
  const rebound = [ref, ...used].filter(({ symbol }) => symbol.rebound);
  return { dependencies, rebound, imports: externals.size > 0 ? digest([...externals].join("\n")) : undefined };
}

/** As `Anchor.rebound`. */
export function reboundPrint({ symbol }: SymbolRef, { rebound }: Usage): string {
  if (rebound.length === 0) return "none";
  return `${symbol.rebound ? "own" : "uses"} ${digest(rebound.map((each) => each.symbol.rebound?.hash).join())}`;
}

/** Calling a type calls its constructor. */
function constructorsBehind(resolver: Resolver, { ref, relation, guess }: Dependency): Dependency[] {
  if (relation !== "calls" || !isType(ref.symbol.kind)) return [];
  return [ownName(ref.symbol), ...CONSTRUCTOR_NAMES].flatMap((name) => {
    // `init` is a constructor in Swift and `initialize` in Ruby, and ordinary methods elsewhere.
    if (name.startsWith("init") && familyOf(ref.path) !== (name === "init" ? "swift" : "ruby")) return [];
    const member = resolver.scopes.member({ kind: "symbol", ref }, name);
    return member?.kind === "symbol" && member.ref.symbol.kind === "method"
      ? [{ ref: member.ref, relation, guess }]
      : [];
  });
}

/** An enum is a set of constants, so a change to one is a change to what its users compute. */
export function isOnlyAType({ kind }: SymbolFacts): boolean {
  return kind === "module" || (isType(kind) && kind !== "enum");
}

/** An anchor for a symbol as it is now. `text` is the digest of the governing text. */
export function stampSymbol(resolver: Resolver, ref: SymbolRef, text: string): Anchor {
  const { path, symbol } = ref;
  const usage = usageOf(resolver, ref);
  const uses = usage.dependencies.map(({ ref: used, guess }): [string, UsedPrint] => [
    idOf(used),
    { hash: used.symbol.hash, shape: used.symbol.shape, isType: isOnlyAType(used.symbol), isGuess: guess },
  ]);
  return {
    hash: symbol.hash,
    shape: symbol.shape,
    text,
    uses: Object.fromEntries(uses),
    imports: usage.imports,
    rebound: languageOf(path)?.rebindings && reboundPrint(ref, usage),
    exposure: symbol.exposure,
    errors: resolver.code.facts(path)?.errorLines.length || undefined,
    twins: recordTwins({ path, name: symbol.name }, copiesOf(resolver.code, path, symbol)),
  };
}

/** An anchor for a whole file as it is now. Undefined if there is no such file. */
export async function stampFile(evidence: Evidence, path: string, text: string): Promise<Anchor | undefined> {
  const print = await evidence.filePrint(path);
  if (!print) return undefined;
  const copies = wholeFiles(await evidence.filesWithPrint(path, print.hash));
  const twins = recordTwins({ path, name: "" }, copies);
  return { hash: print.hash, shape: "", text, uses: {}, errors: print.errorLines.length || undefined, twins };
}
