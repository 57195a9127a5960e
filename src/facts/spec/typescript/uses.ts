import type ts from "typescript-api";
import type { Compiler, OpenedProgram } from "../../typescript/opened.ts";
import type { Path } from "../footprint.ts";
import { CannotFollow, Names } from "./names.ts";

export type StateFunction = ts.FunctionLikeDeclaration;

/** Everything that a function does with parts of the state, apart from returning them where they were. */
export interface Uses {
  /** Their values go somewhere that is not followed. */
  taken: Path[];
  /** Called as methods. */
  called: Path[];
  /** Assigned to, or given another value in the result. */
  assigned: Path[];
  /** Replaced in the result by an object literal: one with just these keys, or else one that starts as a copy. */
  rebuilt: { path: Path; keys?: string[] }[];
}

const MAX_STEPS = 100_000;

/** The variables that are other names for parts of the state. */
type Aliases = Map<ts.Symbol, Path>;

interface Scope {
  code: StateFunction;
  aliases: Aliases;
  /** Where in the next state its result goes, if it goes there. */
  result?: Path;
}

export function usesOf(opened: OpenedProgram, code: StateFunction, role: "action" | "guard" | "invariant"): Uses {
  const walk = new Walk(opened, role === "invariant");
  walk.enter(code, [[]], new Map(), role === "action" ? [] : undefined);
  return walk.uses;
}

class Walk {
  readonly uses: Uses = { taken: [], called: [], assigned: [], rebuilt: [] };
  private readonly ts: Compiler;
  private readonly names: Names;
  private readonly running: StateFunction[] = [];
  private steps = 0;

  /** With `mustBeClosed`, it refuses code whose answer could depend on anything but the state. */
  constructor(
    opened: OpenedProgram,
    private readonly mustBeClosed: boolean,
  ) {
    this.ts = opened.ts;
    this.names = new Names(opened);
  }

  enter(code: StateFunction, args: readonly (Path | undefined)[], outer: Aliases, result?: Path): void {
    const isRecursive = this.running.includes(code);
    if (isRecursive && !result && !args.some(Boolean)) return;
    const parameters = code.parameters.filter(({ name }) => name.getText() !== "this");
    if (isRecursive || !code.body || code.asteriskToken || parameters.some((each) => each.dotDotDotToken))
      throw new CannotFollow();
    const scope = { code, aliases: new Map(outer), result };
    this.running.push(code);
    // A nested function can mention an alias that is declared below it, so this goes on until no new one turns up.
    for (let known = -1; known < scope.aliases.size; ) {
      known = scope.aliases.size;
      for (const [index, parameter] of parameters.entries()) this.bind(parameter, args[index], scope);
      if (this.ts.isBlock(code.body)) this.visit(code.body, scope);
      else this.give(code.body, result, scope);
    }
    this.running.pop();
  }

  private bind(declared: ts.ParameterDeclaration | ts.BindingElement, path: Path | undefined, scope: Scope): void {
    if (path && !declared.initializer && !declared.dotDotDotToken) this.alias(declared.name, path, scope);
    else {
      if (path) this.uses.taken.push(path);
      this.visit(declared, scope);
    }
  }

  private alias(name: ts.BindingName, path: Path, scope: Scope): void {
    const { ts } = this;
    if (ts.isIdentifier(name)) scope.aliases.set(this.names.onlyDeclared(name), path);
    else if (ts.isArrayBindingPattern(name)) {
      this.uses.taken.push(path);
      this.visit(name, scope);
    } else {
      for (const element of name.elements) {
        const key = element.dotDotDotToken ? undefined : this.names.keyOf(element.propertyName ?? element.name);
        if (key === undefined) this.uses.taken.push(path);
        this.bind(element, key === undefined ? undefined : [...path, key], scope);
      }
    }
  }

  private partOf(expression: ts.Node, scope: Scope): Path | undefined {
    const { ts, names } = this;
    const node = names.unwrapped(expression);
    if (ts.isIdentifier(node)) return scope.aliases.get(names.symbolOf(node) as ts.Symbol);
    if (!ts.isPropertyAccessExpression(node) && !ts.isElementAccessExpression(node)) return undefined;
    const key = ts.isPropertyAccessExpression(node) ? node.name.text : names.literalKey(node.argumentExpression);
    const whole = key === undefined || key in Object.prototype ? undefined : this.partOf(node.expression, scope);
    return whole && [...whole, key as string];
  }

