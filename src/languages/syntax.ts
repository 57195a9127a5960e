/** Cut from an array of objects, so that V8 sees one kind of array wherever children are read. */
const NO_CHILDREN: readonly SyntaxNode[] = [{} as SyntaxNode].slice(1);

/** A node of a parsed file. Plain JavaScript, so reading it never crosses into WebAssembly. */
export class SyntaxNode {
  children: readonly SyntaxNode[] = NO_CHILDREN;

  constructor(
    readonly source: string,
    readonly type: string,
    /** False for keywords and punctuation, whose type is their text. */
    readonly named: boolean,
    /** The grammar's name for this node's place in its parent, or "". */
    readonly field: string,
    readonly start: number,
    readonly end: number,
    readonly parent: SyntaxNode | undefined,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get namedChildren(): SyntaxNode[] {
    const { children } = this;
    const named: SyntaxNode[] = [];
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as SyntaxNode;
      if (child.named) named.push(child);
    }
    return named;
  }

  get previous(): SyntaxNode | undefined {
    return this.parent?.children[this.parent.children.indexOf(this) - 1];
  }

  get next(): SyntaxNode | undefined {
    return this.parent?.children[this.parent.children.indexOf(this) + 1];
  }

  /** The first child in this field. */
  child(field: string): SyntaxNode | undefined {
    const { children } = this;
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as SyntaxNode;
      if (child.field === field) return child;
    }
    return undefined;
  }

  childrenIn(field: string): SyntaxNode[] {
    return this.children.filter((child) => child.field === field);
  }

  /** The first child of one of these types. */
  ofType(...types: string[]): SyntaxNode | undefined {
    const { children } = this;
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as SyntaxNode;
      if (types.length === 1 ? child.type === types[0] : types.includes(child.type)) return child;
    }
    return undefined;
  }

  allOfType(...types: string[]): SyntaxNode[] {
    return this.children.filter((child) => types.includes(child.type));
  }
}

/** Text inside a node that the grammar gives no child for. Kept as a leaf, so no character escapes the fingerprint. */
export const HIDDEN_TEXT = "hidden_text";
export const ERROR = "ERROR";
/** A token that the parser had to invent. */
export const MISSING = "MISSING";

export interface Span {
  start: number;
  end: number;
}

export interface SyntaxTree {
  /** Without comments, so that no rule has to step over them. */
  root: SyntaxNode;
  /** In source order. */
  comments: Span[];
  errors: Span[];
}

/** Visits `node` and what is below it, in source order. Return false to skip a node's children. */
export function walk(node: SyntaxNode, visit: (node: SyntaxNode) => unknown): void {
  if (visit(node) === false) return;
  const { children } = node;
  for (let index = 0; index < children.length; index++) walk(children[index] as SyntaxNode, visit);
}

/** A file that is refused as a whole, because parsing it would take too long or overflow the stack. */
export class UnparsableError extends Error {
  constructor(readonly reason: "too-deep" | "too-slow") {
    super(reason);
  }
}

export const MAX_SYNTAX_DEPTH = 1000;
/** Below this length, even work that grows with its square ends within the time limit. */
export const LONG_SOURCE = 60_000;
