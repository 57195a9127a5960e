import type { SyntaxNode } from "../syntax.ts";

/** One name that a `use` brings in. */
export interface UsePath {
  /** Ends in `*` for a glob. */
  segments: SyntaxNode[];
  alias: SyntaxNode | undefined;
}

/** `a::{self, b::c}` is `a` and `a::b::c`. A leading `::` is a segment. */
export function usePaths(tree: SyntaxNode | undefined, prefix: SyntaxNode[] = []): UsePath[] {
  if (!tree) return [];
  const global = tree.children[0]?.type === "::" ? tree.children.slice(0, 1) : [];
  const segments = [...prefix, ...global, ...namesIn(tree.child("path")), ...tree.allOfType("*")];
  if (tree.ofType("{")) return tree.allOfType("use_tree").flatMap((inner) => usePaths(inner, segments));
  if (segments.length > 1 && segments.at(-1)?.text === "self") segments.pop();
  const alias = tree.child("label");
  return [{ segments, alias: alias?.text === segments.at(-1)?.text ? undefined : alias }];
}

function namesIn(path: SyntaxNode | undefined): SyntaxNode[] {
  if (!path) return [];
  return path.type === "path" ? path.namedChildren.flatMap(namesIn) : [path];
}
