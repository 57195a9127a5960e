import { body, conditional, match } from "./blocks.ts";
import { argumentList, dict, list, parenthesised, record } from "./brackets.ts";
import { isQuote, plainString, scalar, stringParts } from "./literals.ts";
import { foldOperators, type Link } from "./operators.ts";
import { pattern, typedPattern } from "./patterns.ts";
import type { Scanner } from "./scanner.ts";
import type { Expression, Pattern } from "./tree.ts";
import { annotation } from "./types.ts";

/** Where an expression stands. */
export interface Place {
  /** Of the block around it. */
  indent: number;
  /** In the head of an `if` or a `match`, or a dict's key, a colon ends it and is not an annotation. */
  beforeColon?: boolean;
}

const METHOD_DOT = /\.(?=[a-z`(])/y;

export function expression(scanner: Scanner, place: Place): Expression {
  scanner.enter();
  const value = operation(scanner, place);
  const { at } = value;
  let condition: Expression;
  let consequent: Expression;
  if (scanner.keyword("if")) {
    consequent = value;
    condition = operation(scanner, place);
    if (!scanner.keyword("else")) scanner.expected("`else`", "Write `a if condition else b` on one line.");
  } else if (value.kind === "matches" && value.guard && scanner.keyword("else")) {
    consequent = { kind: "truth", at };
    condition = value;
  } else return scanner.leave(value);
  return scanner.leave({ kind: "if", at, condition, consequent, alternative: expression(scanner, place) });
}

/** An expression short of a ternary. */
export function operation(scanner: Scanner, place: Place): Expression {
  const first = operand(scanner, place, true);
  const links: Link[] = [];
  for (let operator = scanner.operator(); operator; operator = scanner.operator()) {
    scanner.blank();
    links.push({ operator, operand: operand(scanner, place, false) });
  }
  return foldOperators(first, links);
}

function operand(scanner: Scanner, place: Place, isFirst: boolean): Expression {
  let value = calls(scanner, place, lambda(scanner, place) ?? atom(scanner, place));
  const type = place.beforeColon ? undefined : scanner.attempt(() => annotation(scanner));
  if (type) value = { kind: "typed", at: value.at, inner: value, type };
  while (scanner.keyword("matches")) {
    value = { kind: "matches", at: value.at, subject: value, pattern: pattern(scanner) };
    const end = scanner.offset;
    if (!scanner.keyword("if")) continue;
    scanner.enter();
    const guard = scanner.leave(operation(scanner, place));
    if (isFirst || !startsElse(scanner)) value.guard = guard;
    else scanner.fail("It is unclear what this `if` belongs to.", "Add parentheses.", end + 1);
  }
  return value;
}

function startsElse(scanner: Scanner): boolean {
  const start = scanner.offset;
  return scanner.keyword("else") && !scanner.back(start);
}

function calls(scanner: Scanner, place: Place, head: Expression): Expression {
  for (let value = head; ; ) {
    if (scanner.peek() === "(") {
      const at = scanner.offset;
      const args = argumentList(scanner, place);
      if (args.length === 0) args.push({ kind: "tuple", at, items: [] });
      value = { kind: "call", at: value.at, callee: value, args };
      continue;
    }
    if (scanner.eatAhead("\\")) {
      if (scanner.blank() === undefined || !scanner.take(METHOD_DOT)) scanner.expected("`.name(…)` on the next line");
    } else if (!scanner.take(METHOD_DOT)) return value;
    const callee = atom(scanner, place);
    const isBare = callee.kind === "name" && scanner.peek() !== "(";
    const args = [value, ...(isBare ? [] : argumentList(scanner, place))];
    value = { kind: "call", at: callee.at, callee, args, isBare };
  }
}

function lambda(scanner: Scanner, place: Place): Expression | undefined {
  const at = scanner.offset;
  const params = scanner.eat("\\") ? slashedParameters(scanner) : scanner.attempt(() => parameters(scanner));
  if (!params) return undefined;
  return { kind: "lambda", at, params, body: body(scanner, place), end: scanner.offset };
}

function parameters(scanner: Scanner): Pattern[] | undefined {
  if (scanner.offset < scanner.noLambdaBefore) return undefined;
  const head = pattern(scanner);
  if (!scanner.arrow("->")) {
    scanner.noLambdaBefore = scanner.offset;
    return undefined;
  }
  return head.kind === "tuple" && head.items.length > 0 ? head.items : [head];
}

/** The older `\x, y -> e`, in which `\(x, y)` takes one pair. */
function slashedParameters(scanner: Scanner): Pattern[] {
  const params: Pattern[] = [];
  do {
    scanner.spaces();
    params.push(scanner.attempt(() => typedBeforeComma(scanner)) ?? pattern(scanner));
  } while (scanner.eatAhead(","));
  return scanner.arrow("->") ? params : scanner.expected("`->`");
}

function typedBeforeComma(scanner: Scanner): Pattern | undefined {
  const typed = typedPattern(scanner);
  return scanner.peek() === "," ? typed : undefined;
}

function atom(scanner: Scanner, place: Place): Expression {
  const at = scanner.offset;
  const next = scanner.peek();
  if (next === "(") return parenthesised(scanner, place);
  if (next === "[") return list(scanner, place);
  if (next === "{") return dict(scanner, place);
  if (isQuote(next)) {
    const parts = stringParts(scanner, () => expression(scanner, { indent: place.indent }));
    const literal = plainString(parts);
    return literal ? { kind: "literal", at, literal } : { kind: "interpolation", at, parts };
  }
  if (scanner.keyword("if")) return conditional(scanner, place, at);
  if (scanner.keyword("match") || scanner.keyword("recur") || opensLoop(scanner)) return match(scanner, place, at);
  const name = scanner.valueName();
  if (name) return { kind: "name", at, name };
  const capitalised = scanner.capitalised();
  if (!capitalised) return { kind: "literal", at, literal: scalar(scanner) ?? scanner.expected("an expression") };
  return scanner.eatAhead("{") ? record(scanner, place, capitalised) : { kind: "constructor", at, name: capitalised };
}

/** `loop` is also a common name. It is the keyword when an operand follows it, and not a word such as `if`. */
const LOOP = /loop[ \t]+(?=[A-Za-z(`[])(?!(?:if|else|matches|for)[ \t](?![ \t]*:))/y;

function opensLoop(scanner: Scanner): boolean {
  return scanner.take(LOOP) !== undefined;
}
