import { HIDDEN_TEXT, type SyntaxNode, walk } from "../syntax.ts";
import type { TokenWriter } from "../tokens.ts";
import { attributeName, withAttributes } from "./attributes.ts";
import { usePaths } from "./use-trees.ts";

/** Their value is `()` or never arrives, so a semicolon after them says nothing, and rustfmt adds or removes it. */
const WITHOUT_VALUE = /^(return|break|continue|while|for)_expression$|_(item|declaration|definition)$/;

interface Sortable {
  key: string;
  write(): void;
}

/** The contents of a block or module, less every semicolon but one that discards the block's value. */
export function statementsOf(block: SyntaxNode): SyntaxNode[] {
  const parts = block.children.flatMap((child) => (child.type.endsWith("_statement") ? child.children : child));
  const statements = parts.filter((part) => part.named || part.type === HIDDEN_TEXT);
  const last = statements.at(-1);
  const semicolon = last && parts[parts.lastIndexOf(last) + 1];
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
  return node.type !== "label";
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
  if (node.type === "use_declaration") {
    return usePaths(node).map(({ segments, alias }) =>
      sortable([
        ...segments,
        ...(alias?.previous ? [alias.previous, alias] : []),
        ...node.allOfType("visibility_modifier"),
      ]),
    );
  }
  const isDeclaration = node.type === "extern_crate_declaration" || (node.type === "mod_item" && !node.child("body"));
  // Macros are visible only below their definition, so that order counts.
  return isDeclaration && !attributes.some((each) => attributeName(each) === "macro_use")
    ? [sortable([node])]
    : undefined;

  function sortable(parts: SyntaxNode[]): Sortable {
    const nodes = [...parts, ...attributes];
    return { key: nodes.map(compactText).join(" "), write: () => out.group("import", nodes) };
  }
}

/** White space is layout, except in a string. */
export function compactText(node: SyntaxNode): string {
  return node.text.replace(/("(?:[^"\\]|\\.)*")|,?\s*(?=[)\]])|\s+/g, "$1");
}
