import type { SyntaxNode } from "../syntax.ts";

function compactText(node: SyntaxNode): string {
  return node.children.length === 0 ? node.text : node.children.map(compactText).join(" ");
}

/** Sorts each run of neighbours whose order means nothing, such as imports or modifiers. */
export function sortedRuns(
  nodes: readonly SyntaxNode[],
  isUnordered: (node: SyntaxNode) => boolean,
  keyOf: (node: SyntaxNode) => string = compactText,
): readonly SyntaxNode[] {
  if (!nodes.some(isUnordered)) return nodes;
  const result: SyntaxNode[] = [];
  let run: [key: string, node: SyntaxNode][] = [];
  for (const node of [...nodes, undefined]) {
    if (node && isUnordered(node)) {
      run.push([keyOf(node), node]);
      continue;
    }
    for (const [, sorted] of run.sort(([a], [b]) => Number(a > b) - Number(a < b))) result.push(sorted);
    run = [];
    if (node) result.push(node);
  }
  return result;
}
