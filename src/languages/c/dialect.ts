import type { Dialect } from "../shared/curly/dialect.ts";
import { looksLikeMacro, type Piece, words } from "../shared/curly/pieces.ts";
import { readLiteral } from "./literals.ts";

const C_KEYWORDS = `alignas alignof auto bool break case char const constexpr continue default do double else enum extern
  false float for goto if inline int long register restrict return short signed sizeof static static_assert struct switch
  thread_local true typedef typeof union unsigned void volatile while`;
const CPP_KEYWORDS = `catch class co_await co_return co_yield concept const_cast consteval constinit decltype delete
  dynamic_cast explicit friend mutable namespace new noexcept nullptr operator private protected public reinterpret_cast
  requires static_cast template this throw try typeid typename using virtual`;
const TYPE_KEYWORDS = words("class struct union enum");

/** Tells `struct ALIGNED(8) Cart {` from `struct Cart *create(void) {`. */
function typeKeyword(head: readonly Piece[]): number {
  const keyword = head.findIndex(({ type }) => TYPE_KEYWORDS.has(type));
  if (keyword === -1 || head.slice(0, keyword).some(({ type }) => type === "->")) return -1;
  let hasName = false;
  for (let index = keyword + 1; index < head.length && head[index]?.type !== ":"; index++) {
    const node = head[index] as Piece;
    if (head[index + 1]?.type === "parentheses") {
      const isAttribute = hasName ? node.text === "__attribute__" : looksLikeMacro(node) || node.type === "alignas";
      if (!isAttribute) return -1;
      index++;
    } else hasName ||= node.type === "identifier" && !looksLikeMacro(node);
    if (node.type === "*" || node.type === "&") return -1;
  }
  return keyword;
}

export const cDialect: Dialect = {
  keywords: words(C_KEYWORDS),
  lineComment: /\/\/(?:\\\n|[^\n])*/y,
  // `>>` is two tokens, since formatters turn `> >` into it.
  operator: /\/\*|\.\.\.|<=>|<<=?|->|::|##|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=/y,
  number: /\.?\d(?:[eEpP][+-]|'?\w|\.)*/y,
  literal: readLiteral,
  controls: words("if for while switch"),
  typeKeyword,
  hasMacros: true,
};

export const cppDialect: Dialect = { ...cDialect, keywords: words(`${C_KEYWORDS} ${CPP_KEYWORDS}`) };
