import type { SyntaxNode } from "../syntax.ts";

const COMMENT = /\/\/(.*)|\/\*([\s\S]*?)\*\//g;

export function importSpecs(root: SyntaxNode): SyntaxNode[] {
  return root
    .allOfType("import_declaration")
    .flatMap((declaration) => (declaration.ofType("import_spec_list") ?? declaration).allOfType("import_spec"));
}

export function importPath(spec: SyntaxNode): string {
  return spec.child("path")?.text.slice(1, -1) ?? "";
}

/** The C code in the comments just above `import "C"`, less its indentation. */
export function cgoPreamble(spec: SyntaxNode): string {
  const declaration = spec.parent?.type === "import_spec_list" ? spec.parent.parent : spec.parent;
  return commentsAbove(spec) || (declaration ? commentsAbove(declaration) : "");
}

function commentsAbove(node: SyntaxNode): string {
  let before = node.previous;
  while (before && (before.type === "comment" || before.text.trim() === "")) before = before.previous;
  const gap = node.source.slice(before?.end ?? node.start, node.start);
  const lines: string[] = [];
  let below = gap.length;
  for (const comment of [...gap.matchAll(COMMENT)].reverse()) {
    if (/\n\s*\n/.test(gap.slice(comment.index + comment[0].length, below))) break;
    lines.unshift(...(comment[1] ?? comment[2] ?? "").split("\n"));
    below = comment.index;
  }
  return lines
    .map((line) => line.trim())
    .filter((line) => line !== "")
    .join("\n");
}
