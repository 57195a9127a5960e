import { inside, isOneOf, looksLikeMacro, NAMES, splitAtCommas, words } from "../shared/curly/pieces.ts";
import type { SyntaxNode } from "../syntax.ts";

const ENDS_HEAD = words("= : -> ; block try");
const LITERALS = words("number string_literal raw_string character true false nullptr");

export interface Declarator {
  /** As written: `fee`, `Cart::fee` or `operator==`. */
  name: SyntaxNode;
  isFunction: boolean;
}

/** What one declaration declares: `a`, `b` and `f` in `int a = 1, *b, f(void);`. */
export function declaratorsOf(nodes: readonly SyntaxNode[]): Declarator[] {
  const found: Declarator[] = [];
  for (const part of splitAtCommas(nodes)) {
    const end = part.findIndex(
      (node, index) => ENDS_HEAD.has(node.type) || (node.type === "requires" && part[index - 1]?.type === "declarator"),
    );
    const declarator = declaratorIn(end === -1 ? part : part.slice(0, end));
    if (declarator) found.push(declarator);
    // Commas after a constructor's `:` separate its initialisers.
    if (declarator?.isFunction && part.some(({ type }) => type === ":" || type === ";")) break;
  }
  return found;
}

function declaratorIn(head: readonly SyntaxNode[]): Declarator | undefined {
  const calls = head.filter(({ type }) => type === "declarator");
  const named = calls.findLast((call) => !looksLikeMacro(call));
  const group = head.find((node, index) => isGroupedName(node, head[index - 1], head[index + 1]));
  if (group && (!named || named.start < group.start)) return groupedDeclarator(group);
  const plain = head.filter((node) => NAMES.has(node.type));
  const name = plain.findLast((node) => !node.text.startsWith("__")) ?? plain.at(-1);
  const call = named ?? calls.findLast((candidate) => !isAttribute(candidate, head));
  if (!call) return name && { name, isFunction: false };
  // `Cart empty(0);` constructs a variable.
  return {
    name: call.children[0] as SyntaxNode,
    isFunction: !isOneOf(call.children[1]?.children[1], LITERALS) || !named,
  };
}

/** `ALIGNED(8) int count` and `int count ALIGNED(8) = 0`, but not `int MAX(int a, int b)`. */
function isAttribute(call: SyntaxNode, head: readonly SyntaxNode[]): boolean {
  if (/^__(?:attribute|declspec|asm)/.test(call.text)) return true;
  if (call.parent?.child("body")) return false;
  return call.parent?.ofType("=") !== undefined || head.some((node) => node.start > call.start && NAMES.has(node.type));
}

function isGroupedName(node: SyntaxNode, previous: SyntaxNode | undefined, next: SyntaxNode | undefined): boolean {
  if (node.type !== "parentheses" || /^(?:decltype|typeof|alignas|noexcept|throw)$/.test(previous?.type ?? ""))
    return false;
  return next?.type === "parentheses" || next?.type === "brackets";
}

/** `(*handler)(int)` is a variable, and `(*handler_for(int))(int)` and `(max)(int)` are functions. */
function groupedDeclarator(group: SyntaxNode): Declarator | undefined {
  const content = inside(group);
  const last = content.findLast((node) => NAMES.has(node.type) || node.type === "call");
  if (last?.type === "call") return { name: last.children[0] as SyntaxNode, isFunction: true };
  return last && { name: last, isFunction: content.length === 1 };
}
