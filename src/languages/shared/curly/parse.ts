import { MAX_SYNTAX_DEPTH, type Span, SyntaxNode, type SyntaxTree, UnparsableError } from "../../syntax.ts";
import { nestBrackets, setAsideUnbalancedBranches } from "./brackets.ts";
import { parseDeclarations } from "./declarations.ts";
import type { Dialect } from "./dialect.ts";
import { Lexer } from "./lexer.ts";
import { nestAngles } from "./names.ts";
import { directiveName, type Piece } from "./pieces.ts";
import { parseExpressions } from "./statements.ts";

/**
 * A tolerant parser for C, C++ and C#. Before preprocessing, their source follows no grammar: a macro or an `#if` can
 * stand anywhere. So this one only finds brackets, declarations, statements and dotted names, and keeps every token.
 * Its syntax errors are unmatched brackets, and strings and comments that never end.
 */
export function parseCurly(source: string, dialect: Dialect): SyntaxTree {
  const lexer = new Lexer(source, dialect);
  const tokens = lexer.readAll();
  for (const token of tokens) if (token.type === "directive") parseDirective(token, dialect);
  const errors: Span[] = [];
  const children = parseDeclarations(nestBrackets(setAsideUnbalancedBranches(tokens), errors), dialect, source);
  const root = toNode({ type: "file", text: "", start: 0, end: source.length, children }, source, undefined, 0);
  return { root, comments: lexer.comments, errors };
}

function parseDirective(directive: Piece, dialect: Dialect): void {
  if (directiveName(directive) !== "define") return;
  const [name, next] = directive.children.slice(2);
  const errors: Span[] = [];
  const body = nestBrackets(directive.children.slice(3), errors);
  // `#define A(x)` takes an argument, and `#define A (x)` does not.
  const takesArguments = next?.type === "(" && next.start === name?.end;
  if (takesArguments) next.field = "parameters";
  // A macro is free to open a bracket that another one closes.
  if (errors.length > 0) return;
  directive.children = [...directive.children.slice(0, 3), ...parseExpressions(nestAngles(body), dialect)];
}

function toNode(piece: Piece, source: string, parent: SyntaxNode | undefined, depth: number): SyntaxNode {
  if (depth > MAX_SYNTAX_DEPTH) throw new UnparsableError("too-deep");
  const isNamed = piece.type === "identifier" || piece.type !== piece.text;
  const node = new SyntaxNode(source, piece.type, isNamed, piece.field ?? "", piece.start, piece.end, parent);
  if (piece.children.length > 0) node.children = piece.children.map((child) => toNode(child, source, node, depth + 1));
  return node;
}
