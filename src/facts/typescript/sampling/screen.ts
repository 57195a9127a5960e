import type ts from "typescript-api";
import { remembered } from "../../../model/memo.ts";
import type { OpenedProgram } from "../opened.ts";

type Value = number | boolean;
type Locals = Map<string, Value>;
type Callable = ts.FunctionLikeDeclaration;

const ROUNDS = 120;
const MAX_STEPS = 40_000;
const MAX_DEPTH = 6;
const MAX_POOL = 200;
const STARTING_VALUES = [0, 1, 2, 3, -1, -20, 7, 12, 45, 100, 365, 1000, 25_000, 1_000_000];
/** Thrown where code is more than arithmetic. One object, since most functions end here. */
const GIVE_UP = new Error("not arithmetic");

const OPERATORS: Record<string, (a: number, b: number) => Value> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "===": (a, b) => a === b,
  "!==": (a, b) => a !== b,
};
const { abs, ceil, floor, max, min, pow, round, sign, sqrt, trunc } = Math;
const MATH = new Map<string, (...values: number[]) => number>(
  Object.entries({ abs, ceil, floor, max, min, pow, round, sign, sqrt, trunc }),
);

/**
 * Picks the functions that are worth the sandbox, by working out plain arithmetic straight from its syntax, which is some
 * hundred times cheaper. It only orders the queue: every card comes from real runs, so a mistake here costs only time.
 */
export class Screen {
  private readonly declarations = new Map<ts.Node, ts.Node | undefined>();
  private pool: number[] = [];
  private taken = new Map<ts.Node, Set<boolean>>();
  private steps = 0;
  private depth = 0;

  constructor(private readonly opened: OpenedProgram) {}

  /** Whether it seems constant, blind to an input, or to have a branch that nothing takes. */
  suspects(node: Callable): boolean {
    const { NumberKeyword, BooleanKeyword } = this.opened.ts.SyntaxKind;
    const kinds = node.parameters.map(({ type }) => type?.kind);
    if (!kinds.every((kind) => kind === NumberKeyword || kind === BooleanKeyword)) return false;
    Object.assign(this, { pool: [...STARTING_VALUES], taken: new Map(), steps: 0, depth: 0 });
    let seed = 1;
    const draw = (kind: ts.SyntaxKind | undefined): Value => {
      seed = (seed * 48_271) % 2_147_483_647;
      return kind === BooleanKeyword ? seed % 2 === 0 : (this.pool[seed % this.pool.length] as number);
    };
    const idle = new Set(node.parameters.flatMap(({ name }, index) => (name.getText().startsWith("_") ? [] : [index])));
    try {
      for (let attempt = 0; attempt < ROUNDS; attempt++) {
        const args = kinds.map(draw);
        const result = this.call(node, args);
        for (const index of idle)
          if (!Object.is(this.call(node, args.with(index, draw(kinds[index]))), result)) idle.delete(index);
        if (idle.size === 0 && [...this.taken.values()].every(({ size }) => size === 2)) return false;
      }
      return true;
    } catch (error) {
      if (error === GIVE_UP || error instanceof RangeError) return false;
      throw error;
    }
  }

  private call({ parameters, body }: Callable, args: Value[]): Value {
    if (!body || parameters.length !== args.length || ++this.depth > MAX_DEPTH) throw GIVE_UP;
    const locals = new Map(parameters.map(({ name }, index) => [(name as ts.Identifier).text, args[index] as Value]));
    const result = this.opened.ts.isBlock(body) ? this.run(body, locals) : this.value(body, locals);
    this.depth--;
    if (result === undefined) throw GIVE_UP;
    return result;
  }

