import type ts from "typescript-api";
import { remembered } from "../../../model/memo.ts";
import type { Atom } from "../../sampling/shape.ts";
import { isFunctionWithBody } from "../names.ts";
import type { OpenedProgram } from "../opened.ts";
import { hasModuleSyntax, isAmbient } from "./instrument.ts";
import { Mutations } from "./mutations.ts";
import { examplesOf } from "./patterns.ts";

const MOST_DECLARATIONS = 80;
const LONGEST_CONSTANT = 200;
const WORK_PER_NODE = 3;
/** What code that mentions one of these names is likely to be looking for. */
const IMPLIED = new Map<string, Atom[]>(
  Object.entries({
    NaN: [Number.NaN],
    isNaN: [Number.NaN],
    isFinite: [Number.NaN, Number.POSITIVE_INFINITY],
    Infinity: [Number.POSITIVE_INFINITY],
    POSITIVE_INFINITY: [Number.POSITIVE_INFINITY],
    NEGATIVE_INFINITY: [Number.NEGATIVE_INFINITY],
    MAX_SAFE_INTEGER: [Number.MAX_SAFE_INTEGER],
    MIN_SAFE_INTEGER: [Number.MIN_SAFE_INTEGER],
    isSafeInteger: [Number.MAX_SAFE_INTEGER],
  }),
);

/** What a function's text leads to, through its callees and the variables that they use. */
export interface Reach {
  constants: Atom[];
  /** The names of the properties that it reads. */
  keys: string[];
  /** It uses a variable or a field that some code changes. */
  isStateful: boolean;
  /** It uses a library, or something else that the sandbox only stands in for. */
  usesOutside: boolean;
  /** It mentions the clock or randomness, if only to set a variable when its module loads. */
  usesEnvironment: boolean;
  /** The declarations that were followed, with those that it started from. */
  declarations: ts.Node[];
  /** It leads to more than was followed. */
  isPartial: boolean;
}

/** What one declaration names directly. */
type Mentions = Omit<Reach, "isPartial">;

export class Reaches {
  private readonly mentions = new Map<ts.Node, Mentions>();
  private readonly mutations: Mutations;
  private readonly own: Set<ts.SourceFile>;
  private nodes = 0;

  constructor(private readonly opened: OpenedProgram) {
    this.mutations = new Mutations(opened);
    this.own = new Set(opened.files.map(({ source }) => source));
  }

  /** Counted, in units of about a microsecond. */
  get work(): number {
    return this.nodes * WORK_PER_NODE + this.mutations.work;
  }

  of(roots: readonly ts.Node[]): Reach {
    const found = new Set(roots);
    const all: Mentions[] = [];
    for (const node of found) {
      if (all.length >= MOST_DECLARATIONS) break;
      const mentions = remembered(this.mentions, node, () => this.mentionsIn(node));
      all.push(mentions);
      for (const declaration of mentions.declarations) found.add(declaration);
    }
    return {
      constants: all.flatMap(({ constants }) => constants),
      keys: [...new Set(all.slice(0, 4).flatMap(({ keys }) => keys))],
      isStateful: all.some(({ isStateful }) => isStateful),
      usesOutside: all.some(({ usesOutside }) => usesOutside),
      usesEnvironment: all.some(({ usesEnvironment }) => usesEnvironment),
      declarations: [...found],
      isPartial: found.size > all.length,
    };
  }

  /** The declaration that a name refers to, past any imports. */
  declarationOf(name: ts.Node): ts.Declaration | undefined {
    const { ts, checker } = this.opened;
    const symbol = ts.isShorthandPropertyAssignment(name.parent)
      ? checker.getShorthandAssignmentValueSymbol(name.parent)
      : checker.getSymbolAtLocation(name);
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return target?.declarations?.find((each) => isFunctionWithBody(ts, each)) ?? target?.valueDeclaration;
  }

