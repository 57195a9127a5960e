import type { Definition } from "../../language.ts";
import type { SyntaxNode } from "../../syntax.ts";

/** An enum's constants. One with no value of its own counts on from the last that has one. */
export function enumerators(
  body: SyntaxNode,
  owner: string,
  conditionsOf: (node: SyntaxNode) => SyntaxNode[],
): Definition[] {
  const found: Definition[] = [];
  let countedFrom: SyntaxNode[] = [];
  let steps = [0];
  for (const node of body.allOfType("enumerator", "directive")) {
    const nameNode = node.type === "enumerator" ? node.ofType("identifier") : undefined;
    const hasValue = nameNode !== undefined && node.ofType("=") !== undefined;
    if (nameNode) {
      const context = [...conditionsOf(node), ...(hasValue ? [] : countedFrom)];
      const extra = hasValue ? "" : steps.join();
      found.push({ name: nameNode.text, owner, kind: "constant", node, nameNode, context, extra });
    }
    if (hasValue && conditionsOf(node).length === conditionsOf(body).length) [countedFrom, steps] = [[node], [0]];
    else if (nameNode && !hasValue) steps.push((steps.pop() as number) + 1);
    // A directive or a macro may add or hide constants, so where it stands counts.
    else
      [countedFrom, steps] = [
        [...countedFrom, node],
        [...steps, 0],
      ];
  }
  return found;
}
