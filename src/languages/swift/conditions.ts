import { type SyntaxNode, walk } from "../syntax.ts";

/** For an offset, the `#if`, `#elseif` and `#else` lines that decide whether the code there is compiled. */
export function conditionFinder(root: SyntaxNode): (offset: number) => SyntaxNode[] {
  const directives: SyntaxNode[] = [];
  if (root.source.includes("#if")) walk(root, (node) => node.type !== "comment" || directives.push(node));
  return (offset) => {
    const open: SyntaxNode[][] = [];
    for (const directive of directives) {
      if (directive.start > offset) break;
      if (directive.text.startsWith("#if")) open.push([directive]);
      else if (directive.text.startsWith("#endif")) open.pop();
      else open.at(-1)?.push(directive);
    }
    return open.flat();
  };
}
