import type { Lexer } from "./lexer.ts";
import type { Piece } from "./pieces.ts";

/** What the parser needs to know about one language. Its regular expressions are sticky. */
export interface Dialect {
  keywords: ReadonlySet<string>;
  lineComment: RegExp;
  /** The start of a comment is an operator too, so this must match an unclosed `/*` as one token. */
  operator: RegExp;
  number: RegExp;
  /** Reads the string or character literal at the lexer's position, if there is one. */
  literal(lexer: Lexer): Piece | undefined;
  /** Keywords that are followed by parentheses and one statement. */
  controls: ReadonlySet<string>;
  /** The index of the keyword that makes these nodes, which come before a block, the head of a type. Or -1. */
  typeKeyword(head: readonly Piece[]): number;
  /** True for C and C++: macros stand among declarations, and a type's body is followed by variables and a `;`. */
  hasMacros: boolean;
}
