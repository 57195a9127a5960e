import type { Grammar } from "./language.ts";
import {
  ERROR,
  HIDDEN_TEXT,
  MAX_SYNTAX_DEPTH,
  MISSING,
  SyntaxNode,
  type SyntaxTree,
  UnparsableError,
} from "./syntax.ts";

/**
 * Copies a tree out of tree-sitter's memory by reading its structures in place. Its cursor crosses into WebAssembly
 * eight times for each node, which costs more than the parse. The offsets are those of the pinned web-tree-sitter;
 * tests/languages/tree-reader.test.ts compares the result with the cursor's for every grammar.
 */

/** Byte offsets in a grammar. */
const LANGUAGE = {
  symbolCount: 4,
  aliasCount: 8,
  productionCount: 28,
  fieldCount: 32,
  aliasRowLength: 36,
  symbolNames: 56,
  fieldNames: 60,
  fieldSlices: 64,
  fieldEntries: 68,
  symbolFlags: 72,
  aliases: 84,
};
/** Byte offsets in a node. Its children's slots lie just before it. */
const NODE = { padding: 4, size: 16, errorCost: 32, childCount: 36, symbol: 40, flags: 44, production: 66 };
/** A slot holds a node's address or, with its lowest bit set, a whole small leaf. */
const SLOT = { length: 8, symbol: 1, padding: 6, size: 7 };
const VISIBLE = 1;
const NAMED = 2;
const EXTRA = 4;
const NODE_MISSING = 512;
const LEAF_MISSING = 16;

/** What a rule of the grammar says about each of its children, by place: 0 or "" where it says nothing. */
interface Production {
  aliases: number[];
  fields: string[];
}

export class TreeReader {
  private readonly productions: (Production | undefined)[];
  private readonly isComment: boolean[];
  private readonly types: string[];
  private readonly fields: string[];
  /** The children of every node being read. Each node takes an exact copy of its own, which spares the collector. */
  private readonly pending: SyntaxNode[] = [];
  private view: DataView;
  private tree!: SyntaxTree;
  /** How far the children of the node being read have covered its text. */
  private covered = 0;
  private hiddenMissingAt: number | undefined;

  constructor(
    private readonly memory: { readonly buffer: ArrayBuffer },
    /** Of the compiled grammar. */
    private readonly address: number,
    private readonly grammar: Grammar,
  ) {
    this.view = new DataView(memory.buffer);
    const count = (offset: number): number => this.word(address + offset);
    this.productions = Array.from({ length: count(LANGUAGE.productionCount) });
    this.types = this.names(LANGUAGE.symbolNames, count(LANGUAGE.symbolCount) + count(LANGUAGE.aliasCount));
    this.fields = count(LANGUAGE.fieldCount) ? this.names(LANGUAGE.fieldNames, count(LANGUAGE.fieldCount) + 1) : [];
    this.isComment = this.types.map((type) => grammar.comments.has(type));
  }

  /** `address` is that of a parsed tree, which starts with the slot of its root. */
  read(address: number, source: string): SyntaxTree {
    // The buffer is replaced whenever the memory grows.
    this.view = new DataView(this.memory.buffer);
    const node = this.word(address);
    const type = this.types[this.half(node + NODE.symbol)] ?? ERROR;
    const root = new SyntaxNode(source, type, true, "", 0, source.length, undefined);
    const tree: SyntaxTree = { root, comments: [], errors: root.type === ERROR ? [root] : [] };
    this.tree = tree;
    this.hiddenMissingAt = undefined;
    this.pending.length = 0;
    this.readChildren(node, 0, root, 0);
    // A missing token that the grammar hides has no node to point at.
    const at = this.hiddenMissingAt ?? source.length;
    if (this.word(node + NODE.errorCost) > 0 && tree.errors.length === 0) tree.errors.push({ start: at, end: at });
    return tree;
  }

  private word(address: number): number {
    return this.view.getUint32(address, true);
  }

  private half(address: number): number {
    return this.view.getUint16(address, true);
  }

  /** One of the grammar's lists of C strings. */
  private names(list: number, count: number): string[] {
    const heap = Buffer.from(this.memory.buffer);
    const first = this.word(this.address + list);
    return Array.from({ length: count }, (_, index) => {
      const start = this.word(first + 4 * index);
      let end = start;
      while (heap[end]) end++;
      return interned(heap.toString("utf8", start, end));
    });
  }

  /** `position` is where the node's padding starts, in characters. */
  private readChildren(address: number, position: number, parent: SyntaxNode, depth: number): void {
    if (depth > MAX_SYNTAX_DEPTH) throw new UnparsableError("too-deep");
    const { pending } = this;
    const first = pending.length;
    const commentsBefore = this.tree.comments.length;
    this.covered = parent.start;
    this.collect(address, position, parent, "", depth);
    if (pending.length === first && this.tree.comments.length === commentsBefore) return;
    keepHiddenText(parent, this.covered, parent.end, pending);
    parent.children = taken(pending, first);
  }

