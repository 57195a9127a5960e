import type ts from "typescript-api";
import type { Compiler, OpenedProgram } from "../../typescript/opened.ts";

export class CannotFollow extends Error {}

const PURE_GLOBALS = "Array BigInt Boolean Infinity JSON Map Math NaN Number Object Set String isFinite isNaN".split(
  " ",
);

/** What the walk over a function needs to know of single nodes. */
export class Names {
  private readonly ts: Compiler;

  constructor(private readonly opened: OpenedProgram) {
    this.ts = opened.ts;
  }

  unwrapped(node: ts.Node): ts.Node {
    const { ts } = this;
    const isWrapper =
      ts.isParenthesizedExpression(node) ||
      ts.isAssertionExpression(node) ||
      ts.isNonNullExpression(node) ||
      ts.isSatisfiesExpression(node);
    return isWrapper ? this.unwrapped(node.expression) : node;
  }

  symbolOf(name: ts.Identifier): ts.Symbol | undefined {
    const { ts, checker } = this.opened;
    const { parent } = name;
    const isShorthand = ts.isShorthandPropertyAssignment(parent) && parent.name === name;
    const symbol = isShorthand ? checker.getShorthandAssignmentValueSymbol(parent) : checker.getSymbolAtLocation(name);
    return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  }

  /** A `var` can be declared twice, and so given another value without an assignment. */
  onlyDeclared(name: ts.Identifier): ts.Symbol {
    const symbol = this.symbolOf(name);
    if (symbol?.declarations?.length !== 1) throw new CannotFollow();
    return symbol;
  }

  /** Not a name that is being declared, or that of a property or a label. */
  isReference(node: ts.Node): boolean {
    const { name, propertyName, label } = node.parent as { name?: ts.Node; propertyName?: ts.Node; label?: ts.Node };
    return this.ts.isShorthandPropertyAssignment(node.parent) || ![name, propertyName, label].includes(node);
  }

  keyOf(name: ts.PropertyName | ts.BindingName): string | undefined {
    const key = this.ts.isIdentifier(name) ? name.text : this.literalKey(name);
    return key !== undefined && key in Object.prototype ? undefined : key;
  }

  literalKey(node: ts.Node): string | undefined {
    return this.ts.isStringLiteralLike(node) || this.ts.isNumericLiteral(node) ? node.text : undefined;
  }

  isNothing(node: ts.Node): boolean {
    const { NullKeyword, FalseKeyword } = this.ts.SyntaxKind;
    return node.kind === NullKeyword || node.kind === FalseKeyword || this.isUndefined(node);
  }

  assignedBy(node: ts.Node): ts.Node | undefined {
    const { ts } = this;
    const { FirstAssignment, LastAssignment, PlusPlusToken, MinusMinusToken } = ts.SyntaxKind;
    if (ts.isDeleteExpression(node)) return node.expression;
    if (ts.isForInStatement(node) || ts.isForOfStatement(node)) return node.initializer;
    if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
      return node.operator === PlusPlusToken || node.operator === MinusMinusToken ? node.operand : undefined;
    }
    if (!ts.isBinaryExpression(node)) return undefined;
    return node.operatorToken.kind >= FirstAssignment && node.operatorToken.kind <= LastAssignment
      ? node.left
      : undefined;
  }

  /** It can reach or change a variable without naming it in a way that the walk follows. */
  isOpaque(node: ts.Node): boolean {
    const { ts } = this;
    if (ts.isIdentifier(node)) return node.text === "arguments" || node.text === "eval";
    const target = this.assignedBy(node);
    const pattern = target && this.unwrapped(target);
    if (pattern && (ts.isArrayLiteralExpression(pattern) || ts.isObjectLiteralExpression(pattern))) return true;
    const { ThisKeyword, SuperKeyword, ImportKeyword, WithStatement, TaggedTemplateExpression } = ts.SyntaxKind;
    return [ThisKeyword, SuperKeyword, ImportKeyword, WithStatement, TaggedTemplateExpression].includes(node.kind);
  }

  /** A variable of one of these functions, or something that is the same at every call. */
  isConstantWithin(name: ts.Identifier, functions: readonly ts.Node[]): boolean {
    const { ts, checker, program } = this.opened;
    const declaration = this.symbolOf(name)?.valueDeclaration;
    if (!declaration) return this.isUndefined(name);
    if (program.isSourceFileDefaultLibrary(declaration.getSourceFile())) return PURE_GLOBALS.includes(name.text);
    if (ts.isEnumDeclaration(declaration) || ts.findAncestor(declaration.parent, (node) => functions.includes(node)))
      return true;
    const { StringLike, NumberLike, BigIntLike, BooleanLike } = ts.TypeFlags;
    const isPrimitive =
      checker.getTypeAtLocation(declaration).flags & (StringLike | NumberLike | BigIntLike | BooleanLike);
    return this.isConst(declaration) && isPrimitive !== 0;
  }

  /** The one function that this name can ever mean. */
  functionOf(callee: ts.Node): ts.FunctionLikeDeclaration | undefined {
    const { ts } = this;
    const [declaration, other] = (ts.isIdentifier(callee) && this.symbolOf(callee)?.declarations) || [];
    if (!declaration || other) return undefined;
    if (ts.isFunctionDeclaration(declaration))
      return declaration.body && !this.isReassigned(declaration) ? declaration : undefined;
    const value = this.isConst(declaration) && declaration.initializer && this.unwrapped(declaration.initializer);
    return value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value)) ? value : undefined;
  }

  alwaysReturnsAtOnce(code: ts.FunctionLikeDeclaration): boolean {
    const { ts } = this;
    const last = code.body && ts.isBlock(code.body) ? (code.body.statements.at(-1) ?? code.body) : undefined;
    return !(ts.getCombinedModifierFlags(code) & ts.ModifierFlags.Async) && (!last || ts.isReturnStatement(last));
  }

  private isUndefined(node: ts.Node): boolean {
    return this.ts.isIdentifier(node) && node.text === "undefined" && !this.symbolOf(node)?.valueDeclaration;
  }

  private isConst(node: ts.Node): node is ts.VariableDeclaration {
    const { ts } = this;
    return ts.isVariableDeclaration(node) && (ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const) !== 0;
  }

  /** JavaScript lets a file assign to its own function's name. */
  private isReassigned({ name, parent }: ts.FunctionDeclaration): boolean {
    const { ts } = this;
    const mentions = (node: ts.Node): boolean | undefined =>
      ts.isIdentifier(node)
        ? node.text === name?.text
        : !ts.isPropertyAccessExpression(node) && ts.forEachChild(node, mentions);
    const assigns = (node: ts.Node): boolean | undefined => {
      const target = this.assignedBy(node);
      return (target && mentions(target)) || ts.forEachChild(node, assigns);
    };
    return assigns(parent.getSourceFile()) === true;
  }
}
