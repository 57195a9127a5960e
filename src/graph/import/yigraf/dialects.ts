import type { Node } from "web-tree-sitter";
import * as respellings from "./respellings.ts";

/** What yigraf takes for a symbol in each language. A mistake here can only make a hash differ, never match. */

export interface Declaration {
  /** All that is hashed. */
  node: Node;
  name: Node;
  /** For a method that is written outside its type. */
  receiver?: string;
}

export interface Dialect {
  grammar: string;
  extensions: readonly string[];
  declarations(root: Node): Declaration[];
  /** Which of two declarations with one name counts. */
  keeps: "first" | "last";
  comments: readonly string[];
  /** Tokens in which ' and " are the same. */
  quotes?: readonly string[];
  hasDocstrings?: boolean;
  respell?: respellings.Respelling;
  /** Its grammar and ours differ by more than `respell` mends, so a hash that differs may not mean an edit. */
  isApproximate?: boolean;
}

const COMMENTS = ["comment", "line_comment", "block_comment", "multiline_comment"];

function childrenOf(node: Node | null | undefined, ...types: string[]): Node[] {
  return (node?.children ?? []).filter((child) => types.length === 0 || types.includes(child.type));
}

function declared(node: Node, name: Node | null | undefined = node.childForFieldName("name")): Declaration[] {
  return name ? [{ node, name }] : [];
}

/** Every node of these types, at any depth. */
function anywhere(
  types: string,
  read: (node: Node) => Declaration[] = (node) => declared(node),
): Dialect["declarations"] {
  return (root) =>
    root
      .descendantsOfType(types.split(" "))
      .filter((node) => node.isNamed)
      .flatMap(read);
}

function namedBy(...types: string[]): (node: Node) => Declaration[] {
  return (node) => {
    const name = node.childForFieldName("name") ?? childrenOf(node, ...types)[0];
    return name && types.includes(name.type) ? [{ node, name }] : [];
  };
}

function python(parent: Node | null, types = ["function_definition", "class_definition"]): Declaration[] {
  return childrenOf(parent).flatMap((node) => {
    const definition = node.type === "decorated_definition" ? node.childForFieldName("definition") : node;
    if (!definition || !types.includes(definition.type)) return [];
    const body = definition.type === "class_definition" ? definition.childForFieldName("body") : null;
    return [...declared(node, definition.childForFieldName("name")), ...python(body, ["function_definition"])];
  });
}

function javascript(root: Node): Declaration[] {
  return childrenOf(root).flatMap((node) => {
    const inner = node.type === "export_statement" ? node.childForFieldName("declaration") : node;
    if (
      inner &&
      /^(?:(?:generator_)?function|(?:abstract_)?class|interface|type_alias|enum)_declaration$/.test(inner.type)
    ) {
      const methods = childrenOf(inner.childForFieldName("body"), "method_definition");
      return [...declared(node, inner.childForFieldName("name")), ...methods.flatMap((method) => declared(method))];
    }
    const [variable, second] = childrenOf(inner, "variable_declarator");
    const isFunction = /^(?:arrow_function|function(?:_expression)?)$/.test(
      variable?.childForFieldName("value")?.type ?? "",
    );
    return variable && isFunction && !second ? declared(node, variable.childForFieldName("name")) : [];
  });
}

function go(root: Node): Declaration[] {
  return childrenOf(root, "function_declaration", "method_declaration", "type_declaration").flatMap((node) => {
    if (node.type === "type_declaration") return childrenOf(node, "type_spec").flatMap((spec) => declared(spec));
    const receiver = node.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text;
    return declared(node).map((declaration) => ({ ...declaration, receiver }));
  });
}

function rust(node: Node): Declaration[] {
  const block = node.parent?.parent;
  const type = block?.type === "impl_item" ? block.childForFieldName("type")?.text : undefined;
  const receiver = type?.split("<")[0]?.split("::").at(-1)?.trim();
  return declared(node).map((declaration) => ({ ...declaration, receiver }));
}

