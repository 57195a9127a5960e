import { readFileSync } from "node:fs";
import v8 from "node:v8";
import { Parser, type TreeCursor, Language as WasmGrammar } from "web-tree-sitter";
import { assetPath } from "../system/assets.ts";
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

export const PARSE_TIME_LIMIT_MS = 20_000;

let runtime: Promise<void> | undefined;
const parsers = new Map<string, Promise<(source: string) => SyntaxTree>>();

/** A parser for one grammar, loaded once in each thread. */
export function parserFor(grammar: Grammar): Promise<(source: string) => SyntaxTree> {
  let parser = parsers.get(grammar.name);
  if (!parser) {
    parser = load(grammar);
    parsers.set(grammar.name, parser);
  }
  return parser;
}

async function startRuntime(): Promise<void> {
  // V8's optimiser spends seconds and gigabytes on the giant lexer functions of some grammars, Swift's above all.
  v8.setFlagsFromString("--no-wasm-tier-up");
  v8.setFlagsFromString("--no-wasm-dynamic-tiering");
  await Parser.init({ locateFile: () => assetPath("grammars/web-tree-sitter.wasm") });
}

async function load(grammar: Grammar): Promise<(source: string) => SyntaxTree> {
  runtime ??= startRuntime();
  await runtime;
  const wasm = await WasmGrammar.load(readFileSync(assetPath(`grammars/tree-sitter-${grammar.name}.wasm`)));
  const parser = new Parser().setLanguage(wasm);
  return (source) => {
    const deadline = performance.now() + PARSE_TIME_LIMIT_MS;
    const tree = parser.parse(grammar.prepare?.(source) ?? source, null, {
      progressCallback: () => performance.now() > deadline,
    });
    if (!tree) {
      parser.reset();
      throw new UnparsableError("too-slow");
    }
    const cursor = tree.walk();
    try {
      return convert(cursor, source, grammar, tree.rootNode.hasError);
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

function convert(cursor: TreeCursor, source: string, grammar: Grammar, hasErrors: boolean): SyntaxTree {
  const root = new SyntaxNode(source, cursor.nodeType, true, "", 0, source.length, undefined);
  const tree: SyntaxTree = { root, comments: [], errors: root.type === ERROR ? [root] : [] };

  function readChildren(parent: SyntaxNode, depth: number): void {
    if (!cursor.gotoFirstChild()) return;
    if (depth > MAX_SYNTAX_DEPTH) throw new UnparsableError("too-deep");
    const children: SyntaxNode[] = [];
    let covered = parent.start;
    do {
      const { startIndex: start, endIndex: end } = cursor;
      keepHiddenText(parent, covered, start, children);
      covered = end;
      const type = hasErrors && cursor.nodeIsMissing ? MISSING : cursor.nodeType;
      if (grammar.comments.has(type) && !grammar.directive?.test(source.slice(start, end))) {
        tree.comments.push({ start, end });
        continue;
      }
      const node = new SyntaxNode(source, type, cursor.nodeIsNamed, cursor.currentFieldName ?? "", start, end, parent);
      if (type === ERROR || type === MISSING) tree.errors.push(node);
      children.push(node);
      readChildren(node, depth + 1);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    keepHiddenText(parent, covered, parent.end, children);
    parent.children = children;
  }

  readChildren(root, 0);
  // A missing token that the grammar hides has no node to point at.
  if (hasErrors && tree.errors.length === 0) tree.errors.push({ start: source.length, end: source.length });
  return tree;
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
