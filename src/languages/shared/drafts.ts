import { MAX_SYNTAX_DEPTH, type Span, SyntaxNode, UnparsableError } from "../syntax.ts";

/** A node as a hand-written parser builds it: from the leaves up, before its parent exists. */
export interface Draft extends Span {
  type: string;
  children?: Draft[];
  field?: string;
  /** Another spelling of the file, such as one in lower case, that the node's text is read from. */
  source?: string;
}

/** A node that spans its children, of which there is at least one. */
export function draftOf(type: string, children: Draft[]): Draft {
  return { type, start: children[0]?.start ?? 0, end: children.at(-1)?.end ?? 0, children };
}

export function checkDepth(depth: number): void {
  if (depth > MAX_SYNTAX_DEPTH) throw new UnparsableError("too-deep");
}

export function finish(draft: Draft, source: string, parent?: SyntaxNode, depth = 0): SyntaxNode {
  checkDepth(depth);
  const { type, field = "", start, end, children } = draft;
  const node = new SyntaxNode(draft.source ?? source, type, true, field, start, end, parent);
  if (children) node.children = children.map((child) => finish(child, source, node, depth + 1));
  return node;
}
