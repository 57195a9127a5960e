import { dropped, forTypes, number } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import { type SyntaxNode, walk } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";
import { writeLiteral, writeRegex } from "./strings.ts";

const STATEMENT_LISTS = new Set(["body_statement", "block_body", "then", "else", "do"]);
const WORD_OPERATORS: Record<string, string> = { and: "&&", or: "||", not: "!" };

function itemsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.namedChildren.filter(({ type }) => type !== "heredoc_body" && type !== "empty_statement") ?? [];
}

/** A list of statements, or one that stands for a list, as after a modifier. */
function writeBody(body: SyntaxNode | undefined, out: TokenWriter): void {
  const statements = body && !STATEMENT_LISTS.has(body.type) ? [body] : itemsOf(body);
  // A block between braces needs a `begin` for its `rescue`, and one with `do` does not.
  const [only] = statements;
  out.group("body", statements.length === 1 && only?.type === "begin" ? itemsOf(only) : statements);
}

const items =
  (label: string): FormatRule =>
  (node, out) =>
    out.group(label, itemsOf(node));

/** `if a then b end`, `b if a` and `a ? b : c` are one construct, as are the two forms of a loop. */
const conditional: FormatRule = (node, out) => {
  const body = node.child("consequence") ?? node.child("body");
  // `begin … end while a` runs once before it tests.
  const testsLast = /^(while|until)_/.test(node.type) && body?.type === "begin";
  out.open(testsLast ? node.type : node.type.replace("_modifier", "").replace(/^(elsif|conditional)$/, "if"));
  out.write(node.child("condition"));
  writeBody(body, out);
  writeBody(node.child("alternative"), out);
  out.close();
};

/** A construct whose header is its named children, and whose body may be empty, a list or an expression. */
function withBody(label?: string): FormatRule {
  return (node, out) => {
    out.open(label ?? node.type);
    out.all(itemsOf(node).filter((child) => child.field !== "body"));
    writeBody(node.child("body"), out);
    out.close();
  };
}

/** Whether a bare name here could be a variable, so that `name()` would mean something else. */
function mayBeLocal(name: SyntaxNode): boolean {
  let scope = name;
  while (scope.parent && !scope.type.endsWith("method")) scope = scope.parent;
  let found = false;
  walk(scope, (node) => {
    const declares =
      node.field === "left" || /parameters?$|_list$|pattern$|variable$|^for$/.test(node.parent?.type ?? "");
    found ||=
      declares && node.type === "identifier" && node.parent?.type !== "argument_list" && node.text === name.text;
  });
  return found;
}

const call: FormatRule = (node, out) => {
  const [receiver, method, list, block] = ["receiver", "method", "arguments", "block"].map((field) =>
    node.child(field),
  );
  const hasArguments = itemsOf(list).length > 0;
  if (!receiver && !block && !hasArguments && method?.type === "identifier" && !mayBeLocal(method)) {
    out.write(method);
    return;
  }
  out.open("call");
  out.write(receiver);
  if (receiver) out.token(node.child("operator")?.text === "&." ? "&." : ".");
  out.write(method);
  // A bare `super` passes the method's own arguments on.
  if (hasArguments || (list && method?.type === "super")) out.group("arguments", itemsOf(list));
  out.write(block);
  out.close();
};

const parentheses: FormatRule = (node, out) => {
  const inner = itemsOf(node);
  const [only] = inner;
  const { parent } = node;
  // They end the reach of `&.`, of a minus sign before a number, and of `defined?` and `not`.
  const isReceiver = node.field === "receiver" || node.field === "object";
  const bindsSign = (isReceiver || node.next?.type === "**") && /^(unary|integer|float)$/.test(only?.type ?? "");
  const endsKeyword =
    parent?.type !== "unary" && /(defined\?|\bnot)$/.test(node.source.slice(Math.max(node.start - 8, 0), node.start));
  const endsChain = isReceiver && only?.type === "call" && only.text.includes("&.");
  if (inner.length === 1 && !bindsSign && !endsKeyword && !endsChain) out.write(only);
  else out.group("(", inner);
};

const pair: FormatRule = (node, out) => {
  const key = node.child("key");
  const value = node.child("value");
  out.open("pair");
  if (key && node.ofType(":")) writeLiteral("symbol", key, out);
  else out.write(key);
  if (value) out.write(value);
  else out.token(key?.text ?? "");
  out.close();
};

export const format: Record<string, FormatRule> = {
  ...forTypes([";", "empty_statement", "heredoc_body"], dropped),
  ...forTypes(["integer", "float"], number),
  ...forTypes([...STATEMENT_LISTS, "program"], items("body")),
  ...forTypes(["array", "string_array", "symbol_array"], items("array")),
  ...forTypes(
    ["if", "unless", "while", "until"].flatMap((keyword) => [keyword, `${keyword}_modifier`]),
    conditional,
  ),
  ...forTypes(["elsif", "conditional"], conditional),
  ...forTypes(["block", "do_block"], withBody("block")),
  ...forTypes(
    ["method", "singleton_method", "class", "module", "singleton_class", "when", "in_clause", "rescue"],
    withBody(),
  ),
  ...forTypes<FormatRule>(["method_parameters", "lambda_parameters", "argument_list"], (node, out) => {
    if (itemsOf(node).length > 0) out.group(node.type, itemsOf(node));
  }),
  ...forTypes<FormatRule>(["string", "chained_string", "bare_string", "character", "heredoc_beginning"], (node, out) =>
    writeLiteral("string", node, out),
  ),
  ...forTypes<FormatRule>(["simple_symbol", "delimited_symbol", "bare_symbol"], (node, out) =>
    writeLiteral("symbol", node, out),
  ),
  ...forTypes<FormatRule>(Object.keys(WORD_OPERATORS), (node, out) => out.token(WORD_OPERATORS[node.type] ?? "")),
  // A trailing comma here takes the first item of an array, and `;` starts a block's own variables.
  ...forTypes<FormatRule>(["block_parameters", "destructured_parameter", "array_pattern"], (node, out) => {
    out.open(node.type);
    for (const child of node.children) {
      if (child.type === ";") out.token(";");
      else out.write(child);
    }
    out.close();
  }),
  subshell: (node, out) => writeLiteral("command", node, out),
  regex: writeRegex,
  interpolation: items("interpolation"),
  hash: items("hash"),
  parenthesized_statements: parentheses,
  comment: (node, out) => out.token(node.text.replace(/\s+/g, "")),
  call,
  pair,
};

// The grammar gives a keyword the same type as the construct that it starts.
for (const [type, rule] of Object.entries(format)) {
  if (/^(if|unless|while|until|elsif|else|then|do|class|module|when|rescue)$/.test(type))
    format[type] = (node, out) => (node.named ? rule(node, out) : out.token(type));
}
