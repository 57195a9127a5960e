import { dropped, forTypes, normalNumber, verbatim, without } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { hiddenCode, isFollowedBy, templateOf } from "../shared/flat-format.ts";
import { sortedRuns } from "../shared/unordered.ts";
import { HIDDEN_TEXT, type SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";
import { selectionsOf } from "./imports.ts";

const WRAPPERS = new Set(["block", "indented_block", "parenthesized_expression"]);
const OPERATIONS = new Set(["infix_expression", "prefix_expression", "postfix_expression"]);
const ATOM = /^(identifier|string|\w+_literal|(call|field|interpolated_string)_expression)$/;
const PUNCTUATION = new Set(["{", "}", "(", ")", ":", ";", ","]);

/** The statements among some nodes, less what only marks where a block starts or ends. */
function contentOf(nodes: readonly SyntaxNode[]): SyntaxNode[] {
  return nodes.filter(
    (node, index) =>
      !PUNCTUATION.has(node.named ? "" : node.text.trim()) && node.type !== "end" && nodes[index - 1]?.type !== "end",
  );
}

/** Statements as one expression, whether braces, parentheses, indentation or nothing holds them together. */
function writeBlock(nodes: readonly SyntaxNode[], out: TokenWriter): void {
  const statements = contentOf(nodes);
  const [first, ...rest] = statements;
  if (first?.type === "lambda_expression") {
    // In `{ x => a; b }` the function's body runs to the end of the block.
    writeLambda([...first.children, ...rest], out);
  } else if (first && rest.length === 0 && !/_definition$|_declaration$/.test(first.type)) {
    if (WRAPPERS.has(first.type)) writeBlock(first.children, out);
    else out.write(first);
  } else {
    out.open("block");
    writeStatements(statements, out);
    out.close();
  }
}

/** Formatters sort, merge and split imports, so a run of them is written as a sorted list of what it selects. */
function writeStatements(statements: readonly SyntaxNode[], out: TokenWriter): void {
  let selections: string[] = [];
  for (const statement of [...statements, undefined]) {
    if (statement?.type === "import_declaration") {
      selections.push(...selectionsOf(statement).map(({ names, alias }) => `import ${names.join(".")} ${alias ?? ""}`));
      continue;
    }
    for (const selection of selections.sort()) out.token(selection);
    selections = [];
    out.write(statement);
  }
}

function writeLambda(parts: readonly SyntaxNode[], out: TokenWriter): void {
  const arrow = parts.findIndex(({ type }) => type === "=>" || type === "?=>");
  const parameters = parts
    .slice(0, arrow)
    .flatMap((part) => (part.type === "bindings" ? contentOf(part.children) : [part]));
  out.open("lambda");
  for (const parameter of parameters) out.write(parameter.children.length === 1 ? parameter.children[0] : parameter);
  out.write(parts[arrow]);
  writeBlock(parts.slice(arrow + 1), out);
  out.close();
}

function writeCase(parts: readonly SyntaxNode[], out: TokenWriter): void {
  const bodyStart = parts.findIndex(({ type }) => type === "=>") + 1;
  out.group("case", parts.slice(0, bodyStart));
  writeBlock(parts.slice(bodyStart), out);
}

/** A chain of operators and operands, in order. How the grammar nests it means nothing. */
function operandsOf(node: SyntaxNode): SyntaxNode[] {
  return /^(infix|postfix)_expression$/.test(node.type) ? node.children.flatMap(operandsOf) : [node];
}

/** The grammar knows no precedence, so brackets around an operand count. They also bound what a `_` stands for. */
const wrapper: FormatRule = (node, out) => {
  const content = contentOf(node.children);
  const [only] = content;
  const parent = node.parent?.type ?? "";
  const isOperand =
    OPERATIONS.has(parent) || (node.field === "value" && parent === "field_expression") || node.field === "function";
  const isAtom = ATOM.test(only?.type ?? "") && !/(?<![\w"])_(?!\w)/.test(node.text);
  const isKept =
    content.length === 1 &&
    ((isOperand && !isAtom) || (parent === "arguments" && only?.type === "assignment_expression"));
  if (isKept) out.open("(");
  writeBlock(node.children, out);
  if (isKept) out.close();
};

/** `f(x)`, `f { x }` and `f: x` are one call. */
const call: FormatRule = (node, out) => {
  const list = node.child("arguments");
  const callee = node.child("function");
  if (list?.type === "colon_argument" && callee?.type === "instance_expression") {
    // The grammar takes the indented members of `new A:` for an argument.
    out.open(callee.type);
    out.all(callee.children);
    writeMembers(contentOf(list.ofType("indented_block")?.children ?? list.children), out);
    out.close();
    return;
  }
  out.open("call");
  out.all(contentOf(node.children).filter((child) => child !== list));
  if (list?.type === "arguments") out.all(contentOf(list.children));
  else if (list) {
    const content = contentOf(list.children);
    // `f(a = 1)` names an argument, and `f { a = 1 }` assigns.
    if (content.length === 1 && content[0]?.type === "assignment_expression") out.token("{");
    if (list.type !== "colon_argument") out.write(list);
    else if (list.ofType("=>")) writeLambda(list.children, out);
    else writeBlock(content, out);
  }
  out.close();
};

const members: FormatRule = (node, out) => {
  const content = contentOf(node.children);
  // `new A {}` makes a subclass, and `new A` does not.
  if (content.length === 0 && node.parent?.type !== "instance_expression") return;
  writeMembers(content, out);
};

function writeMembers(content: readonly SyntaxNode[], out: TokenWriter): void {
  out.open("members");
  writeStatements(content, out);
  out.close();
}

const string: FormatRule = (node, out) => {
  const { text, holes } = templateOf(node, ["interpolation"]);
  // Formatters align the margin that `stripMargin` takes off.
  const hasMargin = isFollowedBy(node, /\s*\.stripMargin\b(?!\s*\()/y);
  out.string(hasMargin ? text.replace(/\n[ \t]*\|/g, "\n|") : text);
  for (const hole of holes) {
    // The grammar lets `$ a` pass for `$a`.
    if (/^\$\s/.test(hole.text)) out.string(hole.text);
    else writeBlock(hole.children.slice(1), out);
  }
};

export const format: Record<string, FormatRule> = {
  ...forTypes([...WRAPPERS], wrapper),
  ...forTypes(["compilation_unit", "template_body", "with_template_body", "enum_body"], members),
  ...forTypes<FormatRule>(["case_block", "indented_cases"], (node, out) =>
    out.group("cases", contentOf(node.children)),
  ),
  ...forTypes(["string", "interpolated_string"], string),
  ...forTypes(["character_literal", "symbol_literal"], verbatim),
  ...forTypes<FormatRule>(["integer_literal", "floating_point_literal"], (node, out) =>
    out.token(normalNumber(node.text.replace(/\s/g, ""))),
  ),
  ...forTypes<FormatRule>(
    ["if_expression", "while_expression", "for_expression", "extension_definition"],
    (node, out) =>
      out.group(
        node.type,
        contentOf(node.children).filter(({ type }) => type !== "then" && type !== "do"),
      ),
  ),
  [HIDDEN_TEXT]: hiddenCode,
  ";": dropped,
  call_expression: call,
  ...forTypes(["infix_expression", "postfix_expression"], (node: SyntaxNode, out: TokenWriter) =>
    out.group("operation", operandsOf(node)),
  ),
  // Scala 3 spells `xs: _*` as `xs*`, and the type `_` as `?`.
  ascription_expression: (node, out) => {
    const repeated = node.ofType("repeated_parameter_type");
    if (repeated?.children[0]?.type !== "wildcard") out.plain(node);
    else out.group("operation", [...node.children.slice(0, 1), ...repeated.children.slice(1)]);
  },
  repeat_pattern: (node, out) => {
    const [pattern] = node.children;
    const isNamedRest = pattern?.type === "capture_pattern" && pattern.children.at(-1)?.type === "wildcard";
    out.group(node.type, isNamedRest ? [...pattern.children.slice(0, 1), ...node.children.slice(1)] : node.children);
  },
  wildcard: (node, out) => {
    if (/^(type_arguments|\w+_type)$/.test(node.parent?.type ?? "")) out.token("?");
    else out.plain(node);
  },
  catch_clause: (node, out) => {
    out.open(node.type);
    if (node.ofType("case")) writeCase(node.children.slice(1), out);
    else
      for (const handler of node.children.slice(1))
        out.all(/^(case_block|indented_cases)$/.test(handler.type) ? contentOf(handler.children) : [handler]);
    out.close();
  },
  lambda_expression: (node, out) => writeLambda(node.children, out),
  modifiers: (node, out) => out.all(sortedRuns(node.children, () => true)),
  import_declaration: (node, out) => writeStatements([node], out),
  // A guard may follow its generator with no separator, or stand alone.
  enumerator: (node, out) => out.all(node.children),
  enumerators: without(";"),
  case_clause: (node, out) => writeCase(node.children, out),
};
