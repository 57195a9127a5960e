import { qualify } from "../../file-facts.ts";
import type { Definition, NamePath } from "../../language.ts";
import type { SyntaxNode } from "../../syntax.ts";
import { NAMES, splitAtCommas } from "./pieces.ts";
import { typePath } from "./references.ts";

export interface DeclaredName {
  name: string;
  /** `Cart`, for `Cart<T>::fee`. */
  qualifier: string;
  nameNode: SyntaxNode;
}

/** The tokens of a node, with nothing between them. */
export function spelled(node: SyntaxNode): string {
  return node.children.length === 0 ? node.text.replace(/\s/g, "") : node.children.map(spelled).join("");
}

export function declaredName(node: SyntaxNode): DeclaredName {
  const [first] = node.children;
  if (first && (node.type === "generic" || node.type === "declarator")) return declaredName(first);
  if (first && node.type === "member") {
    const outer = NAMES.has(first.type) ? declaredName(first) : undefined;
    return {
      ...declaredName(node.children.at(-1) as SyntaxNode),
      qualifier: outer ? qualify(outer.qualifier, outer.name) : "",
    };
  }
  // A dot in a name would read as the end of its owner.
  return { name: spelled(node).replaceAll(".", "::"), qualifier: "", nameNode: node };
}

/** A name with its owner. Turning `operator+` into `operator-` is no rename, so an operator stays in the fingerprint. */
export function named(
  { name, qualifier, nameNode }: DeclaredName,
  outer: string,
): Pick<Definition, "name" | "owner" | "nameNode"> {
  const isOperator = nameNode.children[0]?.type === "operator";
  return { name, owner: qualifier ? qualify(outer, qualifier) : outer, nameNode: isOperator ? undefined : nameNode };
}

/** What follows a type's keyword, up to its body: the part that names it, and its bases. */
export function typeHead(declaration: SyntaxNode): { title: SyntaxNode[]; bases: NamePath[] } {
  const from = declaration.children.findIndex(({ field }) => field === "keyword") + 1;
  const to = declaration.children.findIndex(({ field, text }) => field === "body" || text === "where" || text === ";");
  const head = declaration.children.slice(from, to === -1 ? undefined : to);
  const colon = head.findIndex(({ type }) => type === ":");
  if (colon === -1) return { title: head, bases: [] };
  const bases = splitAtCommas(head.slice(colon + 1)).map((part) => {
    const base = part.findLast(({ type }) => NAMES.has(type) || type === "call");
    return typePath(base?.type === "call" ? base.children[0] : base);
  });
  return { title: head.slice(0, colon), bases: bases.filter((base) => base !== undefined) };
}
