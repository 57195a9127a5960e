import { ERROR, MAX_SYNTAX_DEPTH, MISSING, SyntaxNode, type SyntaxTree, UnparsableError } from "../../syntax.ts";
import { Cursor, type Draft } from "./cursor.ts";
import { member } from "./items.ts";
import { tokenize } from "./lexer.ts";

/**
 * Rust has a parser of its own for two reasons. The bundled tree-sitter grammar predates `let … else`, generic
 * associated types and let chains. And no tree-sitter grammar parses the arguments of macros, which rustfmt reformats
 * and which hold many of a function's calls.
 */
export function parse(source: string): SyntaxTree {
  const { tokens, comments } = tokenize(source);
  const cursor = new Cursor(tokens);
  cursor.sequence("", member);
  const root = new SyntaxNode(source, "source_file", true, "", 0, source.length, undefined);
  const tree: SyntaxTree = { root, comments, errors: [] };

  function adopt(parent: SyntaxNode, drafts: readonly Draft[], depth: number): void {
    if (depth > MAX_SYNTAX_DEPTH) throw new UnparsableError("too-deep");
    parent.children = drafts.map(({ type, named, field, start, end, children }) => {
      const node = new SyntaxNode(source, type, named, field, start, end, parent);
      if (type === ERROR || type === MISSING) tree.errors.push(node);
      if (children.length > 0) adopt(node, children, depth + 1);
      return node;
    });
  }

  adopt(root, cursor.nodes, 0);
  return tree;
}
