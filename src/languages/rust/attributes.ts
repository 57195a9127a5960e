import type { SyntaxNode } from "../syntax.ts";

/** What is between an attribute's brackets. */
export function contentOf(attribute: SyntaxNode): SyntaxNode | undefined {
  return attribute.ofType("token_tree")?.children[1];
}

/** `derive` for `#[derive(Debug)]`. */
export function attributeName(attribute: SyntaxNode): string {
  return /^\w*/.exec(contentOf(attribute)?.text ?? "")?.[0] ?? "";
}

/** `#![…]`, which belongs to what encloses it. */
export function isInner(attribute: SyntaxNode): boolean {
  return attribute.children[1]?.type === "!";
}

/** The nodes, each with the outer attributes before it. */
export function withAttributes(nodes: readonly SyntaxNode[]): [node: SyntaxNode, attributes: SyntaxNode[]][] {
  const found: [SyntaxNode, SyntaxNode[]][] = [];
  let pending: SyntaxNode[] = [];
  for (const node of nodes) {
    if (node.type === "attribute" && !isInner(node) && node !== nodes.at(-1)) pending.push(node);
    else {
      found.push([node, pending]);
      pending = [];
    }
  }
  return found;
}

/** The macros of the standard library, none of which tells `m!(a)` from `m!(a,)` or `m![a]`. */
const STANDARD_MACROS = new Set(
  `assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq debug_assert_ne env
  eprint eprintln file format format_args include include_bytes include_str line matches module_path option_env panic
  print println thread_local todo try unimplemented unreachable vec write writeln`.split(/\s+/),
);

export function macroName(call: SyntaxNode): string {
  const path = call.child("function");
  return (path?.child("name") ?? path)?.text.replace(/^r#/, "") ?? "";
}

export function isStandardMacro(call: SyntaxNode): boolean {
  return STANDARD_MACROS.has(macroName(call));
}
