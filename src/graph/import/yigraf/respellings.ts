import type { Node } from "web-tree-sitter";

/** yigraf installs newer grammars than the ones that we ship. These rules turn our leaves into the ones that it sees. */

export type Token = readonly [type: string, text: string];

/** What stands in a node's place, or undefined to take the node as it is. */
export type Respelling = (node: Node) => (Node | Token)[] | undefined;

function retyped(types: Record<string, string>): Respelling {
  const table = new Map(Object.entries(types));
  return (node) => {
    const type = table.get(node.type);
    return type === undefined ? undefined : [[type, node.text]];
  };
}

function firstOf(...rules: Respelling[]): Respelling {
  return (node) => {
    for (const rule of rules) {
      const parts = rule(node);
      if (parts) return parts;
    }
    return undefined;
  };
}

/** A node's children, with tokens for the text between them that our grammar hides. */
function withHiddenText(node: Node, tokensOf: (text: string) => Token[]): (Node | Token)[] {
  const { text, startIndex } = node;
  let at = 0;
  const gapUpTo = (end: number): Token[] => (end > at ? tokensOf(text.slice(at, end)) : []);
  const parts = node.children.flatMap((child) => {
    const gap = gapUpTo(child.startIndex - startIndex);
    at = child.endIndex - startIndex;
    return [...gap, child];
  });
  return [...parts, ...gapUpTo(text.length)];
}

/** Literals whose content our grammar hides, and theirs calls `<type>_content`. */
function contents(...types: string[]): Respelling {
  return (node) =>
    types.includes(node.type) ? withHiddenText(node, (text) => [[`${node.type}_content`, text]]) : undefined;
}

function literal(text: string): Token {
  return [text, text];
}

export const python: Respelling = (node) =>
  (node.type === "is not" || node.type === "not in") && node.childCount === 0 ? [literal(node.text)] : undefined;

export const javascript: Respelling = (node) =>
  node.type === "property_identifier" && node.parent?.text === "import.meta" ? [literal("meta")] : undefined;

export const go = firstOf(contents("interpreted_string_literal"), (node) => {
  if (node.type === "\n") return [];
  if (node.type !== "raw_string_literal") return undefined;
  return [literal("`"), ["raw_string_literal_content", node.text.slice(1, -1)], literal("`")];
});

export const php: Respelling = (node) =>
  node.type === "primitive_type" && /^(?:void|iterable|callable|never|mixed)$/.test(node.text)
    ? [[node.type, node.text]]
    : undefined;

export const cSharp = firstOf(
  contents("string_literal", "character_literal"),
  retyped({ void_keyword: "predefined_type", interpolated_string_text: "string_content" }),
  (node) => {
    const { type } = node;
    if (type === '$"') return [["interpolation_start", "$"], literal('"')];
    if (type === "parameter_modifier" && node.text === "out") return [["modifier", "out"]];
    if ((type === "{" || type === "}") && node.parent?.type === "interpolation") return [["interpolation_brace", type]];
    const isParameter =
      type === "identifier" && node.parent?.type === "lambda_expression" && node.nextSibling?.type === "=>";
    return isParameter ? [["implicit_parameter", node.text]] : undefined;
  },
);

export const scala = firstOf(retyped({ inline_modifier: "inline_modifier" }), (node) =>
  node.type === "end" ? [] : undefined,
);

export const swift = retyped({ nil: "nil_literal", bang: "bang" });

export const kotlin = firstOf(
  retyped({
    simple_identifier: "identifier",
    type_identifier: "identifier",
    boolean_literal: "identifier",
    null_literal: "identifier",
    integer_literal: "number_literal",
    long_literal: "number_literal",
    hex_literal: "number_literal",
    real_literal: "float_literal",
  }),
  (node) => {
    const { type } = node;
    if (type === "nullable_type")
      return withHiddenText(node, (gap) => (gap.trim() === "" ? [] : [literal(gap.trim())]));
    if (type === "property_modifier") return [literal(node.text)];
    if (type === "class" && node.previousSibling?.type === "::") return [["identifier", "class"]];
    if (type !== "string_literal" || node.text.startsWith('"""')) return undefined;
    // Their grammar does not see `$name`: it only breaks the content at each `$`.
    const content = (text: string): Token[] =>
      (text.match(/\\u[0-9a-fA-F]{4}|\\.|\$|[^\\$]+/g) ?? []).map((part) => [
        part.startsWith("\\") ? "escape_sequence" : "string_content",
        part,
      ]);
    const parts: (Node | Token)[] = [literal('"')];
    let at = 1;
    for (const child of node.children.filter((each) => ["${", "interpolated_expression", "}"].includes(each.type))) {
      parts.push(
        ...(child.type === "${" ? content(node.text.slice(at, child.startIndex - node.startIndex)) : []),
        child,
      );
      at = child.endIndex - node.startIndex;
    }
    return [...parts, ...content(node.text.slice(at, -1)), literal('"')];
  },
);
