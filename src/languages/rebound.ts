import { digest } from "../model/digest.ts";
import { derived, remembered } from "../model/memo.ts";
import { lastName, outerName } from "./file-facts.ts";
import { Fingerprints } from "./fingerprint.ts";
import type { Definition, Language } from "./language.ts";
import { lastUpTo } from "./offsets.ts";
import { type Span, SyntaxNode } from "./syntax.ts";

/**
 * For each symbol whose name is bound again, or whose value is altered, below its declaration and outside its fingerprint: where that first happens,
 * and a digest of the statements. A type counts as bound again when one of its own members is.
 */
export function reboundSymbols(
  root: SyntaxNode,
  language: Language,
  declarations: ReadonlyMap<string, readonly Definition[]>,
): Map<string, { start: number; hash: string }> {
  const bySymbol = new Map<string, Definition[]>();
  for (const { path, node, alters } of language.rebindings?.(root) ?? []) {
    const name = path.join(".");
    const first = declarations.get(name)?.[0];
    if (!first || node.start < first.node.end) continue;
    if (alters && first.kind !== "constant" && first.kind !== "variable") continue;
    const statement: Definition = { name: lastName(name), owner: outerName(name), kind: first.kind, node };
    for (const symbol of [name, first.owner]) {
      const own = declarations.get(symbol) ?? [];
      if (meets(own, first.node) && !meets(own, node)) remembered(bySymbol, symbol, () => []).push(statement);
    }
  }
  if (bySymbol.size === 0) return new Map();
  // Apart from the file's tokens, whose ranges the fingerprints rest on.
  const nothing = new SyntaxNode(root.source, root.type, true, "", 0, 0, undefined);
  const prints = new Fingerprints(nothing, [...bySymbol.values()].flat(), language);
  return new Map(
    [...bySymbol].map(([symbol, statements]) => {
      // Without the symbol's own names, so that a rename changes nothing.
      const hashes = statements.map((each) => prints.ofSymbol([each])).map(({ twinKey, hash }) => twinKey ?? hash);
      return [symbol, { start: statements[0]?.node.start ?? 0, hash: digest(hashes.join()) }];
    }),
  );
}

/** A variable can have thousands of declarations. They are in source order. */
function meets(declarations: readonly Definition[], { start, end }: Span): boolean {
  const starts = derived(declarations, "starts", () => declarations.map(({ node }) => node.start));
  return (declarations[lastUpTo(starts, end - 1)]?.node.end ?? 0) > start;
}
