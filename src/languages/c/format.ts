import { normalNumber } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { curlyFormat } from "../shared/curly/format.ts";
import { isUpperCase, words } from "../shared/curly/pieces.ts";
import { sortedRuns } from "../shared/unordered.ts";
import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

const QUALIFIERS = words("const volatile static inline constexpr friend restrict");
const TYPE_WORDS = words(`identifier member generic auto bool char double float int long short signed unsigned void
  struct class union enum typename`);

/** `int const` is `const int`. A macro may stand for `char *`, so no qualifier moves past one. */
function qualifiersFirst(nodes: readonly SyntaxNode[]): readonly SyntaxNode[] {
  const isQualifier = (node: SyntaxNode): boolean => QUALIFIERS.has(node.type);
  if (!nodes.some(isQualifier)) return nodes;
  const result: SyntaxNode[] = [];
  let typeStart = 0;
  for (const node of nodes) {
    if (isQualifier(node)) result.splice(typeStart++, 0, node);
    else {
      result.push(node);
      if (!TYPE_WORDS.has(node.type) || isUpperCase(node.text)) typeStart = result.length;
    }
  }
  return sortedRuns(result, isQualifier);
}

/** Marks where a numeric escape ends, because `"\x1" "2"` is not `"\x12"`. */
function contentOf(literal: string): string {
  return literal
    .slice(literal.indexOf('"') + 1, -1)
    .replace(/\\(?:(x\p{AHex}+|[0-7]{1,3})|[\s\S])/gu, (whole, code?: string) =>
      code ? `\\\n${code}\n` : whole === "\\\n" ? "" : whole,
    );
}

/** Adjacent literals are written as the one value that they make, since formatters split long ones. */
function writeString(nodes: readonly SyntaxNode[], index: number, out: TokenWriter): number | undefined {
  let end = index;
  while (nodes[end]?.type === "string_literal") end++;
  if (end === index) return undefined;
  const literals = nodes.slice(index, end).map((node) => node.text);
  const prefixes = new Set(literals.map((literal) => literal.slice(0, literal.indexOf('"'))));
  out.string(`${[...prefixes].join("")}"${literals.map(contentOf).join("")}`);
  return end - 1;
}

export const format: Record<string, FormatRule> = {
  ...curlyFormat({ arrange: qualifiersFirst, writeString, lists: words("block") }),
  // What follows `_` names a user's literal operator: `1_s` is not `1s`.
  number: (node, out) => out.token(node.text.replace(/^[^_]+/, normalNumber)),
};
