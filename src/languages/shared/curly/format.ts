import { dropped, forTypes } from "../../format-rules.ts";
import type { FormatRule } from "../../language.ts";
import type { SyntaxNode } from "../../syntax.ts";
import type { TokenWriter } from "../../tokens.ts";
import { sortedRuns } from "../unordered.ts";
import { directiveName, inside, looksLikeMacro, words } from "./pieces.ts";

export interface Spelling {
  /** Puts modifiers in one order. */
  arrange(nodes: readonly SyntaxNode[]): readonly SyntaxNode[];
  /** If a string starts at `index`, writes it with those that it is joined to, and returns the index of the last. */
  writeString(nodes: readonly SyntaxNode[], index: number, out: TokenWriter): number | undefined;
  /** The brackets inside which a last comma means nothing. */
  lists: ReadonlySet<string>;
}

const SEQUENCES = words(`file namespace_declaration type_declaration declaration access_label macro_use enumerator
  block brackets angles parameters control statement member generic call declarator operator_name interpolation unparsed`);
const BEFORE_WHOLE_VALUE = words("return co_return =");

/**
 * The parser guesses at structure, so only tokens are written, and no groups: a wrong guess cannot hide a change or
 * make one up. Parentheses stay, except where no operator and no macro can tell that they are there.
 */
export function curlyFormat(spelling: Spelling): Record<string, FormatRule> {
  function sequence(unordered: readonly SyntaxNode[], out: TokenWriter): void {
    const nodes = spelling.arrange(sortedRuns(unordered, isSortable));
    for (let index = 0; index < nodes.length; index++) {
      const node = nodes[index] as SyntaxNode;
      const last = spelling.writeString(nodes, index, out);
      if (last !== undefined) index = last;
      else if (node.type !== "," || !isTrailing(node, nodes[index + 1], spelling.lists)) out.write(node);
    }
  }
  const children: FormatRule = (node, out) => sequence(node.children, out);
  return {
    ...forTypes([...SEQUENCES], children),
    optional: dropped,
    parentheses: (node, out) => sequence(isRedundant(node) ? inside(node) : node.children, out),
    unbraced: (node, out) => {
      if (!isInMacro(node)) out.token("{");
      out.all(node.children);
      if (!isInMacro(node)) out.token("}");
    },
    directive: (node, out) => {
      out.open(takesArguments(node) ? "macro_with_arguments" : node.type);
      sequence(node.children, out);
      out.close();
    },
    message: (node, out) => out.string(node.text.replace(/(?:\\\n|\s)+/g, " ").trim()),
  };
}

export function takesArguments(define: SyntaxNode): boolean {
  const next = define.children[3];
  return (next?.children[0] ?? next)?.field === "parameters";
}

/** A macro's argument may be several statements, so `if (a) body;` is not `if (a) { body; }` there. */
function isInMacro(node: SyntaxNode): boolean {
  return node.parent !== undefined && (node.parent.type === "directive" || isInMacro(node.parent));
}

/** Formatters sort `using` declarations anywhere. An `#include` inside a declaration pastes code, whose order counts. */
function isSortable(node: SyntaxNode): boolean {
  if (node.type === "directive") return directiveName(node) === "include" && node.parent?.type === "file";
  if (node.type !== "declaration" && node.type !== "statement") return false;
  const isUsing = node.children[node.children[0]?.text === "global" ? 1 : 0]?.type === "using";
  const isFileAlias = node.parent?.type === "file" && node.ofType("using")?.next?.next?.type === "=";
  return isUsing && (isFileAlias || !node.ofType("=", "parentheses"));
}

function isTrailing(comma: SyntaxNode, next: SyntaxNode | undefined, lists: ReadonlySet<string>): boolean {
  const isInStatement = !next && comma.parent?.type === "statement";
  const list = isInStatement ? comma.parent?.parent : comma.parent;
  if (!list || !lists.has(list.type) || list.children.at(-2)?.end !== comma.end) return false;
  // The commas of `int[,]` give its rank.
  return !/^[,[]$/.test(comma.previous?.type ?? "");
}

function isRedundant(group: SyntaxNode): boolean {
  const { parent } = group;
  if (!parent || parent.type === "call" || group.children.length < 3 || group.ofType(",", "block")) return false;
  if (parent.type === "parentheses") {
    if (!/^[(,]$/.test(group.previous?.type ?? "") || !/^[,)]$/.test(group.next?.type ?? "")) return false;
    const before = parent.previous;
    const isMacroCall = looksLikeMacro(before) || /^[A-Z]$/.test(before?.text ?? "");
    if (isMacroCall || before?.type === "decltype" || isInMacro(group)) return false;
    return !keepsReference(group);
  }
  if (parent.children.at(-2) !== group || parent.children.at(-1)?.type !== ";") return false;
  return BEFORE_WHOLE_VALUE.has(parent.children.at(-3)?.type ?? "") && !isInMacro(group) && !keepsReference(group);
}

/** Under `decltype(auto)`, `(a)` is a reference and `a` is a copy. */
function keepsReference(group: SyntaxNode): boolean {
  for (let node = group.parent; node && node.type !== "type_declaration"; node = node.parent) {
    if (node.children.some((child) => child.type === "decltype" && child.next?.children[1]?.type === "auto"))
      return true;
    if (node.type === "declaration") break;
  }
  return false;
}
