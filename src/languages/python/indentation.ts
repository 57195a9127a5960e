import { remembered } from "../../model/memo.ts";
import { type Span, type SyntaxNode, type SyntaxTree, walk } from "../syntax.ts";

const HOLDS_STATEMENTS = /^(module|block)$|_(statement|clause|definition)$/;
const answers = new Map<string, boolean>();

export function holdsStatements(type: string): boolean {
  return answers.get(type) ?? remembered(answers, type, () => HOLDS_STATEMENTS.test(type));
}

/** The grammar accepts an empty block and a misaligned statement, which Python refuses. */
export function indentationErrors(tree: SyntaxTree): Span[] {
  const errors: Span[] = [];
  walk(tree.root, (node) => {
    if (node.type === "block" && node.children.length === 0) errors.push({ start: node.start, end: node.start });
    if (node.type === "block" || node.type === "module") errors.push(...misaligned(node));
    return node.named && holdsStatements(node.type);
  });
  return errors;
}

function misaligned(block: SyntaxNode): SyntaxNode[] {
  let expected = block.type === "module" ? "" : undefined;
  return block.children.filter((statement) => {
    const indent = statement.named ? indentOf(statement) : undefined;
    expected ??= indent;
    return indent !== undefined && indent !== expected;
  });
}

/** Undefined for a statement that does not start its logical line. */
function indentOf({ source, start }: SyntaxNode): string | undefined {
  let from = start;
  while (source[from - 1] === " " || source[from - 1] === "\t") from--;
  if (from > 0 && (source[from - 1] !== "\n" || source[from - 2] === "\\")) return undefined;
  return source.slice(from, start);
}
