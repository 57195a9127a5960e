import { type SyntaxNode, walk } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";
import { attributeName, withAttributes } from "./attributes.ts";
import { usePaths } from "./use-trees.ts";

/** Their value is `()` or never arrives, so a semicolon after them says nothing, and rustfmt adds or removes it. */
const WITHOUT_VALUE = /^(jump|while_expression|for_expression|let_statement|\w+_item)$/;

interface Sortable {
  key: string;
  write(): void;
}

/** The contents of a block or module, less every semicolon but one that discards the block's value. */
export function statementsOf(block: SyntaxNode): SyntaxNode[] {
  const statements = block.children.filter((child) => child.named);
  const last = statements.at(-1);
  const semicolon = last?.next;
  const discardsValue = block.type === "block" && last && semicolon?.type === ";" && hasValue(last);
  return discardsValue ? [...statements, semicolon] : statements;
}

function hasValue(expression: SyntaxNode): boolean {
  if (expression.type !== "loop_expression") return !WITHOUT_VALUE.test(expression.type);
  let breaksWithValue = false;
  walk(expression, (node) => {
    breaksWithValue ||= node.type === "break" && node.parent?.namedChildren.some(isNotLabel) === true;
  });
  return breaksWithValue;
}

function isNotLabel(node: SyntaxNode): boolean {
  return node.type !== "lifetime";
}

/** Neighbouring imports are written one path at a time and sorted, since rustfmt sorts, merges and splits them. */
export function writeStatements(statements: readonly SyntaxNode[], out: TokenWriter): void {
  const run = new Map<string, Sortable>();
  const flush = (): void => {
    for (const key of [...run.keys()].sort()) run.get(key)?.write();
    run.clear();
  };
  for (const [node, attributes] of withAttributes(statements)) {
    const entries = sortableEntries(node, attributes, out);
    if (entries) for (const entry of entries) run.set(entry.key, entry);
    else {
      flush();
      out.all([...attributes, node]);
    }
  }
  flush();
}

function sortableEntries(node: SyntaxNode, attributes: SyntaxNode[], out: TokenWriter): Sortable[] | undefined {
  if (node.type === "use_item") {
    return usePaths(node.ofType("use_tree")).map(({ segments, alias }) =>
      sortable([...segments, ...(alias?.previous ? [alias.previous, alias] : []), ...node.allOfType("visibility")]),
    );
  }
  const isDeclaration = node.type === "crate_item" || (node.type === "mod_item" && !node.child("body"));
  // Macros are visible only below their definition, so that order counts.
  return isDeclaration && !attributes.some((each) => attributeName(each) === "macro_use")
    ? [sortable([node])]
    : undefined;

  function sortable(parts: SyntaxNode[]): Sortable {
    const nodes = [...parts, ...attributes];
    return { key: nodes.map(sortKey).join(" "), write: () => out.group("import", nodes) };
  }
}

/** White space is layout, except in a string. */
function sortKey(node: SyntaxNode): string {
  return node.text.replace(/("(?:[^"\\]|\\.)*")|,?\s*(?=[)\]])|\s+/g, "$1");
}