function cFamily(node: Node): Declaration[] {
  const declarator = node.childForFieldName("declarator");
  if (node.type === "type_definition") return declarator?.type === "type_identifier" ? declared(node, declarator) : [];
  if (node.type === "union_specifier")
    return node.parent?.type === "declaration" ? declared(node.parent, node.childForFieldName("name")) : [];
  if (node.type === "struct_specifier" && !node.childForFieldName("body")) return [];
  if (node.type !== "function_declarator") return namedBy("type_identifier")(node);
  const name = declarator?.type === "qualified_identifier" ? declarator.childForFieldName("name") : declarator;
  if (!name || !/^(?:field_)?identifier$/.test(name.type)) return [];
  let definition = node.parent;
  while (definition && definition.type !== "function_definition") definition = definition.parent;
  return declared(definition ?? node, name);
}

function ruby(node: Node): Declaration[] {
  const name = node.childForFieldName(node.type === "singleton_class" ? "value" : "name");
  if (name?.type === "scope_resolution") return declared(node, name.childForFieldName("name"));
  return name?.type === "self" ? [] : declared(node, name);
}

const SCRIPT = { declarations: javascript, keeps: "last", comments: ["comment"], quotes: ["'", '"'] } as const;
const C_TYPES = "function_declarator type_definition struct_specifier union_specifier enum_specifier";
const PHP_TYPES =
  "namespace_definition interface_declaration trait_declaration class_declaration function_definition method_declaration";
const C_SHARP_TYPES = "class struct record interface enum namespace method constructor".replace(
  /\w+/g,
  "$&_declaration",
);
const namedByWord = namedBy("simple_identifier", "type_identifier");

function tagged(grammar: string, extensions: string, declarations: Dialect["declarations"]): Dialect {
  return { grammar, extensions: extensions.split(" "), declarations, keeps: "first", comments: COMMENTS };
}

/** SQL is missing: no package ships its grammar in WebAssembly. */
export const DIALECTS: readonly Dialect[] = [
  {
    ...tagged("python", ".py", python),
    keeps: "last",
    quotes: ["string_start", "string_end"],
    hasDocstrings: true,
    respell: respellings.python,
  },
  { ...SCRIPT, grammar: "javascript", extensions: [".js", ".jsx", ".mjs", ".cjs"], respell: respellings.javascript },
  { ...SCRIPT, grammar: "typescript", extensions: [".ts"] },
  { ...SCRIPT, grammar: "tsx", extensions: [".tsx"] },
  { ...tagged("go", ".go", go), keeps: "last", respell: respellings.go },
  tagged(
    "rust",
    ".rs",
    anywhere("struct_item enum_item union_item type_item function_item trait_item mod_item macro_definition", rust),
  ),
  tagged("java", ".java", anywhere("class_declaration method_declaration interface_declaration")),
  tagged("c", ".c .h", anywhere(C_TYPES, cFamily)),
  tagged("cpp", ".cpp .cc .cxx .hpp .hh .hxx", anywhere(`${C_TYPES} class_specifier`, cFamily)),
  tagged("ruby", ".rb", anywhere("method singleton_method alias class singleton_class module", ruby)),
  { ...tagged("php", ".php", anywhere(PHP_TYPES)), respell: respellings.php },
  {
    ...tagged("c_sharp", ".cs", anywhere(C_SHARP_TYPES, namedBy("identifier"))),
    respell: respellings.cSharp,
    isApproximate: true,
  },
  {
    ...tagged("kotlin", ".kt .kts", anywhere("class_declaration object_declaration function_declaration", namedByWord)),
    respell: respellings.kotlin,
    isApproximate: true,
  },
  {
    ...tagged(
      "scala",
      ".scala .sc",
      anywhere("class_definition object_definition trait_definition function_definition", namedBy("identifier")),
    ),
    respell: respellings.scala,
    isApproximate: true,
  },
  {
    ...tagged("swift", ".swift", anywhere("class_declaration protocol_declaration function_declaration", namedByWord)),
    respell: respellings.swift,
    isApproximate: true,
  },
  tagged("bash", ".sh .bash", anywhere("function_definition")),
];
