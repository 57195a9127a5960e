import { SyntaxNode, walk } from "../../syntax.ts";
import { withItems, withTypeFields } from "./items.ts";
import { tidied, withoutLayout } from "./layout.ts";
import { withAttributeItems, withNames } from "./names.ts";
import { contents, joined, type Piece, tokensOf, withContents } from "./tokens.ts";

const NAMED = /^(identifier|attribute|\w+_\w+)$/;

/**
 * The grammar leaves the arguments of macros and attributes as bare tokens, but they hold calls and whole items, and
 * rustfmt reformats them. This gives them that much structure, in place.
 */
export function readMacros(root: SyntaxNode): void {
  walk(root, (node) => {
    if (node.type === "token_tree_pattern") adopt(node, asMatcher(tokensOf(node)));
    else if (node.type === "token_tree" && node.children.length > 0) {
      const tree = joined(node.type, tokensOf(node));
      const inner = withContents(tree, withoutLayout(contents(tree)));
      const tidy = node.parent?.type === "macro_rule" ? tidied({ ...inner, text: "{" }) : inner;
      adopt(node, structured(tidy, root.source).children ?? []);
    } else return true;
    return false;
  });
}

/** Every token of a matcher counts, and none is a reference. */
function asMatcher(pieces: Piece[]): Piece[] {
  return pieces.flatMap((piece) => (piece.children ? asMatcher(piece.children) : { ...piece, type: "matcher_token" }));
}

function structured(piece: Piece, source: string): Piece {
  if (!piece.children || piece.type === "visibility_modifier") return piece;
  if (piece.type === "token_tree") return withContents(piece, sequence(contents(piece), source));
  const inner = piece.children.map((child) => structured(child, source));
  const name = inner.findIndex((child) => child.field === "name") + 1;
  const parts = [...inner.slice(0, name), ...withNames(inner.slice(name), source)];
  return { ...piece, children: withTypeFields(piece.type, parts) };
}

function sequence(pieces: Piece[], source: string): Piece[] {
  const inner = withItems(withAttributeItems(pieces)).map((piece) => structured(piece, source));
  return withNames(inner, source);
}

function adopt(parent: SyntaxNode, pieces: Piece[]): void {
  parent.children = pieces.map(({ type, field = "", start, end, children }) => {
    const node = new SyntaxNode(parent.source, type, NAMED.test(type), field, start, end, parent);
    if (children) adopt(node, children);
    return node;
  });
}
