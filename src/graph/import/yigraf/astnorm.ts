import type { Node } from "web-tree-sitter";
import { digest } from "../../../model/digest.ts";
import type { Declaration, Dialect } from "./dialects.ts";
import type { Token } from "./respellings.ts";

/**
 * yigraf's `astnorm-v1` anchors: the SHA-256 of a symbol's leaf tokens, less its own name, comments and docstrings, and
 * with each symbol inside it reduced to its name.
 */

export const FIELD_SEPARATOR = "\x1f";
export const TOKEN_SEPARATOR = "\x1e";

export interface YigrafSymbol {
  /** Dotted, as in yigraf's locators. */
  name: string;
  /** A line of its declaration, counted from 1. */
  line: number;
  /** The start of its anchor, as long as one of our own digests. */
  hash: string;
}

export function yigrafSymbols(root: Node, dialect: Dialect): YigrafSymbol[] {
  const declarations = new Map<number, Declaration>();
  for (const declaration of dialect.declarations(root))
    if (!declarations.has(declaration.node.id)) declarations.set(declaration.node.id, declaration);
  const all = [...declarations.values()];

  const qualified = ({ node, name, receiver }: Declaration): string => {
    if (receiver !== undefined && dialect.keeps === "last") return `${receiver}.${name.text}`;
    let owner = receiver === undefined ? undefined : all.find((each) => each.name.text === receiver && !each.receiver);
    for (let above = node.parent; above && !owner && receiver === undefined; above = above.parent)
      owner = declarations.get(above.id);
    return owner ? `${qualified(owner)}.${name.text}` : name.text;
  };
  const symbols = new Map<string, YigrafSymbol>();
  for (const declaration of all) {
    const name = qualified(declaration);
    if (symbols.has(name) && dialect.keeps === "first") continue;
    const hash = digest(tokensOf(declaration, declarations, dialect).join(TOKEN_SEPARATOR));
    symbols.set(name, { name, line: declaration.name.startPosition.row + 1, hash });
  }
  return [...symbols.values()];
}

function tokensOf(own: Declaration, declarations: ReadonlyMap<number, Declaration>, dialect: Dialect): string[] {
  const tokens: string[] = [];
  // Not recursive: a long chain of operators is as deep as it is long.
  const pending: (Node | Token)[] = [own.node];
  const partsOf = (node: Node): readonly (Node | Token)[] => {
    if (node.childCount === 0) return [[node.type, node.text]];
    return dialect.hasDocstrings && node.type === "block" ? withoutDocstring(node.children) : node.children;
  };
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!("id" in next)) {
      const isQuote = dialect.quotes?.includes(next[0]);
      tokens.push(next.map((part) => (isQuote ? part.toLowerCase().replaceAll("'", '"') : part)).join(FIELD_SEPARATOR));
      continue;
    }
    if (next.id === own.name.id || dialect.comments.includes(next.type)) continue;
    const nested = next.id === own.node.id ? undefined : declarations.get(next.id);
    if (nested) tokens.push(`<def:${nested.name.text}>`);
    else for (const part of [...(dialect.respell?.(next) ?? partsOf(next))].reverse()) pending.push(part);
  }
  return tokens;
}

function withoutDocstring(statements: readonly Node[]): readonly Node[] {
  const first = statements.find(({ type }) => type !== "comment");
  const value = first?.type === "expression_statement" && first.childCount === 1 ? first.firstChild : first;
  return /^(?:concatenated_)?string$/.test(value?.type ?? "")
    ? statements.filter((each) => each !== first)
    : statements;
}
