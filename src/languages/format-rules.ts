import type { FormatRule } from "./language.ts";

/** Format rules that several languages share. */

export const dropped: FormatRule = () => {};

/** The exact text, inner white space included. */
export const verbatim: FormatRule = (node, out) => out.string(node.text);

export const lowerCased: FormatRule = (node, out) => out.token(node.text.toLowerCase());

/** Parentheses around one expression. What they group is kept by the shape of the tree. */
export const unwrapped: FormatRule = (node, out) => {
  const inner = node.namedChildren;
  if (inner.length === 1) out.write(inner[0]);
  else out.plain(node);
};

/** The node less its children of these types, such as optional semicolons. */
export function without(...types: string[]): FormatRule {
  return (node, out) =>
    out.group(
      node.type,
      node.children.filter((child) => !types.includes(child.type)),
    );
}

/** One rule for several node types. */
export function forTypes<Rule>(types: readonly string[], rule: Rule): Record<string, Rule> {
  return Object.fromEntries(types.map((type) => [type, rule]));
}

/**
 * One spelling for a number: lower case, no digit separators, no padding zeros around the point or in the exponent.
 * `1.0` stays apart from `1`, since most languages give them different types.
 */
export function normalNumber(text: string): string {
  const plain = text.toLowerCase().replace(/(?<=[0-9a-fxo])[_']+(?=[0-9a-z])/g, "");
  const match = /^(\d*)(\.\d*)?(?:e([+-]?)0*(\d+))?([a-z]\w*)?$/.exec(plain);
  if (!match || /^0[xbo]/.test(plain)) return plain;
  const [, whole, fraction, sign, exponent, suffix = ""] = match;
  if (fraction === undefined && exponent === undefined) return plain;
  const digits = (fraction ?? ".").replace(/0+$/, "");
  const power = exponent === undefined || exponent === "0" ? "" : `e${sign === "-" ? "-" : ""}${exponent}`;
  return `${whole || "0"}${digits}${power}${suffix}`;
}

export const number: FormatRule = (node, out) => out.token(normalNumber(node.text));
