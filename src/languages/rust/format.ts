import { forTypes, normalNumber, verbatim } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";
import { attributeName, contentOf, isInner, isStandardMacro, macroName } from "./attributes.ts";
import { statementsOf, writeStatements } from "./statements.ts";

const statements: FormatRule = (node, out) => {
  out.open(node.type);
  writeStatements(statementsOf(node), out);
  out.close();
};

/** For lists whose punctuation the node's type already tells. */
const namedOnly: FormatRule = (node, out) => out.group(node.type, node.namedChildren);

/** For `<>`, `where` and `T:` with nothing in them. */
const unlessEmpty: FormatRule = (node, out) => {
  if (node.children.some((child) => child.named || child.type === "_" || child.type === "!")) out.plain(node);
};

function withoutBraces(body: SyntaxNode): SyntaxNode {
  const [only, ...others] = body.type === "block" ? statementsOf(body) : [];
  return only && others.length === 0 && !/^(let_statement|\w+_item)$/.test(only.type) ? withoutBraces(only) : body;
}

/** rustfmt adds and removes the braces of a body that is one expression. */
const closureOrArm: FormatRule = (node, out) =>
  out.group(
    node.type,
    node.children.map((child) => (child.field === "body" ? withoutBraces(child) : child)),
  );

const parenthesized: FormatRule = (node, out) => {
  let inner = node;
  while (inner.type === "parenthesized") inner = inner.children[1] as SyntaxNode;
  // `(a.f)()` calls a field and `a.f()` a method. And a macro sees the parentheses around its arguments.
  const callsField = node.field === "function" && inner.type === "member";
  if (callsField || (node.parent?.type === "token_tree" && !hasKnownReader(node.parent))) out.group(node.type, [inner]);
  else out.write(inner);
};

/** True if the tokens go to the compiler or a standard macro, and not to one that may match on any of them. */
function hasKnownReader({ parent }: SyntaxNode): boolean {
  return parent?.type === "attribute" || (parent?.type === "macro_call" && isStandardMacro(parent));
}

const tokenTree: FormatRule = (node, out) => {
  const inner = node.children.slice(1, -1);
  // Only a nested group's brackets can be matched on, and rustfmt changes those of `vec!` and of a rule's body.
  const isOutermost = node.parent?.type === "macro_call" || node.parent?.type === "macro_rules_body";
  out.open(isOutermost ? node.type : `${node.type}${node.children[0]?.type}`);
  if (hasKnownReader(node) && inner.at(-1)?.type === ",") inner.pop();
  if (inner.some((child) => child.type === "use_item")) writeStatements(inner, out);
  else out.all(inner);
  out.close();
};

const macroCall: FormatRule = (node, out) => {
  const [argument, ...others] = node.ofType("token_tree")?.namedChildren ?? [];
  if (macroName(node) !== "try" || !argument || others.length > 0) {
    out.plain(node);
    return;
  }
  out.open("try");
  out.write(argument);
  out.token("?");
  out.close();
};

const attribute: FormatRule = (node, out) => {
  const content = contentOf(node);
  const name = attributeName(node);
  if (name === "doc" && content?.type === "assignment") return;
  // One entry for each trait, since rustfmt merges neighbouring derives.
  if (name === "derive" && content?.type === "call" && !isInner(node) && !content.ofType("token_tree"))
    for (const trait of content.namedChildren.slice(1)) out.group("derive", [trait]);
  else out.plain(node);
};

/** `Cart { items }` is `Cart { items: items }`. */
const fieldValue: FormatRule = (node, out) => {
  const value = node.child("value");
  const isRepeated = node.child("label")?.text === value?.text && value?.type === "identifier";
  out.group(node.type, isRepeated ? [...node.allOfType("attribute"), value] : node.children);
};

/** A backslash at the end of a line skips the line break and the indentation after it. */
function writeString(node: SyntaxNode, out: TokenWriter): void {
  const { text } = node.type === "string_part" ? (node.parent ?? node) : node;
  out.string(/^[bc]?r/.test(text) ? node.text : node.text.replace(/(\\[^\n])|\\\n[ \t\r\n]*/g, "$1"));
}

/** `1f32` is `1.0f32`. */
function numberText(text: string): string {
  if (/^0[xob]/.test(text)) return text.toLowerCase().replaceAll("_", "");
  return normalNumber(text.replaceAll("_", "").replace(/^(\d+)(?=f\d)/, "$1."));
}

function less(...types: string[]): FormatRule {
  return (node, out) => {
    const kept = node.children.filter((child) => !types.includes(child.type));
    if (kept.length === 1) out.write(kept[0]);
    else out.group(node.type, kept);
  };
}

export const format: Record<string, FormatRule> = {
  ...forTypes(["source_file", "members", "block"], statements),
  ...forTypes(["parameters", "macro_rules_body"], namedOnly),
  ...forTypes(["type_parameters", "type_arguments", "where_clause"], unlessEmpty),
  ...forTypes(["closure", "match_arm"], closureOrArm),
  ...forTypes(["string", "string_part"], writeString),
  ...forTypes(["character", "token"], verbatim),
  number: (node, out) => out.token(numberText(node.text)),
  parenthesized,
  token_tree: tokenTree,
  macro_call: macroCall,
  attribute,
  field_value: fieldValue,
  or_pattern: less("|"),
  generic: (node, out) =>
    node.child("arguments")?.children.length === 2 ? out.write(node.child("path")) : less("::")(node, out),
  bounds: (node, out) => {
    if (node.children.length > 1) less("+")(node, out);
  },
  // Every token of a matcher counts, a last comma too. Its outermost brackets match any kind.
  matcher: (node, out) => {
    out.open(node.type);
    out.all(node.parent?.type === node.type ? node.children : node.children.slice(1, -1));
    out.close();
  },
  abi: (node, out) => out.token(`extern ${node.ofType("string")?.text ?? '"C"'}`),
  visibility: (node, out) => out.token(node.children.flatMap(({ text }) => (text === "in" ? [] : text)).join("")),
};