  /** What it returns, if it does. */
  private run(node: ts.Statement, locals: Locals): Value | undefined {
    const { ts } = this.opened;
    if (ts.isReturnStatement(node)) return this.value(node.expression, locals);
    if (ts.isIfStatement(node)) {
      const next = this.choose(node.expression, locals) ? node.thenStatement : node.elseStatement;
      return next && this.run(next, locals);
    }
    if (ts.isBlock(node)) {
      for (const statement of node.statements) {
        const result = this.run(statement, locals);
        if (result !== undefined) return result;
      }
    } else if (ts.isVariableStatement(node)) {
      for (const { name, initializer } of node.declarationList.declarations)
        locals.set((name as ts.Identifier).text, this.value(initializer, locals));
    } else if (ts.isExpressionStatement(node)) this.value(node.expression, locals);
    else throw GIVE_UP;
    return undefined;
  }

  private choose(condition: ts.Expression, locals: Locals): boolean {
    const isTrue = Boolean(this.value(condition, locals));
    if (this.depth === 1) remembered(this.taken, condition, () => new Set()).add(isTrue);
    return isTrue;
  }

  private value(node: ts.Expression | undefined, locals: Locals): Value {
    const { ts } = this.opened;
    if (!node || ++this.steps > MAX_STEPS) throw GIVE_UP;
    if (ts.isIdentifier(node))
      return locals.get(node.text) ?? this.value(this.declared(node) as ts.Expression, new Map());
    if (ts.isNumericLiteral(node)) return Number(node.text);
    if (ts.isBinaryExpression(node)) return this.binary(node, locals);
    if (ts.isParenthesizedExpression(node)) return this.value(node.expression, locals);
    if (ts.isConditionalExpression(node))
      return this.value(this.choose(node.condition, locals) ? node.whenTrue : node.whenFalse, locals);
    if (ts.isCallExpression(node)) return this.called(node, locals);
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken)
      return -this.value(node.operand, locals);
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
      return !this.value(node.operand, locals);
    if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword)
      return node.kind === ts.SyntaxKind.TrueKeyword;
    throw GIVE_UP;
  }

  private binary({ left, operatorToken, right }: ts.BinaryExpression, locals: Locals): Value {
    const operator = this.opened.ts.tokenToString(operatorToken.kind) ?? "";
    const a = this.value(left, locals);
    if (operator === "&&") return a && this.value(right, locals);
    if (operator === "||") return a || this.value(right, locals);
    const b = this.value(right, locals);
    const result = OPERATORS[operator]?.(Number(a), Number(b));
    if (typeof result === "boolean") this.tryAround(Number(a), Number(b));
    if (result !== undefined) return result;
    const assigned = operator === "=" ? b : OPERATORS[operator.replace(/=$/, "")]?.(Number(a), Number(b));
    if (assigned === undefined || !this.opened.ts.isIdentifier(left) || !locals.has(left.text)) throw GIVE_UP;
    locals.set(left.text, assigned);
    return assigned;
  }

  /** What the code compares with is worth giving it. */
  private tryAround(...values: number[]): void {
    for (const value of values)
      if (Number.isFinite(value) && this.pool.length < MAX_POOL && !this.pool.includes(value))
        this.pool.push(value, value - 1, value + 1);
  }

  private called({ expression: callee, arguments: given }: ts.CallExpression, locals: Locals): Value {
    const { ts } = this.opened;
    const args = given.map((each) => this.value(each, locals));
    const isMath = ts.isPropertyAccessExpression(callee) && (callee.expression as ts.Identifier).text === "Math";
    const builtIn = isMath ? MATH.get(callee.name.text) : undefined;
    if (builtIn) return builtIn(...args.map(Number));
    const declaration = ts.isIdentifier(callee) ? this.declared(callee) : undefined;
    if (!declaration || !ts.isFunctionLike(declaration)) throw GIVE_UP;
    return this.call(declaration as Callable, args);
  }

  /** The function that a name stands for, or the initial value of its constant. */
  private declared(name: ts.Identifier): ts.Node | undefined {
    const { ts, checker } = this.opened;
    return remembered(this.declarations, name, () => {
      const symbol = checker.getSymbolAtLocation(name);
      const node = (symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol)
        ?.valueDeclaration;
      if (!node || !ts.isVariableDeclaration(node)) return node;
      return ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const ? node.initializer : undefined;
    });
  }
}
