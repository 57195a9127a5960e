import { openConditions } from "../shared/open-conditions.ts";
import { type SyntaxNode, walk } from "../syntax.ts";

/** For an offset, the `#if`, `#elseif` and `#else` lines that decide whether the code there is compiled. */
export function conditionFinder(root: SyntaxNode): (offset: number) => SyntaxNode[] {
  const directives: SyntaxNode[] = [];
  if (root.source.includes("#if")) walk(root, (node) => node.type !== "comment" || directives.push(node));
  return openConditions(directives, ({ text }) => /^#(if|endif)/.exec(text)?.[1] ?? "else");
}
