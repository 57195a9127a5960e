import type { Span } from "../../syntax.ts";

/** A node while the tree is still being built. Keywords and punctuation have their text as their type. */
export interface Piece extends Span {
  type: string;
  /** "" for an inner node. */
  text: string;
  children: Piece[];
  field?: string;
}

/** What a piece and a finished syntax node have in common, for questions that are asked of both. */
export interface Shape {
  readonly type: string;
  readonly text: string;
  readonly children: readonly Shape[];
}

export function wrap(type: string, children: Piece[]): Piece {
  return { type, text: "", children, start: children[0]?.start ?? 0, end: children.at(-1)?.end ?? 0 };
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

export function isOneOf(node: Shape | undefined, types: ReadonlySet<string>): boolean {
  return node !== undefined && types.has(node.type);
}

/** `a`, `a::b`, `a<T>` and `operator+`. */
export const NAMES = words("identifier member generic operator_name");

/** What lies between a pair of brackets. */
export function inside<Node extends { children: readonly Node[] }>(group: Node): Node[] {
  return group.children.slice(1, -1);
}

/** Replaces what lies between a pair of brackets. */
export function refill(group: Piece, content: Piece[]): Piece {
  group.children = [group.children[0] as Piece, ...content, group.children.at(-1) as Piece];
  return group;
}

/** `ifdef`, for `# ifdef A`. "" for anything but a directive. */
export function directiveName(node: Shape | undefined): string {
  return node?.type === "directive" ? (node.children[1]?.text ?? "") : "";
}

export function isUpperCase(name: string): boolean {
  return /^_*[A-Z][A-Z\d_]+$/.test(name);
}

/** Without running the preprocessor, only its spelling tells a macro or a compiler's extension from a name. */
export function looksLikeMacro(node: Shape | undefined): boolean {
  const name = node?.type === "declarator" || node?.type === "call" ? node.children[0] : node;
  return name?.type === "identifier" && (isUpperCase(name.text) || /^(?:__|_[A-Z])/.test(name.text));
}

export function splitAtCommas<Node extends Shape>(nodes: readonly Node[]): Node[][] {
  const parts: Node[][] = [[]];
  for (const node of nodes) {
    if (node.type === ",") parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return parts;
}
