import type ts from "typescript-api";
import { remembered } from "../../model/memo.ts";
import { hasModifier, type World } from "./context.ts";
import { dottedName, unwrapped } from "./names.ts";
import type { Compiler } from "./opened.ts";

export function keyText(ts: Compiler, key: ts.Node): string | undefined {
  return ts.isIdentifier(key) || ts.isStringLiteralLike(key) ? key.text : undefined;
}

/** The ways in which one file can spell an export, in ES modules and in CommonJS. A place is a path from its exports. */
export class ExportSyntax {
  /** Those that it exports one by one. */
  readonly names = new Set<string>();
  /** The specifiers of `require`, which the compiler lists only for JavaScript. */
  readonly required: ts.StringLiteralLike[] = [];
  private readonly identifiers = new Map<string, ts.Identifier[]>();
  private readonly ts: Compiler;

  constructor(
    private readonly world: World,
    source: ts.SourceFile,
  ) {
    const { ts } = world;
    this.ts = ts;
    const pending: ts.Node[] = [source];
    const push = (child: ts.Node): void => void pending.push(child);
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (ts.isIdentifier(node)) {
        if (this.isMention(node)) remembered(this.identifiers, node.text, () => []).push(node);
      } else ts.forEachChild(node, push);
    }
    for (const { parent } of this.identifiers.get("require") ?? []) {
      const [first] = ts.isCallExpression(parent) ? parent.arguments : [];
      if (first && ts.isStringLiteralLike(first)) this.required.unshift(first);
    }
    // The binder's table has types too. It has no public name for a CommonJS file's.
    for (const name of (source as { symbol?: ts.Symbol }).symbol?.exports?.keys() ?? [])
      this.names.add(ts.unescapeLeadingUnderscores(name));
    for (const mention of this.identifiers.get("exports") ?? []) this.addAssignedNames(mention);
    for (const mention of this.identifiers.get("module") ?? []) this.addAssignedNames(mention.parent);
  }

  mentionsOf(name: string, declaration: ts.Node): ts.Identifier[] {
    return (this.identifiers.get(name) ?? []).filter((mention) => {
      const declarations = this.symbolOf(mention)?.declarations;
      return !declarations || declarations.includes(declaration as ts.Declaration);
    });
  }

  declarationOf(mention: ts.Identifier): ts.Node | undefined {
    return this.symbolOf(mention)?.declarations?.find(this.ts.isVariableDeclaration);
  }

  /** For a declaration with `export`, also inside exported namespaces. */
  placeOfDeclaration(declaration: ts.Node): string[] | undefined {
    const { ts } = this;
    const { name } = declaration as ts.NamedDeclaration;
    let statement = ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
    if (ts.isVariableDeclaration(statement)) statement = statement.parent.parent;
    if (!name || !ts.isIdentifier(name) || !hasModifier(statement, ts.SyntaxKind.ExportKeyword)) return undefined;
    const around = ts.isModuleBlock(statement.parent) ? this.placeOfDeclaration(statement.parent.parent) : [];
    return around && [...around, name.text];
  }

  /** For a value that is exported where it stands. */
  placeOfValue(node: ts.Node): string[] | undefined {
    const { ts } = this;
    const { parent } = node;
    if (ts.isExportSpecifier(parent)) return [parent.name.text];
    if (ts.isExportAssignment(parent)) return parent.isExportEquals ? [] : ["default"];
    if (ts.isBinaryExpression(parent) && parent.right === node) {
      return parent.operatorToken.kind === ts.SyntaxKind.EqualsToken ? this.placeOfTarget(parent.left) : undefined;
    }
    const described = this.propertyHolding(node) ?? this.propertyHolding(this.functionReturning(node));
    const call = described && ["get", "value"].includes(described.key) ? described.object.parent : undefined;
    return call && this.placeDefinedBy(call);
  }

  /** For `exports.a`, or `module.exports`. */
  placeOfTarget(target: ts.Node): string[] | undefined {
    const { ts } = this;
    if (["exports", "module.exports"].includes(dottedName(ts, target as ts.Expression) ?? "")) return [];
    if (!ts.isPropertyAccessExpression(target) && !ts.isElementAccessExpression(target)) return undefined;
    const [owner, key] = [this.placeOfTarget(target.expression), this.keyReadFrom(target.expression)];
    return owner && key !== undefined ? [...owner, key] : undefined;
  }

  /** `b`, for the `a` of `a.b` or `a["b"]`. */
  keyReadFrom(node: ts.Node): string | undefined {
    const { ts } = this;
    const { parent } = node;
    if (ts.isPropertyAccessExpression(parent)) return parent.name.text;
    if (ts.isQualifiedName(parent)) return parent.right.text;
    const key = ts.isElementAccessExpression(parent) && parent.expression === node && parent.argumentExpression;
    return key && ts.isStringLiteralLike(key) ? key.text : undefined;
  }

  /** The object literal, and the key in it, whose value or getter gives this. */
  propertyHolding(node: ts.Node | undefined): { object: ts.Node; key: string } | undefined {
    const { ts } = this;
    if (!node) return undefined;
    const getter = this.functionReturning(node);
    const isValue = ts.isPropertyAssignment(node.parent) || ts.isShorthandPropertyAssignment(node.parent);
    const property = isValue ? node.parent : getter && ts.isGetAccessor(getter) ? getter : node;
    if (!ts.isObjectLiteralElement(property) || !ts.isObjectLiteralExpression(property.parent)) return undefined;
    const key = property.name && keyText(ts, property.name);
    return key === undefined ? undefined : { object: property.parent, key };
  }

  /** Whether `outer` can have the value of its child `node`, or names the same type. */
  isGivenBy(outer: ts.Node, node: ts.Node): boolean {
    const { ts } = this;
    const { SyntaxKind } = ts;
    if (ts.isConditionalExpression(outer)) return outer.condition !== node;
    if (ts.isBinaryExpression(outer)) {
      const { kind } = outer.operatorToken;
      if (kind === SyntaxKind.BarBarToken || kind === SyntaxKind.QuestionQuestionToken) return true;
      return outer.right === node && (kind === SyntaxKind.AmpersandAmpersandToken || kind === SyntaxKind.CommaToken);
    }
    if (ts.isTypeReferenceNode(outer)) return !outer.typeArguments;
    if (ts.isAwaitExpression(outer)) return true;
    return (outer as ts.AsExpression).expression === node && unwrapped(ts, outer as ts.Expression) !== outer;
  }

  private functionReturning(node: ts.Node): ts.Node | undefined {
    const { ts } = this;
    if (ts.isReturnStatement(node.parent)) return ts.findAncestor(node.parent, ts.isFunctionLike);
    return ts.isArrowFunction(node.parent) && node.parent.body === node ? node.parent : undefined;
  }

  private placeDefinedBy(call: ts.Node): string[] | undefined {
    const { ts } = this;
    if (!ts.isCallExpression(call) || dottedName(ts, call.expression) !== "Object.defineProperty") return undefined;
    const [object, key] = call.arguments;
    const owner = object && this.placeOfTarget(object);
    return owner && key && ts.isStringLiteralLike(key) ? [...owner, key.text] : undefined;
  }

  private addAssignedNames(exports: ts.Node): void {
    const { ts } = this;
    if (this.placeOfTarget(exports)?.length !== 0) return;
    const { parent } = exports;
    const name = this.keyReadFrom(exports) ?? this.placeDefinedBy(parent)?.[0];
    if (name !== undefined) this.names.add(name);
    const values: readonly ts.Node[] = ts.isBinaryExpression(parent)
      ? [parent.right]
      : ts.isCallExpression(parent)
        ? parent.arguments
        : [];
    for (const { properties } of values.filter(ts.isObjectLiteralExpression))
      for (const each of name === undefined ? properties : []) {
        const key = each.name && keyText(ts, each.name);
        if (key !== undefined) this.names.add(key);
      }
  }

  private symbolOf(mention: ts.Identifier): ts.Symbol | undefined {
    const { Alias, Namespace, Type, Value } = this.ts.SymbolFlags;
    const { parent } = mention;
    const isValue = this.ts.isExpression(parent) && !this.ts.isExpressionWithTypeArguments(parent);
    return this.world.checker.resolveName(
      mention.text,
      mention,
      Alias | Value | (isValue ? 0 : Namespace | Type),
      true,
    );
  }

  /** It refers to a declaration, and is neither a key nor a name being declared. */
  private isMention(node: ts.Identifier): boolean {
    const { ts } = this;
    const { parent } = node;
    if (ts.isShorthandPropertyAssignment(parent)) return true;
    if (ts.isExportSpecifier(parent))
      return !parent.parent.parent.moduleSpecifier && (parent.propertyName ?? parent.name) === node;
    const { name, propertyName, qualifier } = parent as Partial<Record<"name" | "propertyName" | "qualifier", ts.Node>>;
    const isMember = ts.isQualifiedName(parent) && parent.right === node;
    return !isMember && name !== node && propertyName !== node && qualifier !== node;
  }
}
