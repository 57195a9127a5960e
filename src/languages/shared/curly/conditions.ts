import { type SyntaxNode, walk } from "../../syntax.ts";
import { openConditions } from "../open-conditions.ts";
import { directiveName } from "./pieces.ts";

export function directivesOf(root: SyntaxNode): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  walk(root, (node) => {
    if (node.type === "directive") found.push(node);
    return node.type !== "directive";
  });
  return found;
}

/** Gives the `#if`, `#elif` and `#else` lines that decide whether a node is compiled. `guard` is left out. */
export function conditionFinder(
  directives: readonly SyntaxNode[],
  guard?: SyntaxNode,
): (node: SyntaxNode) => SyntaxNode[] {
  const conditionsAt = openConditions(directives, directiveName);
  return (node) => conditionsAt(node.start - 1).filter((directive) => directive !== guard);
}
