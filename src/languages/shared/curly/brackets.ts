import { MAX_SYNTAX_DEPTH, MISSING, type Span, UnparsableError } from "../../syntax.ts";
import { directiveName, type Piece, wrap } from "./pieces.ts";

const GROUPS = new Map([
  ["(", "parentheses"],
  ["[", "brackets"],
  ["{", "block"],
]);
const OPENERS = new Map([
  [")", "("],
  ["]", "["],
  ["}", "{"],
]);

/** Puts each pair of brackets, with what is between them, into one piece. */
export function nestBrackets(tokens: readonly Piece[], errors: Span[]): Piece[] {
  const outer: Piece[][] = [];
  let current: Piece[] = [];
  const close = (closer: Piece): void => {
    const group = wrap(GROUPS.get((current[0] as Piece).type) as string, [...current, closer]);
    current = outer.pop() as Piece[];
    current.push(group);
  };
  const closeUnmatched = (): void => {
    const { end } = current.at(-1) as Piece;
    errors.push({ start: (current[0] as Piece).start, end });
    close({ type: MISSING, text: "", start: end, end, children: [] });
  };
  for (const token of tokens) {
    const opener = OPENERS.get(token.type);
    if (GROUPS.has(token.type)) {
      if (outer.push(current) > MAX_SYNTAX_DEPTH) throw new UnparsableError("too-deep");
      current = [token];
      continue;
    }
    if (opener === "{") while (outer.length > 0 && current[0]?.type !== opener) closeUnmatched();
    if (opener && outer.length > 0 && current[0]?.type === opener) close(token);
    else {
      if (opener || token.type === "unclosed") errors.push({ start: token.start, end: token.end });
      current.push(token);
    }
  }
  while (outer.length > 0) closeUnmatched();
  return current;
}

function isBalanced(tokens: readonly Piece[]): boolean {
  let depth = 0;
  for (const { type } of tokens) {
    if (GROUPS.has(type)) depth++;
    else if (type === "unclosed" || (OPENERS.has(type) && --depth < 0)) return false;
  }
  return depth === 0;
}

/**
 * Two branches of an `#if` may each open the bracket that is closed once after `#endif`. Only one such branch shapes
 * the tree. The others become `unparsed` pieces, whose tokens still count. So does prose under `#if 0`.
 */
export function setAsideUnbalancedBranches(tokens: readonly Piece[]): Piece[] {
  const result: Piece[] = [];
  const open: { from: number; isDead: boolean; hasLiveBranch: boolean }[] = [];
  for (const token of tokens) {
    const name = directiveName(token);
    const conditional = open.at(-1);
    if (conditional && /^(?:el|endif)/.test(name)) {
      const mayBeSetAside = conditional.isDead || conditional.hasLiveBranch;
      if (mayBeSetAside && !isBalanced(result.slice(conditional.from))) {
        result.push(wrap("unparsed", result.splice(conditional.from)));
      } else if (!isBalanced(result.slice(conditional.from))) conditional.hasLiveBranch = true;
      conditional.from = result.length + 1;
      conditional.isDead = false;
      if (name === "endif") open.pop();
    } else if (name.startsWith("if")) {
      const isDead = token.children.length === 3 && /^(?:0|false)$/.test(token.children[2]?.text ?? "");
      open.push({ from: result.length + 1, isDead, hasLiveBranch: false });
    }
    result.push(token);
  }
  return result;
}
