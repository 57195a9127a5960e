import { expression, type Place } from "./expressions.ts";
import { pattern, typedPattern } from "./patterns.ts";
import type { Scanner } from "./scanner.ts";
import type { Bind, Branch, Def, Expression, Pattern } from "./tree.ts";
import { type, typeParameters } from "./types.ts";

const INDENT_HINT = "Indent the lines of one block alike, and further than the line that opens it.";

/** What follows a `:` or an arrow: on that line, or on later lines that are indented further. */
export function body(scanner: Scanner, place: Place): Expression {
  const indent = opening(scanner, place.indent);
  if (indent !== undefined) return block(scanner, indent);
  return place.beforeColon ? expression(scanner, place) : block(scanner, place.indent);
}

/** Moves to where a body starts. Gives its indent, if that is on a later line. */
export function opening(scanner: Scanner, outer: number): number | undefined {
  const end = scanner.offset;
  const indent = scanner.blank();
  if (indent === undefined || indent > outer) return indent;
  return scanner.fail("Nothing follows this, on its line or indented below it.", INDENT_HINT, Math.max(end - 1, 0));
}

/** A block that starts on the line of its `(` has no indent of its own, so with `isLoose` its second line sets one. */
export function block(scanner: Scanner, indent: number, isLoose = false): Expression {
  scanner.enter();
  const at = scanner.offset;
  const statements: (Def | Bind)[] = [];
  let current = indent;
  for (let next = statement(scanner, current); next; next = statement(scanner, current)) {
    statements.push(next);
    const found = scanner.blank() ?? scanner.expected("the end of the line");
    if (isLoose && statements.length === 1 && found >= 0) current = found;
    if (found > current) scanner.fail("This line is indented further than its block.", INDENT_HINT);
    if (found < current) {
      scanner.fail("This block ends with a binding, and has no result.", "Add the result on the next line.", next.at);
    }
  }
  const result = expression(scanner, { indent: current });
  return scanner.leave(
    statements.length === 0 ? result : { kind: "block", at, end: scanner.offset, statements, result },
  );
}

export function startsStatement(scanner: Scanner): boolean {
  const start = scanner.offset;
  const found = scanner.keyword("def") || scanner.attempt(() => bindingHead(scanner)) !== undefined;
  scanner.offset = start;
  return found;
}

/** A `def`, a binding or a left-apply, if one comes next. */
export function statement(scanner: Scanner, indent: number): Def | Bind | undefined {
  const at = scanner.offset;
  if (scanner.keyword("def")) return def(scanner, indent, at);
  const head = scanner.attempt(() => bindingHead(scanner));
  if (!head) return undefined;
  const deeper = opening(scanner, indent);
  const value = deeper === undefined ? expression(scanner, { indent }) : block(scanner, deeper);
  return { kind: head.kind, at, end: scanner.offset, pattern: head.pattern, value };
}

function bindingHead(scanner: Scanner): Pick<Bind, "kind" | "pattern"> | undefined {
  const pattern = typedPattern(scanner);
  if (scanner.arrow("=")) return { kind: "bind", pattern };
  return scanner.arrow("<-") ? { kind: "left-apply", pattern } : undefined;
}

function def(scanner: Scanner, indent: number, at: number): Def {
  const name = scanner.valueName() ?? scanner.expected("the function's name");
  typeParameters(scanner);
  const groups: Pattern[][] = [];
  while (scanner.eatAhead("(")) {
    const open = scanner.offset - 1;
    const params = scanner.items(")", () => typedPattern(scanner));
    groups.push(params.length > 0 ? params : [{ kind: "tuple", at: open, items: [] }]);
  }
  if (groups.length === 0) scanner.expected("`(`");
  const hasResult = scanner.arrow("->");
  if (hasResult) scanner.blank();
  const result = hasResult ? type(scanner) : undefined;
  colon(scanner);
  return { kind: "def", at, name, groups, result, body: body(scanner, { indent }), end: scanner.offset };
}

function colon(scanner: Scanner): void {
  scanner.spaces();
  scanner.expect(":");
}

function head(scanner: Scanner, indent: number): Expression {
  const value = expression(scanner, { indent, beforeColon: true });
  colon(scanner);
  return value;
}

const ELSE = /else[ \t]*:/y;

/** After `if`. */
export function conditional(scanner: Scanner, { indent }: Place, at: number): Expression {
  const arms: { at: number; condition: Expression; consequent: Expression }[] = [];
  let armAt = at;
  do {
    arms.push({ at: armAt, condition: head(scanner, indent), consequent: body(scanner, { indent }) });
    const next = scanner.blank() ?? scanner.expected("the end of the line");
    if (next < indent) scanner.fail("This `if` has no `else`.", "Add one, as far in as the `if`'s block.", at);
    armAt = scanner.offset;
  } while (scanner.keyword("elif"));
  if (!scanner.take(ELSE)) scanner.expected("`elif` or `else:`", "Every `if` needs an `else`.");
  return arms.reduceRight<Expression>(
    (alternative, arm) => ({ kind: "if", ...arm, alternative }),
    body(scanner, { indent }),
  );
}

/** After `match`, `recur` or `loop`. */
export function match(scanner: Scanner, place: Place, at: number): Expression {
  const subject = head(scanner, place.indent);
  const indent = opening(scanner, place.indent) ?? place.indent;
  const branches: Branch[] = [];
  let end: number;
  do {
    branches.push(branch(scanner, indent));
    end = scanner.offset;
  } while (scanner.blank() === indent && startsBranch(scanner));
  scanner.offset = end;
  return { kind: "match", at, subject, branches };
}

/** Older programs leave out the word `case`. */
function startsBranch(scanner: Scanner): boolean {
  const start = scanner.offset;
  const found =
    scanner.keyword("case") ||
    scanner.attempt(() => pattern(scanner) && (scanner.eatAhead(":") || scanner.keyword("if"))) === true;
  scanner.offset = start;
  return found;
}

function branch(scanner: Scanner, indent: number): Branch {
  const at = scanner.offset;
  scanner.keyword("case");
  const matched = pattern(scanner);
  const guard = scanner.keyword("if") ? expression(scanner, { indent, beforeColon: true }) : undefined;
  colon(scanner);
  return { at, pattern: matched, guard, body: body(scanner, { indent }) };
}
