import { lastUpTo } from "../offsets.ts";
import type { SyntaxNode } from "../syntax.ts";

/** A list that shares its tail, since thousands of `#if` lines can be open at once. */
interface Branch {
  directive: SyntaxNode;
  /** The line before it in the same conditional, or else `outer`. */
  previous: Branch | undefined;
  outer: Branch | undefined;
}

/** For an offset, the `#if`, `#elif` and `#else` lines that decide whether the code there is compiled. */
export function openConditions(
  directives: readonly SyntaxNode[],
  nameOf: (directive: SyntaxNode) => string,
): (offset: number) => SyntaxNode[] {
  let open: Branch | undefined;
  const branches = directives.map((directive) => {
    const name = nameOf(directive);
    if (name.startsWith("if")) open = { directive, previous: open, outer: open };
    else if (name.startsWith("el")) open &&= { directive, previous: open, outer: open.outer };
    else if (name === "endif") open = open?.outer;
    return open;
  });
  const starts = directives.map(({ start }) => start);
  return (offset) => {
    const lines: SyntaxNode[] = [];
    for (let branch = branches[lastUpTo(starts, offset)]; branch; branch = branch.previous)
      lines.push(branch.directive);
    return lines.reverse();
  };
}
