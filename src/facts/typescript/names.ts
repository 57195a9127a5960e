import type ts from "typescript-api";
import type { Compiler } from "./opened.ts";

export type FunctionNode =
  | ts.FunctionDeclaration
  | ts.FunctionExpression
  | ts.ArrowFunction
  | ts.MethodDeclaration
  | ts.ConstructorDeclaration
  | ts.AccessorDeclaration;

const namesByFile = new WeakMap<ts.SourceFile, Map<ts.Node, string>>();

/**
 * The name that cards and claims give a function or a class: `total`, `Cart.add`, `Cart.constructor`, `api.get` or
 * `outer.inner`. The second of a name in one file is `name#2`. Undefined for a function that nothing names, such as a
 * callback, and for a signature without a body.
 */
export function bindingName(ts: Compiler, declaration: ts.Node): string | undefined {
  return bindingNamesIn(ts, declaration.getSourceFile()).get(declaration);
}

/** Every named function and class of a bound file, in source order. */
export function bindingNamesIn(ts: Compiler, source: ts.SourceFile): Map<ts.Node, string> {
  const known = namesByFile.get(source);
  if (known) return known;
  const found: { node: ts.Node; name: string; depth: number }[] = [];
  const pending: [ts.Node, string, number][] = [[source, "", 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, prefix, depth] = next;
    const isBinding = isFunctionWithBody(ts, node) || ts.isClassLike(node);
    const own = isBinding || isHolder(ts, node) ? ownName(ts, node) : undefined;
    const name = own === undefined ? prefix : prefix ? `${prefix}.${own}` : own;
    if (isBinding && own !== undefined) found.push({ node, name, depth });
    const inner = isBinding || ts.isBlock(node) ? depth + 1 : depth;
    ts.forEachChild(node, (child) => {
      if (!ts.isToken(child) && !ts.isInterfaceDeclaration(child) && !isPlainType(ts, child))
        pending.push([child, name, inner]);
    });
  }
  // The outermost keeps the plain name, since that is the one that a claim means.
  const counts = new Map<string, number>();
  for (const each of found.sort((a, b) => a.depth - b.depth || a.node.pos - b.node.pos)) {
    const count = (counts.get(each.name) ?? 0) + 1;
    counts.set(each.name, count);
    if (count > 1) each.name += `#${count}`;
  }
  const names = new Map(found.sort((a, b) => a.node.pos - b.node.pos).map(({ node, name }) => [node, name]));
  namesByFile.set(source, names);
  return names;
}

export function isFunctionWithBody(ts: Compiler, node: ts.Node): node is FunctionNode {
  return ts.isFunctionLike(node) && (node as FunctionNode).body !== undefined;
}

function isPlainType(ts: Compiler, node: ts.Node): boolean {
  return node.kind >= ts.SyntaxKind.FirstTypeNode && node.kind <= ts.SyntaxKind.LastTypeNode;
}

function isHolder(ts: Compiler, node: ts.Node): boolean {
  // In `const store = create(() => …)`, what the call holds is named after the constant.
  const isMade = (ts.isCallExpression(node) || ts.isNewExpression(node)) && ts.isVariableDeclaration(node.parent);
  const isTopLevel = isMade && ts.isSourceFile(node.parent.parent.parent.parent);
  const isField = ts.isCallExpression(node) && ts.isPropertyDeclaration(node.parent);
  return isTopLevel || isField || ts.isObjectLiteralExpression(node) || ts.isModuleDeclaration(node);
}

function ownName(ts: Compiler, node: ts.Node): string | undefined {
  if (ts.isConstructorDeclaration(node)) return "constructor";
  const declared = (node as ts.NamedDeclaration).name;
  if (ts.isExpression(node)) return givenName(ts, node) ?? (declared && spelling(ts, declared));
  return declared ? spelling(ts, declared) : "default";
}

/** The name of what an expression is assigned to. */
function givenName(ts: Compiler, node: ts.Node): string | undefined {
  const { parent } = node;
  if (isTransparent(ts, parent)) return givenName(ts, parent);
  // Unnamed, the callback in `close = defer(() => …)` would count as part of the constructor.
  if (ts.isCallExpression(parent) && ts.isPropertyDeclaration(parent.parent) && ts.isFunctionLike(node))
    return "callback";
  if (ts.isExportAssignment(parent)) return (node as ts.NamedDeclaration).name ? undefined : "default";
  if (ts.isVariableDeclaration(parent) || ts.isPropertyAssignment(parent) || ts.isPropertyDeclaration(parent))
    return parent.initializer === node ? spelling(ts, parent.name) : undefined;
  if (!ts.isBinaryExpression(parent) || parent.operatorToken.kind !== ts.SyntaxKind.EqualsToken) return undefined;
  const path = parent.right === node && ts.isPropertyAccessExpression(parent.left) && dottedName(ts, parent.left);
  if (path === "module.exports")
    return ts.isObjectLiteralExpression(node) || (node as ts.NamedDeclaration).name ? undefined : "default";
  return path ? path.replace(/^(?:module\.exports|exports|this)\./, "").replace(".prototype", "") : undefined;
}

/** Syntax around an expression that leaves its value as it is. */
export function isTransparent(ts: Compiler, node: ts.Node): node is ts.Expression & { expression: ts.Expression } {
  const { SyntaxKind } = ts;
  switch (node.kind) {
    case SyntaxKind.ParenthesizedExpression:
    case SyntaxKind.AsExpression:
    case SyntaxKind.SatisfiesExpression:
    case SyntaxKind.NonNullExpression:
    case SyntaxKind.TypeAssertionExpression:
    case SyntaxKind.ExpressionWithTypeArguments:
      return true;
    default:
      return false;
  }
}

/** `a.b.c` or `this.a`, if the expression is no more than that. */
export function dottedName(ts: Compiler, node: ts.Node): string | undefined {
  if (ts.isIdentifier(node)) return node.text;
  if (node.kind === ts.SyntaxKind.ThisKeyword) return "this";
  if (isTransparent(ts, node)) return dottedName(ts, node.expression);
  if (!ts.isPropertyAccessExpression(node)) return undefined;
  const owner = dottedName(ts, node.expression);
  return owner && `${owner}.${node.name.text}`;
}

function spelling(ts: Compiler, name: ts.Node): string | undefined {
  if (!ts.isComputedPropertyName(name)) return (name as Partial<ts.Identifier>).text;
  return ts.isStringLiteralLike(name.expression) ? name.expression.text : `[${dottedName(ts, name.expression) ?? ""}]`;
}

export function unwrapped(ts: Compiler, node: ts.Expression): ts.Expression {
  let inner = node;
  while (isTransparent(ts, inner) as boolean) inner = (inner as ts.ParenthesizedExpression).expression;
  return inner;
}
