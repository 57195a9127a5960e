import { withSoftBrackets } from "./brackets.ts";
import { contents, endsOperand, indexFrom, isGroup, isOneOf, joined, type Piece, withContents } from "./tokens.ts";

/** rustfmt formats the arguments of a macro if they read as Rust. This takes out what it may add or remove there. */
export function withoutLayout(tokens: Piece[], areArms = false): Piece[] {
  const pieces = withSoftBrackets(tokens, areArms);
  const result: Piece[] = [];
  let awaitsArms = false;
  for (const [at, piece] of pieces.entries()) {
    const previous = result.at(-1);
    if (piece.type === "token_tree") {
      const isMatchBody: boolean = awaitsArms && piece.text === "{" && contents(piece).some(isArrow);
      awaitsArms &&= !isMatchBody;
      const isMacro = isOneOf(previous, "!") && isOneOf(result.at(-2), "identifier");
      const group = withContents(piece, withoutLayout(contents(piece), isMatchBody));
      const endsExpression = at === pieces.length - 1 || isOneOf(pieces[at + 1], ",", ";");
      if (isMacro && isTry(result.at(-2), group)) result.splice(-2, 2, ...contents(group), questionMark(group));
      else if (isMacro) result.push(group);
      else if (isOneOf(previous, "closure_parameters") && endsExpression) result.push(...unbraced(tidied(group)));
      else result.push(tidied(group, previous));
    } else if (!isOptional(piece, result, pieces[at + 1])) result.push(piece);
    awaitsArms ||= piece.type === "match";
  }
  return areArms ? arms(result) : result;
}

function isArrow(piece: Piece): boolean {
  return piece.type === "=>";
}

function isOptional(piece: Piece, before: Piece[], next: Piece | undefined): boolean {
  if (piece.text === '"C"') return isOneOf(before.at(-1), "extern");
  if (piece.type === ";") return endsInLoop(before);
  if (piece.type !== "," || !(isGroup(next, "{") || isOneOf(next, ";", "="))) return false;
  return isOneOf(
    before.findLast((each) => isOneOf(each, "where", ";") || isGroup(each, "{")),
    "where",
  );
}

function endsInLoop(pieces: Piece[]): boolean {
  const body = pieces.at(-1);
  if (!body || !isGroup(body, "{")) return false;
  let start = pieces.length - 1;
  while (start > 0 && !endsStatement(pieces[start - 1])) start--;
  return isOneOf(pieces[start], "for", "while") || (isOneOf(pieces[start], "loop") && !breaksWithValue(body));
}

function endsStatement(piece: Piece | undefined): boolean {
  return piece === undefined || piece.type === ";" || isGroup(piece, "{");
}

function breaksWithValue({ children = [] }: Piece): boolean {
  return children.some((child, at) =>
    child.type === "break" ? !isOneOf(children[at + 1] ?? child, ";", ",", "}", "break") : breaksWithValue(child),
  );
}

/** `try!(a.b())`, but not `try!(a + b)`. */
function isTry(name: Piece | undefined, group: Piece): boolean {
  const isChain = contents(group).every((piece) => endsOperand(piece) || isOneOf(piece, ".", "::", "!"));
  return /^(r#)?try$/.test(name?.text ?? "") && isChain && !isOneOf(contents(group)[0], "!");
}

function questionMark({ end }: Piece): Piece {
  return { type: "?", text: "?", start: end - 1, end };
}

/** A group less its own optional tokens. `previous` tells arguments from a tuple, and fields from statements. */
export function tidied(group: Piece, previous?: Piece): Piece {
  let inner = contents(group);
  // After `if a {}` a parenthesis starts a statement.
  const isArguments = (endsOperand(previous) && !isGroup(previous, "{")) || isOneOf(previous, "fn");
  const isParenthesis = group.text === "(" && !isArguments;
  if (isParenthesis && inner.length === 1 && isGroup(inner[0], "(")) return withContents(group, contents(inner[0]));
  const isOneTuple = isParenthesis && inner.filter((piece) => piece.type === ",").length === 1;
  if (isOneOf(inner.at(-1), ",") && !isOneTuple) inner.pop();
  if (group.text !== "{") return withContents(group, inner);
  if (isOneOf(inner.at(-1), ";") && endsInJump(inner)) inner.pop();
  if (isOneOf(previous, "identifier", "type_arguments")) inner = withFieldShorthands(inner);
  return withContents(group, inner);
}

function endsInJump(statements: Piece[]): boolean {
  for (let at = statements.length - 2; at >= 0 && !isOneOf(statements[at], ";"); at--)
    if (isOneOf(statements[at], "return", "break", "continue") && endsStatement(statements[at - 1])) return true;
  return false;
}

function withFieldShorthands(fields: Piece[]): Piece[] {
  const isEdge = (at: number): boolean => (fields[at]?.type ?? ",") === ",";
  const repeatsAt = (at: number): boolean =>
    isOneOf(fields[at], "identifier") &&
    isOneOf(fields[at + 1], ":") &&
    fields[at]?.text === fields[at + 2]?.text &&
    isEdge(at - 1) &&
    isEdge(at + 3);
  return fields.filter((_, at) => !repeatsAt(at) && !repeatsAt(at - 1));
}

/** The expression that a block holds, if it holds nothing else. */
function unbraced(body: Piece): Piece[] {
  const inner = contents(body);
  if (!isGroup(body, "{") || inner.length === 0 || inner.some((piece) => isOneOf(piece, ";", ","))) return [body];
  return inner.length === 1 ? unbraced(inner[0] as Piece) : inner;
}

/** Makes a group of each arm's body, so that neither its braces nor its comma are needed. */
function arms(pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  for (let at = 0; at < pieces.length; ) {
    if (isOneOf(pieces[at], "|")) at++;
    const start = indexFrom(pieces, at, isArrow) + 1;
    const end = bodyEnd(pieces, start);
    const body = pieces.slice(start, end);
    result.push(...pieces.slice(at, start));
    if (body.length > 0) result.push(joined("arm_body", body.length === 1 ? unbraced(body[0] as Piece) : body));
    at = isOneOf(pieces[end], ",") ? end + 1 : end;
  }
  return result;
}

function bodyEnd(pieces: Piece[], start: number): number {
  const stop = indexFrom(pieces, start, (piece) => isOneOf(piece, ",", "=>"));
  if (!isOneOf(pieces[stop], "=>") && !isGroup(pieces[start], "{")) return stop;
  const isLastBlock = (piece: Piece, at: number): boolean =>
    at >= stop - 1 || (isGroup(piece, "{") && !isOneOf(pieces[at + 1], "else", ".", "?", "="));
  return indexFrom(pieces, start, isLastBlock) + 1;
}
