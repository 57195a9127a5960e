import type { Dialect } from "../shared/curly/dialect.ts";
import { type Shape, words } from "../shared/curly/pieces.ts";
import { readLiteral } from "./strings.ts";

const TYPE_KEYWORDS = words("class struct interface enum");

export function typeKeyword(head: readonly Shape[]): number {
  const keyword = head.findIndex(
    (node, index) =>
      TYPE_KEYWORDS.has(node.type) ||
      node.text === "where" ||
      (node.text === "record" && /^(?:identifier|generic|declarator)$/.test(head[index + 1]?.type ?? "")),
  );
  // In `where T : class` the keyword is a constraint.
  return head[keyword]?.text === "where" ? -1 : keyword;
}

export const dialect: Dialect = {
  keywords:
    words(`abstract as base bool break byte case catch char checked class const continue decimal default delegate
    do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int interface
    internal is lock long namespace new null object operator out override params private protected public readonly ref
    return sbyte sealed short sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked
    unsafe ushort using virtual void volatile while`),
  lineComment: /\/\/[^\n]*/y,
  operator: /\/\*|\.\.|<<=?|\?\?=?|->|=>|::|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=/y,
  number: /0[xXbB]\w*|(?:\d[\d_]*(?:\.\d[\d_]*)?|\.\d[\d_]*)(?:[eE][+-]?\d+)?\w*/y,
  literal: readLiteral,
  controls: words("if for foreach while switch using lock fixed"),
  typeKeyword,
  hasMacros: false,
};