  private visit(node: ts.Node, scope: Scope): void {
    const { ts, names, uses } = this;
    if (++this.steps > MAX_STEPS || names.isOpaque(node)) throw new CannotFollow();
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
    const target = names.assignedBy(node);
    const changed = target && this.partOf(target, scope);
    if (changed && target && ts.isIdentifier(names.unwrapped(target))) throw new CannotFollow();
    if (changed) uses.assigned.push(changed);
    const part = names.isReference(node) ? this.partOf(node, scope) : undefined;
    const declared = ts.isVariableDeclaration(node) && node.initializer && this.partOf(node.initializer, scope);
    if (part) uses.taken.push(part);
    else if (declared) this.alias(node.name, declared, scope);
    else if (ts.isCallExpression(node)) this.call(node, undefined, scope);
    else if (ts.isReturnStatement(node) && ts.findAncestor(node, ts.isFunctionLike) === scope.code) {
      if (node.expression) this.give(node.expression, scope.result, scope);
      else if (scope.result?.length) uses.assigned.push(scope.result);
    } else if (!ts.isIdentifier(node)) ts.forEachChild(node, (child) => this.visit(child, scope));
    else if (this.mustBeClosed && names.isReference(node) && !names.isConstantWithin(node, this.running)) {
      const code = ts.isCallExpression(node.parent) ? names.functionOf(node) : undefined;
      if (!code) throw new CannotFollow();
      this.enter(code, [], scope.aliases);
    }
  }

  private call(node: ts.CallExpression, result: Path | undefined, scope: Scope): void {
    const { ts, uses } = this;
    const parts = node.arguments.map((arg) => this.partOf(arg, scope));
    const isFollowed = parts.some(Boolean) && !node.arguments.some(ts.isSpreadElement);
    const code = isFollowed ? this.names.functionOf(node.expression) : undefined;
    // Within a field, falling off the end of a helper would give undefined, and an async one a promise.
    const placed = code && (result?.length === 0 || this.names.alwaysReturnsAtOnce(code)) ? result : undefined;
    if (result && !placed) uses.assigned.push(result);
    for (const [index, arg] of node.arguments.entries()) if (!code || !parts[index]) this.visit(arg, scope);
    const method = this.partOf(node.expression, scope);
    if (code) this.enter(code, parts, scope.aliases, placed);
    else if (method) uses.called.push(method);
    else this.visit(node.expression, scope);
  }

  /** The expression's value goes to `path` in the next state, or without one, somewhere unknown. */
  private give(expression: ts.Expression, path: Path | undefined, scope: Scope): void {
    const { ts, names } = this;
    const node = names.unwrapped(expression);
    const isWhole = path?.length === 0;
    if (!path) this.visit(node, scope);
    else if (isSame(this.partOf(node, scope), path) || (isWhole && names.isNothing(node))) return;
    else if (ts.isConditionalExpression(node)) {
      this.visit(node.condition, scope);
      for (const arm of [node.whenTrue, node.whenFalse]) this.give(arm, path, scope);
    } else if (
      isWhole &&
      ts.isBinaryExpression(node) &&
      node.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken
    ) {
      this.visit(node.left, scope);
      this.give(node.right, path, scope);
    } else if (isWhole && ts.isArrayLiteralExpression(node))
      for (const item of node.elements) this.give(item, path, scope);
    else if (ts.isObjectLiteralExpression(node)) this.giveObject(node, path, scope);
    else if (ts.isCallExpression(node)) this.call(node, path, scope);
    else this.replace(node, path, scope);
  }

  private replace(node: ts.Node, path: Path, scope: Scope): void {
    this.uses.assigned.push(path);
    this.visit(node, scope);
  }

  private giveObject(node: ts.ObjectLiteralExpression, path: Path, scope: Scope): void {
    const { ts } = this;
    const [first] = node.properties;
    const isCopy = first && ts.isSpreadAssignment(first) && isSame(this.partOf(first.expression, scope), path);
    const fields = node.properties.slice(isCopy ? 1 : 0).map((field) => ({
      key: field.name && this.names.keyOf(field.name),
      value: ts.isPropertyAssignment(field) ? field.initializer : ts.isShorthandPropertyAssignment(field) && field.name,
    }));
    if (fields.some(({ key, value }) => key === undefined || !value)) this.replace(node, path, scope);
    else {
      this.uses.rebuilt.push({ path, keys: isCopy ? undefined : fields.map(({ key }) => key as string) });
      for (const { key, value } of fields) this.give(value as ts.Expression, [...path, key as string], scope);
    }
  }
}

function isSame(a: Path | undefined, b: Path): boolean {
  return a?.length === b.length && a.every((key, index) => key === b[index]);
}
