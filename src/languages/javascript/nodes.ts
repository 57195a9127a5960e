import type { SyntaxNode } from "../syntax.ts";
import { stringValue } from "./literals.ts";

/** What the JavaScript and TypeScript trees have in common. */

export const FUNCTION_VALUES: ReadonlySet<string> = new Set([
  "arrow_function",
  "function_expression",
  "generator_function",
]);

export const FUNCTIONS: ReadonlySet<string> = new Set([
  ...FUNCTION_VALUES,
  "function_declaration",
  "generator_function_declaration",
  "method_definition",
]);

const WRAPPERS = new Set(["parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"]);

/** An expression less its parentheses and type assertions. */
export function unwrap(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node && WRAPPERS.has(node.type) ? unwrap(node.namedChildren[0]) : node;
}

/** The targets and the value of `a = b = value`. */
export function assignmentChain(expression: SyntaxNode | undefined): { targets: SyntaxNode[]; value?: SyntaxNode } {
  const targets: SyntaxNode[] = [];
  let value = unwrap(expression);
  for (; value?.type === "assignment_expression"; value = unwrap(value.child("right"))) {
    targets.push(value.child("left") ?? value);
  }
  return { targets, value };
}

/** The names that a declaration's pattern binds. */
export function boundNames(pattern: SyntaxNode | undefined): SyntaxNode[] {
  switch (pattern?.type) {
    case "identifier":
    case "shorthand_property_identifier_pattern":
      return [pattern];
    case "object_pattern":
    case "array_pattern":
    case "rest_pattern":
      return pattern.children.flatMap(boundNames);
    case "pair_pattern":
      return boundNames(pattern.child("value"));
    case "assignment_pattern":
    case "object_assignment_pattern":
      return boundNames(pattern.child("left"));
    case "required_parameter":
    case "optional_parameter":
      return boundNames(pattern.child("pattern"));
    default:
      return [];
  }
}

export interface LoadedModule {
  /** The string that names the module. */
  specifier: SyntaxNode;
  module: string;
  path: string[];
}

/** The module of a `require("a")` or `import("a")` call. */
export function calledModule(call: SyntaxNode): LoadedModule | undefined {
  const callee = call.type === "call_expression" ? call.children[0] : undefined;
  if (callee?.type !== "import" && (callee?.type !== "identifier" || callee.text !== "require")) return undefined;
  const specifier = call.child("arguments")?.namedChildren[0];
  return specifier?.type === "string" ? { specifier, module: stringValue(specifier), path: [] } : undefined;
}

/** What `require("a")`, `require("a").b` or `await import("a")` yields. */
export function loadedModule(expression: SyntaxNode | undefined): LoadedModule | undefined {
  const node = unwrap(expression);
  if (node?.type === "await_expression") return node.children[1] && calledModule(node.children[1]);
  if (node?.type !== "member_expression")
    return node?.children[0]?.type === "identifier" ? calledModule(node) : undefined;
  const object = loadedModule(node.child("object"));
  return object && { ...object, path: [...object.path, node.child("property")?.text ?? ""] };
}

/** What a CommonJS assignment exports: [] for `module.exports`, ["a"] for `exports.a` and `module.exports.a`. */
export function exportedPath(target: SyntaxNode): string[] | undefined {
  if (target.type !== "member_expression") return undefined;
  const object = target.child("object");
  const name = target.child("property")?.text ?? "";
  if (object?.type !== "identifier") {
    const above = object && exportedPath(object);
    return above && [...above, name];
  }
  if (object.text === "exports") return [name];
  return object.text === "module" && name === "exports" ? [] : undefined;
}
