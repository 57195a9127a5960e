import { ERROR, MISSING, type Span, type SyntaxNode } from "../../syntax.ts";

/** A token or a group of tokens, on its way to become a node. */
export interface Piece extends Span {
  /** Keywords and punctuation have their text as their type. */
  type: string;
  /** Of a group, its opening bracket. */
  text: string;
  field?: string;
  children?: Piece[];
}

const TOKEN_TREE = /^token_tree(_pattern)?$/;
const WHOLE = /^((raw_)?string|char)_literal$/;
const KEYWORDS = new Set(
  `_ as async await break const continue dyn else enum extern false fn for if impl in let loop match mod move mut pub ref
  return static struct trait true type unsafe use where while`.split(/\s+/),
);
const WORD = /^(r#|\$)?[\p{XIDS}_]/u;
/** What one of the grammar's leaves is split into. `>>` may close two lists, and `prepare` hides some tokens. */
const PARTS = /(?:r#|\$)?[\p{XIDS}_]\p{XIDC}*|\d[\w.+-]*|[-=]>|[<>]|[-+*/%^&|!=]=|&&|\|\||::|\.+=?|\S/gu;
/** `pair.0.1` holds no fraction. */
const INDEX_PARTS = /\w+|\S/g;

/** The tokens of one of the grammar's token trees, its own brackets included. */
export function tokensOf(tree: SyntaxNode): Piece[] {
  const tokens: Piece[] = [];
  for (const node of tree.children) {
    const { type, start, end } = node;
    if (TOKEN_TREE.test(type)) tokens.push(joined("token_tree", tokensOf(node)));
    else if (WHOLE.test(type) || type === ERROR || type === MISSING) tokens.push({ type, text: "", start, end });
    else {
      const isIndex = type === "float_literal" && tokens.at(-1)?.type === ".";
      for (const { 0: text, index } of node.text.matchAll(isIndex ? INDEX_PARTS : PARTS))
        tokens.push({
          type: typeOf(text, tokens.at(-1)),
          text,
          start: start + index,
          end: start + index + text.length,
        });
    }
    const last = tokens.at(-1);
    if (last && type === "string_literal") last.text = node.text;
  }
  return tokens;
}

function typeOf(text: string, previous: Piece | undefined): string {
  if (previous?.type === "'") return "lifetime_name";
  if (/^\d/.test(text)) return "integer_literal";
  return WORD.test(text) && !KEYWORDS.has(text) ? "identifier" : text;
}

/** `children` is not empty. */
export function joined(type: string, children: Piece[]): Piece {
  const first = children[0] as Piece;
  const text = type === "token_tree" ? first.text : "";
  return { type, text, start: first.start, end: (children.at(-1) as Piece).end, children };
}

export function inField(field: string, piece: Piece): Piece {
  return { ...piece, field };
}

export function isGroup(piece: Piece | undefined, bracket: string): boolean {
  return piece?.type === "token_tree" && piece.text === bracket;
}

/** What is between a group's brackets. */
export function contents(group: Piece | undefined): Piece[] {
  return group?.children?.slice(1, -1) ?? [];
}

export function withContents(group: Piece, inner: Piece[]): Piece {
  const all = group.children ?? [];
  return { ...group, children: [...all.slice(0, 1), ...inner, ...all.slice(1).slice(-1)] };
}

export function isOneOf(piece: Piece | undefined, ...types: string[]): boolean {
  return piece !== undefined && types.includes(piece.type);
}

/** The index of the first piece at or after `from` that passes the test, or else the length. */
export function indexFrom(pieces: Piece[], from: number, test: (piece: Piece, at: number) => boolean): number {
  let at = from;
  while (at < pieces.length && !test(pieces[at] as Piece, at)) at++;
  return at;
}

/** After one of these an operator is binary, and `(` opens arguments. */
export function endsOperand(piece: Piece | undefined): boolean {
  return /^(identifier|token_tree|type_arguments|\w+_literal|\?|await|true|false)$/.test(piece?.type ?? "");
}
