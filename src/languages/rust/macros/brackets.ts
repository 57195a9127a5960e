import { endsOperand, indexFrom, isOneOf, joined, type Piece } from "./tokens.ts";

/** Keeps the search for a closing bracket linear. */
const LONGEST_LIST = 200;

/** Groups `<…>` and a closure's `|…|`, whose commas separate nothing outside them, and splits a prefix `&&`. */
export function withSoftBrackets(tokens: Piece[], areArms: boolean): Piece[] {
  const result: Piece[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Piece;
    const previous = result.at(-1);
    const isPrefix = !endsOperand(previous);
    const startsArm = areArms && (!previous || previous.type === ",");
    let close: number | undefined;
    if (token.type === "<" && (isPrefix || takesArguments(result))) close = closingAngle(tokens, at);
    else if (token.type === "|" && isPrefix && !startsArm) close = closingBar(tokens, at);

    if (close !== undefined) {
      const inner = withSoftBrackets(tokens.slice(at + 1, close), false);
      const type = token.type === "<" ? "type_arguments" : "closure_parameters";
      result.push(joined(type, [token, ...inner, tokens[close] as Piece]));
      at = close;
    } else if (isPrefix && token.type === "||") result.push(joined("closure_parameters", halves(token)));
    else if (isPrefix && token.type === "&&") result.push(...halves(token));
    else result.push(token);
  }
  return result;
}

function takesArguments(before: Piece[]): boolean {
  return /^\p{Lu}/u.test(before.at(-1)?.text ?? "") || isOneOf(before.at(-2), "fn");
}

function closingAngle(tokens: Piece[], open: number): number | undefined {
  let depth = 0;
  for (const [index, { type }] of tokens.slice(open, open + LONGEST_LIST).entries()) {
    if (type === "<") depth++;
    else if (type === ">" && --depth === 0) return open + index;
    else if (/^(;|\.|=>|==|!=|\|\|?)$/.test(type)) break;
    else if (type === "&&" && endsOperand(tokens[open + index - 1])) break;
  }
  return undefined;
}

function closingBar(tokens: Piece[], open: number): number | undefined {
  const close = indexFrom(tokens, open + 1, (token) => isOneOf(token, "|", ";", "=>"));
  return isOneOf(tokens[close], "|") ? close : undefined;
}

function halves({ text, start }: Piece): Piece[] {
  return [start, start + 1].map((at) => ({ type: text.charAt(0), text: text.charAt(0), start: at, end: at + 1 }));
}
