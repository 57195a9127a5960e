import type { FormatRule } from "../language.ts";
import { type SyntaxNode, walk } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";

/** Writes composite literals as `gofmt -s` does: `[]T{T{1}}` is `[]T{{1}}`. */
export const compositeLiteral: FormatRule = (node, out) => {
  out.open(node.type);
  out.write(node.child("type"));
  writeElements(node.child("body"), node.child("type"), out);
  out.close();
};

function writeElements(body: SyntaxNode | undefined, type: SyntaxNode | undefined, out: TokenWriter): void {
  const elementType = type?.child("element") ?? (type?.type === "map_type" ? type.child("value") : undefined);
  out.open("elements");
  for (const element of body?.namedChildren ?? []) {
    if (element.type === "keyed_element") {
      out.open(element.type);
      for (const [index, part] of element.namedChildren.entries())
        writeElement(part, index === 0 ? type?.child("key") : elementType, out);
      out.close();
    } else writeElement(element, elementType, out);
  }
  out.close();
}

function writeElement(element: SyntaxNode, implied: SyntaxNode | undefined, out: TokenWriter): void {
  const value = element.type === "literal_element" && element.children.length === 1 ? element.children[0] : element;
  const isPointer = implied?.type === "pointer_type";
  const type = isPointer ? implied.children[1] : implied;
  const addressed = value?.type === "unary_expression" && value.ofType("&") ? value.child("operand") : undefined;
  const literal = isPointer ? addressed : value;
  if (value?.type === "literal_value") writeElements(value, type, out);
  else if (type && literal?.type === "composite_literal" && spelling(literal.child("type")) === spelling(type))
    writeElements(literal.child("body"), type, out);
  else out.write(value);
}

function spelling(type: SyntaxNode | undefined): string {
  const words: string[] = [];
  if (type) {
    walk(type, (node) => {
      const isWord = node.children.length === 0 || node.type === "interpreted_string_literal";
      if (isWord && !/^[\s;]*$/.test(node.text)) words.push(node.text);
      return !isWord;
    });
  }
  return words.join(" ");
}
