import type ts from "typescript-api";
import { dottedName, type FunctionNode, isTransparent } from "../names.ts";
import type { Compiler } from "../opened.ts";

/** How code outside a module gets at one of its values. */
export interface Access {
  /** A top-level name of the module, or undefined for its exports. */
  root: string | undefined;
  keys: string[];
}

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

export function member(key: string, isHidden = false): string {
  return IDENTIFIER.test(key) && !isHidden ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export function propertyKey(key: string): string {
  // Written plainly, this one would set the prototype.
  return key === "__proto__" ? '["__proto__"]' : IDENTIFIER.test(key) ? key : JSON.stringify(key);
}

/** Undefined for a computed or a `#private` name. */
export function keyOfMember(ts: Compiler, { name }: ts.NamedDeclaration): string | undefined {
  return name && (ts.isIdentifier(name) || ts.isStringLiteralLike(name) || ts.isNumericLiteral(name))
    ? name.text
    : undefined;
}

/** The declaration that holds a function, a class or an object: itself, or what it initialises. */
export function holderOf(ts: Compiler, node: ts.Node): ts.Node {
  if (!ts.isExpression(node)) return node;
  return isTransparent(ts, node.parent) ? holderOf(ts, node.parent) : node.parent;
}

/** Undefined for a value that is local to a function or to an instance. */
export function accessTo(ts: Compiler, node: ts.Node): Access | undefined {
  const holder = holderOf(ts, node);
  const key = keyOfMember(ts, holder as ts.NamedDeclaration);
  const below = (owner: Access | undefined): Access | undefined =>
    owner && key !== undefined ? { ...owner, keys: [...owner.keys, key] } : undefined;
  if (ts.isExportAssignment(holder)) return { root: undefined, keys: holder.isExportEquals ? [] : ["default"] };
  if (ts.isBinaryExpression(holder)) return assignedAccess(ts, holder);
  if (ts.isObjectLiteralExpression(holder.parent)) return below(accessTo(ts, holder.parent));
  const flags = ts.getCombinedModifierFlags(holder as ts.Declaration);
  if (ts.isClassLike(holder.parent))
    return flags & ts.ModifierFlags.Static ? below(accessTo(ts, holder.parent)) : undefined;
  const scope = ts.isVariableDeclaration(holder) ? holder.parent.parent.parent : holder.parent;
  if (ts.isSourceFile(scope)) {
    if (key !== undefined) return { root: key, keys: [] };
    return flags & ts.ModifierFlags.Default ? { root: undefined, keys: ["default"] } : undefined;
  }
  if (ts.isModuleDeclaration(scope)) return below(accessTo(ts, scope));
  return ts.isModuleBlock(scope) && flags & ts.ModifierFlags.Export ? below(accessTo(ts, scope.parent)) : undefined;
}

function assignedAccess(ts: Compiler, assignment: ts.BinaryExpression): Access | undefined {
  const isTopLevel = ts.isExpressionStatement(assignment.parent) && ts.isSourceFile(assignment.parent.parent);
  const path = isTopLevel ? dottedName(ts, assignment.left)?.replace(/^module\.exports/, "exports") : undefined;
  const [root, ...keys] = path?.split(".") ?? [];
  if (root === undefined || root === "this" || keys.includes("prototype")) return undefined;
  return { root: root === "exports" ? undefined : root, keys };
}

export function isInstanceMember(ts: Compiler, node: FunctionNode): boolean {
  const holder = holderOf(ts, node) as ts.Declaration;
  const isStatic = (ts.getCombinedModifierFlags(holder) & ts.ModifierFlags.Static) !== 0;
  return ts.isClassLike(holder.parent) && !isStatic && !ts.isConstructorDeclaration(node);
}

/** The names that a call's text uses, and the script that gives each its value in the sandbox. */
export class Names {
  private readonly values = new Map<string, string>();

  /** The text for a value in the module `path`. `wanted` names one that has no name there. */
  textOf(path: string, { root, keys }: Access, wanted: string): string {
    const id = JSON.stringify(path);
    const [first = "default", ...rest] = root === undefined ? keys : [root, ...keys];
    const exported = `__trueup.load(${id})${keys.length > 0 ? member(first) : ""}`;
    const value = root === undefined ? exported : `__trueup.named(${id},${JSON.stringify(root)})`;
    const isUsable = root !== undefined || (IDENTIFIER.test(first) && !RESERVED.test(first));
    const stem = isUsable ? first : IDENTIFIER.test(wanted) && !RESERVED.test(wanted) ? wanted : "exported";
    let name = stem;
    for (let count = 2; (this.values.get(name) ?? value) !== value; count++) name = `${stem}${count}`;
    this.values.set(name, value);
    return name + rest.map((key) => member(key)).join("");
  }

  /** Declares those that `code` mentions, so that no other module has to be loaded. */
  declarationsFor(code: string): string {
    const used = [...this.values].filter(([name]) => code.includes(name));
    return used.map(([name, value]) => `const ${name}=${value};`).join("");
  }
}

const RESERVED =
  /^(?:default|delete|new|class|function|import|export|in|of|do|if|for|while|try|catch|finally|throw|return|switch|case|void|typeof|instanceof|with|this|super|null|true|false|var|let|const|enum|else|break|continue|extends|debugger|await|yield)$/;