  private mentionsIn(root: ts.Node): Mentions {
    const { ts } = this.opened;
    const mentions: Mentions = {
      constants: [],
      keys: [],
      declarations: [],
      isStateful: false,
      usesOutside: false,
      usesEnvironment: false,
    };
    const incidental: Atom[] = [];
    const pending = ts.isClassLike(root) ? this.constructionOf(root) : [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      this.nodes++;
      if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) continue;
      (this.isCompared(node) ? mentions.constants : incidental).push(...this.constantsAt(node));
      if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) this.follow(node, root, mentions);
      const children: ts.Node[] = [];
      ts.forEachChild(node, (child) => void children.push(child));
      for (const child of children.reverse()) pending.push(child);
    }
    return { ...mentions, constants: [...mentions.constants, ...incidental].slice(0, 400) };
  }

  /** The parts of a class that run when an instance is made. */
  private constructionOf({ members, heritageClauses }: ts.ClassLikeDeclaration): ts.Node[] {
    const { ts } = this.opened;
    const setUp = members.filter(
      (each) =>
        ts.isConstructorDeclaration(each) ||
        (ts.isPropertyDeclaration(each) && each.initializer && !ts.isFunctionLike(each.initializer)),
    );
    return [...setUp, ...(heritageClauses ?? []).filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)];
  }

  private isCompared({ parent }: ts.Node): boolean {
    const { ts } = this.opened;
    if (ts.isPrefixUnaryExpression(parent)) return this.isCompared(parent);
    if (!ts.isBinaryExpression(parent)) return ts.isCaseClause(parent);
    const { kind } = parent.operatorToken;
    return kind >= ts.SyntaxKind.LessThanToken && kind <= ts.SyntaxKind.ExclamationEqualsEqualsToken;
  }

  private constantsAt(node: ts.Node): Atom[] {
    const { ts } = this.opened;
    if (ts.isIdentifier(node)) {
      const isKey = ts.isPropertyAssignment(node.parent) && node.parent.name === node;
      return isKey ? [node.text] : (IMPLIED.get(node.text) ?? []);
    }
    if (ts.isBigIntLiteral(node)) return [BigInt(node.text.slice(0, -1))];
    if (ts.isRegularExpressionLiteral(node)) return node.text.length > 500 ? [] : examplesOf(node.text);
    if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node))
      return node.text.length > LONGEST_CONSTANT ? [] : [node.text];
    const value = this.numberAt(node, 0);
    return value === undefined ? [] : [value];
  }

  /** Works out arithmetic on constants, such as `24 * HOUR`. */
  private numberAt(node: ts.Node, depth: number): number | undefined {
    const { ts } = this.opened;
    const { SyntaxKind } = ts;
    const inner = (each: ts.Node | undefined): number | undefined =>
      each && depth < 12 ? this.numberAt(each, depth + 1) : undefined;
    if (ts.isNumericLiteral(node)) return Number(node.text);
    if (ts.isParenthesizedExpression(node)) return inner(node.expression);
    if (ts.isEnumMember(node)) return Number(this.opened.checker.getConstantValue(node)) || undefined;
    if (ts.isIdentifier(node) && depth > 0) {
      const declaration = this.declarationOf(node);
      return declaration && ts.isVariableDeclaration(declaration) ? inner(declaration.initializer) : undefined;
    }
    if (ts.isPrefixUnaryExpression(node) && node.operator === SyntaxKind.MinusToken) return -(inner(node.operand) ?? 0);
    if (!ts.isBinaryExpression(node)) return undefined;
    const operate = {
      [SyntaxKind.PlusToken]: (a: number, b: number) => a + b,
      [SyntaxKind.MinusToken]: (a: number, b: number) => a - b,
      [SyntaxKind.AsteriskToken]: (a: number, b: number) => a * b,
      [SyntaxKind.SlashToken]: (a: number, b: number) => a / b,
      [SyntaxKind.AsteriskAsteriskToken]: (a: number, b: number) => a ** b,
      [SyntaxKind.LessThanLessThanToken]: (a: number, b: number) => a << b,
    }[node.operatorToken.kind as number];
    const right = operate && inner(node.right);
    const left = right === undefined ? undefined : inner(node.left);
    const value = left === undefined ? undefined : operate?.(left, right as number);
    return Number.isFinite(value) ? value : undefined;
  }

  private follow(name: ts.Identifier | ts.PrivateIdentifier, root: ts.Node, mentions: Mentions): void {
    const { ts, program } = this.opened;
    const { parent } = name;
    const isMember = ts.isPropertyAccessExpression(parent) && parent.name === name;
    const isDeclared =
      !isMember && (parent as ts.NamedDeclaration).name === name && !ts.isShorthandPropertyAssignment(parent);
    if (isDeclared || (ts.isBindingElement(parent) && parent.propertyName === name)) return;
    if (name.text === "globalThis" || name.text === "global") mentions.isStateful = true;
    if (/^(?:Date|random|performance|toLocale\w*String|localeCompare)$/.test(name.text))
      mentions.usesEnvironment = true;
    const declaration = this.declarationOf(name);
    if (!declaration || ts.isIndexSignatureDeclaration(declaration)) {
      const isCalled = ts.isCallExpression(parent.parent) && parent.parent.expression === parent;
      if (isMember && !isCalled && name.text !== "length") mentions.keys.push(name.text);
      if (!isMember && !/^(?:undefined|arguments|console)$/.test(name.text)) mentions.usesOutside = true;
      return;
    }
    const source = declaration.getSourceFile();
    const isInside = source === root.getSourceFile() && declaration.pos >= root.pos && declaration.end <= root.end;
    const isField =
      ts.isPropertyDeclaration(declaration) ||
      (isMember &&
        (ts.isParameter(declaration) ||
          ts.isBinaryExpression(declaration) ||
          ts.isPropertyAccessExpression(declaration)));
    if ((isInside && !isField) || program.isSourceFileDefaultLibrary(source)) return;
    if (!this.own.has(source) || isAmbient(ts, declaration)) {
      mentions.usesOutside ||= !isMember && name.text !== "console";
      return;
    }
    if (ts.isPropertySignature(declaration) || ts.isMethodSignature(declaration)) return;
    if (ts.isSourceFile(declaration) || ts.isModuleDeclaration(declaration)) return;
    const variable = ts.findAncestor(declaration, (each) => !ts.isBindingElement(each) && !ts.isBindingName(each));
    const isVariable = variable !== undefined && ts.isVariableDeclaration(variable);
    if (isField || isVariable) mentions.isStateful ||= this.isState(isVariable ? variable : declaration, declaration);
    mentions.declarations.push(isVariable ? variable : declaration);
  }

  private isState(holder: ts.Declaration, declaration: ts.Declaration): boolean {
    const { ts } = this.opened;
    const name = (ts.getNameOfDeclaration(declaration) as Partial<ts.Identifier> | undefined)?.text ?? "";
    const { initializer } = holder as Partial<ts.VariableDeclaration>;
    const flags = ts.getCombinedModifierFlags(holder);
    if (initializer && this.isEmptyContainer(initializer)) return true;
    const isShared = ts.isVariableDeclaration(holder)
      ? (flags & ts.ModifierFlags.Export) !== 0 || !hasModuleSyntax(holder.getSourceFile())
      : (flags & (ts.ModifierFlags.Private | ts.ModifierFlags.Readonly)) === 0;
    const isPlain = initializer && (ts.isFunctionLike(initializer) || ts.isLiteralExpression(initializer));
    return this.mutations.isChanged(declaration, name, isShared && !(isPlain && ts.isVariableDeclaration(holder)));
  }

  /** It can only be there to be filled. */
  private isEmptyContainer(node: ts.Expression): boolean {
    const { ts } = this.opened;
    if (ts.isAsExpression(node)) return this.isEmptyContainer(node.expression);
    if (ts.isNewExpression(node))
      return !node.arguments?.length && /^(?:Weak)?(?:Map|Set)$/.test(node.expression.getText());
    if (ts.isArrayLiteralExpression(node)) return node.elements.length === 0;
    return ts.isObjectLiteralExpression(node) && node.properties.length === 0;
  }
}