  /** Appends the visible nodes below one node, which may itself be hidden. */
  private collect(address: number, from: number, parent: SyntaxNode, outerField: string, depth: number): void {
    const { view, tree, pending } = this;
    const count = view.getUint32(address + NODE.childCount, true);
    const number = view.getUint16(address + NODE.production, true);
    const { aliases, fields } = this.productions[number] ?? this.readProduction(number);
    let position = from;
    let place = 0;
    for (let slot = address - count * SLOT.length; slot < address; slot += SLOT.length) {
      const child = view.getInt32(slot, true);
      const isLeaf = (child & 1) === 1;
      const flags = isLeaf ? (child & 0xff) >> 1 : view.getUint16(child + NODE.flags, true);
      // Lengths are in bytes of UTF-16.
      const padding = isLeaf ? view.getUint8(slot + SLOT.padding) : view.getInt32(child + NODE.padding, true);
      const size = isLeaf ? view.getUint8(slot + SLOT.size) : view.getInt32(child + NODE.size, true);
      const start = position + (padding >> 1);
      const end = start + (size >> 1);
      const isExtra = (flags & EXTRA) !== 0;
      const alias = isExtra || place >= aliases.length ? 0 : (aliases[place] as number);
      const field = isExtra ? "" : (place < fields.length && fields[place]) || outerField;
      const hasChildren = !isLeaf && view.getInt32(child + NODE.childCount, true) > 0;
      const isMissing = (flags & (isLeaf ? LEAF_MISSING : NODE_MISSING)) !== 0;
      if (!isExtra) place++;

      if (alias === 0 && (flags & VISIBLE) === 0) {
        if (hasChildren) this.collect(child, position, parent, field, depth);
        else if (isMissing) this.hiddenMissingAt ??= start;
      } else {
        const symbol = alias || (isLeaf ? view.getUint8(slot + SLOT.symbol) : this.half(child + NODE.symbol));
        if (this.covered < start) keepHiddenText(parent, this.covered, start, pending);
        if (!isMissing && this.isComment[symbol] && !this.grammar.directive?.test(parent.source.slice(start, end))) {
          tree.comments.push({ start, end });
        } else {
          const type = isMissing ? MISSING : (this.types[symbol] ?? ERROR);
          const isNamed = alias === 0 ? (flags & NAMED) !== 0 : this.isNamedAlias(alias);
          const node = new SyntaxNode(parent.source, type, isNamed, field, start, end, parent);
          if (isMissing || type === ERROR) tree.errors.push(node);
          pending.push(node);
          if (hasChildren) this.readChildren(child, position, node, depth + 1);
        }
        this.covered = end;
      }
      position = end;
    }
  }

  private readProduction(number: number): Production {
    const places = number === 0 ? 0 : this.half(this.address + LANGUAGE.aliasRowLength);
    const row = this.word(this.address + LANGUAGE.aliases) + 2 * number * places;
    const production: Production = { aliases: [], fields: [] };
    for (let place = 0; place < places; place++) {
      production.aliases.push(this.half(row + 2 * place));
      production.fields.push(this.fieldAt(number, place) ?? "");
    }
    this.productions[number] = production;
    return production;
  }

  private isNamedAlias(alias: number): boolean {
    return this.view.getUint8(this.word(this.address + LANGUAGE.symbolFlags) + 3 * alias + 1) !== 0;
  }

  private fieldAt(production: number, place: number): string | undefined {
    if (this.word(this.address + LANGUAGE.fieldCount) === 0) return undefined;
    const slice = this.word(this.address + LANGUAGE.fieldSlices) + 4 * production;
    const first = this.word(this.address + LANGUAGE.fieldEntries) + 4 * this.half(slice);
    for (let entry = first, end = first + 4 * this.half(slice + 2); entry < end; entry += 4) {
      // The child's place, then a byte that is set when the field belongs to a node further down.
      if (this.half(entry + 2) === place) return this.fields[this.half(entry)];
    }
    return undefined;
  }
}

/** Removes the nodes from `first` on. Most parents have few children, and a literal is far cheaper than a call. */
function taken(nodes: SyntaxNode[], first: number): SyntaxNode[] {
  const count = nodes.length - first;
  const one = nodes[first] as SyntaxNode;
  const children =
    count === 1
      ? [one]
      : count === 2
        ? [one, nodes[first + 1] as SyntaxNode]
        : count === 3
          ? [one, nodes[first + 1] as SyntaxNode, nodes[first + 2] as SyntaxNode]
          : nodes.slice(first);
  while (nodes.length > first) nodes.pop();
  return children;
}

/** V8 keeps one copy of each property name, and then compares it with a literal by address instead of by content. */
function interned(text: string): string {
  return Object.keys({ [text]: true })[0] as string;
}

function keepHiddenText(parent: SyntaxNode, from: number, to: number, children: SyntaxNode[]): void {
  const { source } = parent;
  let start = from;
  while (start < to && isLayout(source, start)) start++;
  if (start >= to) return;
  let end = to;
  while (isLayout(source, end - 1)) end--;
  children.push(new SyntaxNode(source, HIDDEN_TEXT, false, "", start, end, parent));
}

/** White space, or the backslash of a line continuation. */
function isLayout(source: string, offset: number): boolean {
  const code = source.charCodeAt(offset);
  return code <= 32 || (code === 92 && source.charCodeAt(offset + 1) === 10);
}
