import type { NamePath, Rebinding } from "../language.ts";
import { namePathOf } from "../references.ts";
import { type SyntaxNode, walk } from "../syntax.ts";
import { keyValue, stringValue } from "./literals.ts";
import { keyOf, objectLiteral } from "./members.ts";
import { assignmentChain, exportedPath, unwrap } from "./nodes.ts";
import { references } from "./references.ts";

/** What runs as the file is loaded, and has no names of its own that could hide a symbol. */
const RUNS_AT_LOAD = new Set([
  "program",
  "expression_statement",
  "parenthesized_expression",
  "sequence_expression",
  "assignment_expression",
  "if_statement",
  "else_clause",
  "try_statement",
  "catch_clause",
  "finally_clause",
  "statement_block",
]);

const ALTERING_METHODS = new Set("add clear delete fill pop push reverse set shift sort splice unshift".split(" "));

export function rebindings(root: SyntaxNode): Rebinding[] {
  const found: Rebinding[] = [];
  walk(root, (node) => {
    for (const { path, node: part } of boundBy(node))
      found.push({ path: path.filter((name) => name !== "prototype"), node: part });
    for (let holder = alteredBy(node); holder; holder = unwrap(holder.child("object"))) {
      const path = pathOf(holder);
      if (path) found.push({ path, node, alters: true });
    }
    return RUNS_AT_LOAD.has(node.type);
  });
  return found;
}

/** An export has the path of the symbol that it stands for. */
function pathOf(written: SyntaxNode | undefined): NamePath | undefined {
  const target = unwrap(written);
  if (target?.type === "subscript_expression") return memberOf(target.child("object"), target.child("index"));
  if (target?.text === "exports") return [];
  return target && (exportedPath(target) ?? namePathOf(target, references));
}

function memberOf(object: SyntaxNode | undefined, key: SyntaxNode | undefined): NamePath | undefined {
  const path = pathOf(object);
  return path && key?.type === "string" ? [...path, stringValue(key)] : undefined;
}

function boundBy(node: SyntaxNode): Rebinding[] {
  const at = (path: NamePath | undefined): Rebinding[] => (path ? [{ path, node }] : []);
  switch (node.type) {
    case "assignment_expression": {
      const path = pathOf(node.child("left"));
      const { value } = assignmentChain(node);
      if (path?.length === 0) return properties(path, value);
      // `exports.a = a` passes the symbol on, and TypeScript's output announces it with `exports.a = void 0`.
      return value?.text === path?.join(".") || value?.text === "void 0" ? [] : at(path);
    }
    case "augmented_assignment_expression":
      return at(pathOf(node.child("left")));
    case "unary_expression":
      return node.children[0]?.type === "delete" ? at(pathOf(node.child("argument"))) : [];
    case "call_expression": {
      const callee = namePathOf(node.child("function"), references)?.join(".");
      const [object, ...rest] = node.child("arguments")?.namedChildren ?? [];
      const path = callee === "Object.assign" ? pathOf(object) : undefined;
      if (path) return rest.flatMap((source) => properties(path, source));
      // Compilers export a symbol through a getter on `exports`.
      const definesMember = callee === "Object.defineProperty" && pathOf(object)?.length !== 0;
      return definesMember ? at(memberOf(object, rest[0])) : [];
    }
    default:
      return [];
  }
}

/** The value that a statement adds to, takes from or reorders. */
function alteredBy(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === "call_expression") {
    const callee = node.child("function");
    if (callee?.text === "Object.assign") return node.child("arguments")?.namedChildren[0];
    return ALTERING_METHODS.has(callee?.child("property")?.text ?? "") ? unwrap(callee?.child("object")) : undefined;
  }
  const isDeletion = node.type === "unary_expression" && node.children[0]?.type === "delete";
  if (!isDeletion && !node.type.endsWith("assignment_expression")) return undefined;
  return unwrap(unwrap(node.child(isDeletion ? "argument" : "left"))?.child("object"));
}

function properties(owner: NamePath, source: SyntaxNode | undefined): Rebinding[] {
  return (objectLiteral(source)?.namedChildren ?? []).flatMap((node) => {
    const key = keyOf(node);
    const path = key && [...owner, keyValue(key)];
    const isOwnValue = (node.child("value") ?? node).text === path?.join(".");
    return path && !isOwnValue ? [{ path, node }] : [];
  });
}
