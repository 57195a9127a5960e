import type { Definition } from "../language.ts";
import { namePathOf } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";
import { type Binding, bound, boundMember, keyOf, nameOf, objectLiteral } from "./members.ts";
import { assignmentChain, exportedPath, FUNCTION_VALUES, loadedModule, unwrap } from "./nodes.ts";
import { references } from "./references.ts";

/** Symbols that are made by assignment: CommonJS exports, prototype methods, and a variable's later values. */

export type Position = Pick<Definition, "owner" | "context" | "leading" | "exposure">;

/** A value that only passes on another symbol or module. `imports.ts` records it as an alias. */
export function isAlias(value: SyntaxNode | undefined): boolean {
  return loadedModule(value) !== undefined || unwrap(value)?.type === "identifier";
}

/** The name in `function a() {}` or `class A {}` used as a value. */
export function ownNameOf(value: SyntaxNode | undefined): SyntaxNode | undefined {
  return value && (FUNCTION_VALUES.has(value.type) || value.type === "class") ? value.child("name") : undefined;
}

/** The value of `export default`, `export =` or `module.exports =`. */
export function defaultExport(node: SyntaxNode, position: Position): Definition[] {
  if (isAlias(node)) return [];
  const nameNode = ownNameOf(unwrap(node));
  return bound({ ...position, name: nameNode?.text ?? "default", nameNode, node }, node, "constant");
}

/** Each property of `module.exports = {…}` is a top-level symbol. */
function exportedProperties(object: SyntaxNode, position: Position): Definition[] {
  return object.namedChildren.flatMap((node): Definition[] => {
    const name = nameOf(keyOf(node));
    if (!name || isAlias(node.child("value"))) return [];
    const binding = { ...position, ...name, node };
    if (node.type === "pair") return bound(binding, node.child("value"), "constant");
    return [{ ...binding, kind: "function", body: node.child("body") }];
  });
}

/** `isDeclared` tells whether the file declares a top-level name. */
export function assigned(node: SyntaxNode, position: Position, isDeclared: (name: string) => boolean): Definition[] {
  const { targets, value } = assignmentChain(node);
  if (!value) return [];
  // TypeScript's output announces every export with `exports.a = exports.b = void 0`.
  if (value.text === "void 0" && targets.every(exportedPath)) return [];
  return targets.flatMap((target) => {
    const exported = exportedPath(target);
    if (exported?.length === 0) {
      if (targets.some((other) => other.type === "identifier" && isDeclared(other.text))) return [];
      const object = objectLiteral(value);
      return object ? exportedProperties(object, position) : defaultExport(value, position);
    }
    const path = exported ?? namePathOf(target, references);
    if (!path || (exported && isAlias(value))) return [];
    const isOwn = exported !== undefined || isDeclared(path[0] as string);
    if (!isOwn && (path.length === 1 || !FUNCTION_VALUES.has(value.type))) return [];
    const last = target.child("property") ?? target;
    const binding: Binding = {
      ...position,
      owner: [position.owner, ...path.slice(0, -1)].filter((name) => name !== "").join("."),
      name: path.at(-1) as string,
      nameNode: last.text === path.at(-1) ? last : undefined,
      node,
    };
    return (path.length > 1 ? boundMember : bound)(binding, value, "variable");
  });
}
