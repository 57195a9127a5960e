import { forTypes } from "../../format-rules.ts";
import type { Local, NamePath, ReferenceSyntax } from "../../language.ts";
import { namePathOf } from "../../references.ts";
import type { SyntaxNode } from "../../syntax.ts";
import { takesArguments } from "./format.ts";
import { isOneOf, isUpperCase, NAMES, words } from "./pieces.ts";

const BUILT_IN_TYPES = words(`auto bool byte char decimal double float int long object sbyte short signed string uint
  ulong unsigned ushort var void`);
const TYPE_SUFFIXES = words("* & && ? const volatile brackets ...");
const AFTER_LOCAL = words("= ; , : ) in brackets block");
const POINTERS = words("unique_ptr shared_ptr optional");
/** Words of C# that stand before a name without being its type. */
const OPERATOR_WORDS = words("await and or not when where select orderby group by on equals with yield");

/** `Cart`, for the types `Cart<T>` and `std::unique_ptr<Cart>`. */
export function typePath(type: SyntaxNode | undefined): NamePath | undefined {
  const path = namePathOf(type, curlyReferences);
  const pointee =
    POINTERS.has(path?.at(-1) ?? "") && type?.children[1]?.children.find((child) => NAMES.has(child.type));
  return pointee ? typePath(pointee) : path;
}

/** The type that stands before the name at `index`, past any `*`, `&` or `?`. */
export function typeBefore(nodes: readonly SyntaxNode[], index: number): SyntaxNode | undefined {
  let at = index - 1;
  while (isOneOf(nodes[at], TYPE_SUFFIXES)) at--;
  const type = nodes[at];
  const isType = isOneOf(type, NAMES) ? !OPERATOR_WORDS.has(type?.text ?? "") : BUILT_IN_TYPES.has(type?.text ?? "");
  return isType ? type : undefined;
}

function constructedType(expression: SyntaxNode | undefined): NamePath | undefined {
  if (expression?.type === "parentheses" && expression.children[1]?.type === "new")
    return constructedType(expression.children[2]);
  const callee = expression?.type === "call" ? expression.children[0] : expression;
  const path = namePathOf(callee, curlyReferences);
  if (/^make_(?:unique|shared)$/.test(path?.at(-1) ?? "")) return typePath(callee?.children[1]?.children[1]);
  let first = expression;
  while (first?.parent && first.parent.children[0] === first) first = first.parent;
  return first?.previous?.type === "new" ? path : undefined;
}

function declaredType(nodes: readonly SyntaxNode[], index: number, type: SyntaxNode): NamePath | undefined {
  if (type.text !== "var" && type.type !== "auto") return typePath(type);
  return constructedType(nodes[index + (nodes[index + 2]?.type === "new" ? 3 : 2)]);
}

/** Two names side by side declare the second. With `*`, `&` or `?` between them, only their place tells. */
function isDeclaration(list: SyntaxNode, type: SyntaxNode, index: number): boolean {
  const nodes = list.children;
  if (nodes[index - 1] === type || BUILT_IN_TYPES.has(type.text) || list.type === "parameters") return true;
  const next = nodes[index + 1]?.type;
  if (list.type === "parentheses") return next === "=" || (next === ":" && nodes[index - 1]?.type !== "?");
  const prefix = nodes.slice(0, nodes.indexOf(type));
  return (
    nodes.at(-1)?.type === ";" &&
    next !== ":" &&
    prefix.every(({ text }) => /^(?:const|static|struct|union|enum)$/.test(text))
  );
}

function localsIn(list: SyntaxNode): Local[] {
  const locals: Local[] = [];
  const nodes = list.children;
  let sharedType: SyntaxNode | undefined;
  nodes.forEach((node, index) => {
    if (nodes[index + 1]?.type === "=>" && list.parent?.previous?.type !== "switch") {
      const names = node.type === "parentheses" ? node.children : [node];
      for (const name of names)
        if (name.type === "identifier" && /^[a-z_]/.test(name.text)) locals.push({ name, from: node.start });
    }
    const name = node.type === "call" && list.type === "statement" ? node.children[0] : node;
    if (name?.type !== "identifier" || isUpperCase(name.text) || !isOneOf(nodes[index + 1], AFTER_LOCAL)) return;
    const isListed = nodes[index - (nodes[index - 1]?.type === "*" ? 2 : 1)]?.type === ",";
    const type = isListed ? sharedType : typeBefore(nodes, index);
    if (!type || !(isListed || isDeclaration(list, type, index))) return;
    // In `LOCK(a) run();` and `TRY run();` the first word is a macro.
    if (node.type === "call" && isUpperCase(type.text)) return;
    if (list.type === "statement") sharedType = type;
    locals.push({ name, type: declaredType(nodes, index, type), from: name.start });
  });
  return locals;
}

function macroParameters(list: SyntaxNode): Local[] | undefined {
  const { parent } = list;
  if (parent?.type !== "directive" || parent.children[3] !== list || !takesArguments(parent)) return undefined;
  return list.allOfType("identifier").map((name) => ({ name }));
}

export const curlyReferences: ReferenceSyntax = {
  identifiers: new Set(["identifier"]),
  members: {
    member: ({ children }) => ({
      object: children[0]?.type === "::" || children[0]?.text === "global" ? undefined : children[0],
      name: children.at(-1),
    }),
  },
  calls: { call: (node) => node.children[0] },
  transparent: { generic: (node) => node.children[0] },
  typeOf: constructedType,
  scopes: words("declaration block control directive"),
  declares: {
    ...forTypes(["statement", "parameters"], localsIn),
    parentheses: (list) => macroParameters(list) ?? localsIn(list),
  },
  self: ["this"],
  implicitSelf: true,
  detachedMethods: true,
};
