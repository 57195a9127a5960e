import { type SyntaxNode, walk } from "../syntax.ts";

/** One name that a `use` brings in. */
export interface UsePath {
  /** Ends in `*` for a glob. */
  segments: SyntaxNode[];
  alias: SyntaxNode | undefined;
}

/**
 * `a::{self, b::c}` is `a` and `a::b::c`. A leading `::` is a segment. It reads leaves, since inside a macro a `use`
 * has no more structure than that.
 */
export function usePaths(item: SyntaxNode): UsePath[] {
  const leaves: SyntaxNode[] = [];
  const keyword = item.children.findIndex((child) => child.text === "use" || child.text === "crate");
  for (const child of item.children.slice(keyword + 1))
    walk(child, (node) => node.children.length > 0 || leaves.push(node));

  const paths: UsePath[] = [];
  const prefixes: SyntaxNode[][] = [];
  let own: SyntaxNode[] = [];
  let alias: SyntaxNode | undefined;
  for (const [index, leaf] of leaves.entries()) {
    const prefix = prefixes.at(-1) ?? [];
    if (/^[{},;]$/.test(leaf.text)) {
      if (leaf.text === "{") prefixes.push([...prefix, ...own]);
      else if (own.length > 0) paths.push(usePath([...prefix, ...own], alias));
      if (leaf.text === "}") prefixes.pop();
      own = [];
      alias = undefined;
    } else if (leaves[index - 1]?.text === "as") alias = leaf;
    else if (leaf.text === "::" ? prefix.length + own.length === 0 : leaf.text !== "as") own.push(leaf);
  }
  return paths;
}

function usePath(segments: SyntaxNode[], alias: SyntaxNode | undefined): UsePath {
  if (segments.length > 1 && segments.at(-1)?.text === "self") segments.pop();
  return { segments, alias: alias?.text === segments.at(-1)?.text ? undefined : alias };
}
