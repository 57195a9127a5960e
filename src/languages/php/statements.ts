import { forTypes } from "../format-rules.ts";
import type { FormatRule } from "../language.ts";
import type { SyntaxNode } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";
import { importedBy } from "./modules.ts";

const BLOCKS = new Set(["compound_statement", "colon_block"]);
const LAYOUT = /^(?:[{}:;]|end[a-z]+|empty_statement)$/;

function withoutLayout(nodes: readonly SyntaxNode[]): SyntaxNode[] {
  return nodes.filter(({ type }) => !LAYOUT.test(type));
}

/** Braces open no scope, so a block inside a block or a `case` is only its statements. */
function statementsOf(body: SyntaxNode): SyntaxNode[] {
  return BLOCKS.has(body.type) ? body.children.flatMap(statementsOf) : withoutLayout([body]);
}

/** Neighbouring imports are sorted, whichever way they were grouped. */
function writeBlock(statements: readonly SyntaxNode[], out: TokenWriter): void {
  out.open("block");
  let imports: string[] = [];
  for (const statement of [...statements, undefined]) {
    if (statement?.type === "namespace_use_declaration") {
      imports.push(
        ...importedBy(statement).map(({ kind, names, local }) => `use ${kind} ${names.join("\\")} ${local}`),
      );
      continue;
    }
    for (const line of imports.sort()) out.token(line);
    imports = [];
    out.write(statement);
  }
  out.close();
}

/** The grammar gives the `else` of `if (…) if (…) a(); else b();` to the outer `if`, and PHP to the inner one. */
function endsInIf(body: SyntaxNode | undefined): boolean {
  if (!body || BLOCKS.has(body.type)) return false;
  return body.type === "if_statement" || endsInIf(body.children.at(-1));
}

/** `elseif` is written as `else { if … }`. */
function writeIf(clause: SyntaxNode, alternatives: readonly SyntaxNode[], out: TokenWriter): void {
  const [next, ...rest] = alternatives;
  out.open("if");
  out.write(clause.child("condition"));
  writeBlock(branchOf(clause), out);
  if (next && endsInIf(clause.child("body"))) out.token("dangling");
  if (next?.type === "else_if_clause") {
    out.open("block");
    writeIf(next, rest, out);
    out.close();
  } else if (next) writeBlock(branchOf(next), out);
  out.close();
}

/** The grammar lets inline HTML stand anywhere, so it may be found beside a body and not in it. */
function branchOf(clause: SyntaxNode): SyntaxNode[] {
  return clause.children.flatMap((child) =>
    child.field === "body" || child.type === "text_interpolation" ? statementsOf(child) : [],
  );
}

/** With braces, without, or between `:` and `endwhile;`. */
const loop: FormatRule = (node, out) => {
  const headEnd = node.children.findIndex(
    ({ type, field }) => type === ")" || (field === "condition" && node.type === "while_statement"),
  );
  out.open(node.type);
  out.all(node.children.slice(1, headEnd + 1));
  writeBlock(node.children.slice(headEnd + 1).flatMap(statementsOf), out);
  out.close();
};

/** Output, exactly as it stands between `?>` and the next opening tag. A last `?>` with nothing after it is optional. */
const inlineText: FormatRule = (node, out) => {
  const tag = node.ofType("php_tag");
  const text = node.source.slice(node.start + node.text.indexOf("?>") + 2, tag?.start).replace(/^\n/, "");
  if (text !== "") out.token(`output ${JSON.stringify(text)}`);
  if (tag?.text === "<?=") out.token("echo");
};

export const statements: Record<string, FormatRule> = {
  ...forTypes(["program", "compound_statement", "colon_block", "switch_block"], (node: SyntaxNode, out: TokenWriter) =>
    writeBlock(node.children.flatMap(statementsOf), out),
  ),
  ...forTypes(["for_statement", "foreach_statement", "while_statement"], loop),
  ...forTypes(
    [
      "case_statement",
      "default_statement",
      "expression_statement",
      "echo_statement",
      "return_statement",
      "break_statement",
      "continue_statement",
    ],
    (node: SyntaxNode, out: TokenWriter) => out.group(node.type, node.children.flatMap(statementsOf)),
  ),
  if_statement: (node, out) => writeIf(node, node.childrenIn("alternative"), out),
  do_statement: (node, out) => {
    out.open(node.type);
    writeBlock(branchOf(node), out);
    out.write(node.child("condition"));
    out.close();
  },
  exit_statement: (node, out) => out.group(node.type, node.namedChildren),
  text_interpolation: inlineText,
  // Only the text before the first tag gets here.
  text: (node, out) => out.string(node.source.slice(0, node.next?.start)),
  php_tag: (node, out) => out.token(node.text === "<?=" ? "echo" : node.type),
};
