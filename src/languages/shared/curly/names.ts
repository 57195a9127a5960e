import { isOneOf, NAMES, type Piece, words, wrap } from "./pieces.ts";

const ACCESSORS = words(". -> ::");
const OBJECTS = words("identifier member generic call parentheses brackets this base string string_literal");
const TAKES_ARGUMENTS = words("identifier template");
const ENDS_HEAD = words("= => :");
const LONGEST_ARGUMENT_LIST = 400;

/** Groups `<…>` after a name. A comparison may be mistaken for one, which changes no fingerprint. */
export function nestAngles(nodes: readonly Piece[]): Piece[] {
  const result: Piece[] = [];
  let open: number[] = [];
  for (const node of nodes) {
    const previous = result.at(-1);
    result.push(node);
    const from = open.at(-1);
    if (node.type === "<" && isOneOf(previous, TAKES_ARGUMENTS)) open.push(result.length - 1);
    else if (from === undefined) continue;
    else if (node.type === ">" && previous?.type !== "operator") {
      result.push(wrap("angles", result.splice(open.pop() as number)));
    } else if (endsArguments(node, previous) || result.length - from > LONGEST_ARGUMENT_LIST) open = [];
  }
  return result;
}

function endsArguments(node: Piece, previous: Piece | undefined): boolean {
  // `std::is_same<A, B>{}` may be an argument, but no block with content is.
  if (node.type === "block") return node.children.length > 2 || previous?.type === "parentheses";
  return node.type === ";" || node.type === "=>";
}

/**
 * Joins `a.b`, `a::b`, `a<T>` and `a(…)`. In the head of a declaration, `a(…)` is a `declarator` and not a `call`,
 * and `->` leads to a return type.
 */
export function joinNames(nodes: readonly Piece[], startsInHead: boolean): Piece[] {
  const result: Piece[] = [];
  let isHead = startsInHead;
  for (let index = 0; index < nodes.length; index++) {
    let node = nodes[index] as Piece;
    if (node.type === "operator") {
      const end = operatorEnd(nodes, index);
      node = wrap("operator_name", nodes.slice(index, end));
      index = end - 1;
    } else if (node.type === "~" && isHead && nodes[index + 1]?.type === "identifier") {
      node = wrap("operator_name", [node, nodes[++index] as Piece]);
    }
    if (ENDS_HEAD.has(node.type)) isHead = false;
    const followsName = isOneOf(result.at(-1), NAMES);
    if (node.type === "angles" && followsName) node = wrap("generic", [result.pop() as Piece, node]);
    else if (node.type === "parentheses" && followsName) {
      // In `Handler (*name)(int)` the first parentheses hold the name.
      if (!isHead) node = wrap("call", [result.pop() as Piece, node]);
      else if (nodes[index + 1]?.type !== "parentheses") {
        node.type = "parameters";
        node = wrap("declarator", [result.pop() as Piece, node]);
      }
    } else if (NAMES.has(node.type) && endsInAccessor(result, isHead))
      node = wrap("member", [...qualifier(result), node]);
    result.push(node);
  }
  return result;
}

/** Where the name that starts with `operator` ends: at its parameters, which for `operator()` are the second pair. */
function operatorEnd(nodes: readonly Piece[], start: number): number {
  let end = Math.min(start + 2, nodes.length);
  while (end < nodes.length && !/^(?:parentheses|[;,])$/.test((nodes[end] as Piece).type)) end++;
  return end;
}

function endsInAccessor(nodes: readonly Piece[], isHead: boolean): boolean {
  const last = nodes.at(-1);
  if (last?.type !== "->") return isOneOf(last, ACCESSORS);
  const endsLambdaHead = nodes.at(-2)?.type === "parentheses" && nodes.at(-3)?.type === "brackets";
  return !isHead && !endsLambdaHead;
}

/** Takes the accessor off the end of `nodes`, with the object before it if there is one. */
function qualifier(nodes: Piece[]): Piece[] {
  if (nodes.at(-1)?.type === "::") return nodes.splice(isOneOf(nodes.at(-2), NAMES) ? -2 : -1);
  // `a?.b` and `a!.b`
  const length = /^[?!]$/.test(nodes.at(-2)?.type ?? "") ? 3 : 2;
  return nodes.splice(isOneOf(nodes.at(-length), OBJECTS) ? -length : -1);
}
