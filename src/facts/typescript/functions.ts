import type ts from "typescript-api";
import type { Expr, Fn, Parameter, Type, Variable } from "../form.ts";
import { bind, withDefault } from "./assignments.ts";
import { type Builder, newFunction } from "./builder.ts";
import { at, type Context, endLineOf, type Home, hasModifier, lineOf } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { bindingNamesIn, type FunctionNode, isTransparent } from "./names.ts";
import { boundNames, declareBody, declareName, hoistedVariables, Scope, type VariableMeaning } from "./scope.ts";
import { lowerStatements } from "./statements.ts";

/** What a function has by being a member of a class. */
export interface Membership extends Pick<Home, "inherited" | "constructParent"> {
  self?: Type;
  /** Runs after the parameters are bound. */
  prologue?(inner: Context): Expr[];
}

export function lowerFunctionExpression(cx: Context, node: ts.FunctionExpression | ts.ArrowFunction): Expr {
  const b = at(cx, node);
  if (!node.name) return { op: "function", fn: lowerFunction(cx, node), line: b.line };
  const scope = new Scope(cx.scope);
  const own: VariableMeaning = { kind: "variable", variable: { ...b.temporary(), name: node.name.text } };
  scope.names.set(node.name.text, own);
  const value: Expr = { op: "function", fn: lowerFunction({ ...cx, scope }, node), line: b.line };
  return own.isUsed ? b.declare(own.variable, value) : value;
}

export function homeOf(fn: Fn, membership: Membership): Home {
  const implicit = (name: string, type?: Type): Variable => ({ name, line: fn.line, owner: fn, type });
  return {
    inherited: membership.inherited,
    constructParent: membership.constructParent,
    self(b) {
      fn.receiver ??= implicit("this", membership.self);
      return b.read(fn.receiver);
    },
    allArguments(b) {
      fn.allArguments ??= implicit("arguments");
      return b.read(fn.allArguments);
    },
  };
}

export function lowerFunction(outer: Context, node: FunctionNode, membership: Membership = {}): Fn {
  const { ts, module } = outer;
  const { source } = module.file;
  const fn = newFunction(lineOf(node.name ?? node, source), endLineOf(node, source));
  fn.name = bindingNamesIn(ts, source).get(node);
  if (node.asteriskToken) fn.mode = "generator";
  else if (hasModifier(node, ts.SyntaxKind.AsyncKeyword)) fn.mode = "async";
  if (node.parameters.length > 0 && conforms(outer, node)) fn.conforms = true;
  const home = ts.isArrowFunction(node) ? outer.home : homeOf(fn, membership);
  const cx: Context = { world: outer.world, ts, module, fn, scope: new Scope(outer.scope), home };

  const declared = node.parameters.filter(({ name }) => (name as ts.Identifier).text !== "this");
  const parts = declared.map(({ name }) => boundNames(ts, name).map((each) => declareName(cx, each).variable));
  const steps: Expr[] = [];
  fn.params = declared.map((each, index) => lowerParameter(cx, each, parts[index] ?? [], steps));
  steps.push(...(membership.prologue?.(cx) ?? []));

  const body = node.body as ts.ConciseBody;
  const b = at(cx, body);
  if (ts.isBlock(body)) {
    declareBody(cx, body.statements);
    const statements = [...hoistedVariables(ts, cx.scope, b), ...lowerStatements(cx, body.statements)];
    const end: Expr = { op: "literal", value: undefined, line: fn.endLine };
    fn.body = b.block([...steps, ...statements, end]);
  } else {
    const value = lowerExpression(cx, body);
    fn.body = steps.length > 0 ? b.block([...steps, value]) : value;
  }
  if (fn.receiver && isConstructorFunction(cx, node)) fn.role = "constructor";
  return fn;
}

function lowerParameter(cx: Context, node: ts.ParameterDeclaration, parts: Variable[], steps: Expr[]): Parameter {
  const rest = node.dotDotDotToken ? true : undefined;
  const [only] = parts;
  const isPlain = only !== undefined && cx.ts.isIdentifier(node.name);
  if (isPlain && !node.initializer) return { variable: only, rest };
  // With a default, the name in the body is a second variable, so that neither is ever reassigned.
  const b: Builder = at(cx, node);
  const variable = isPlain
    ? { ...only }
    : {
        ...b.temporary(cx.world.types.ofDeclaration(node, cx.module)),
        name: `{${parts.map(({ name }) => name).join(", ")}}`,
      };
  const given = b.read(variable);
  steps.push(bind(cx, node.name, node.initializer ? withDefault(cx, b, given, node.initializer) : given));
  return isPlain ? { variable, rest } : { variable, rest, parts, unnamed: true };
}

/** Whether something other than the function itself decides which parameters it has. */
function conforms(cx: Context, node: FunctionNode): boolean {
  const { ts, checker, types } = cx.world;
  if (ts.isSetAccessor(node)) return true;
  if (ts.isFunctionDeclaration(node) || ts.isConstructorDeclaration(node)) return false;
  let holder: ts.Node = ts.isExpression(node) ? node.parent : node;
  while (isTransparent(ts, holder) && ts.isParenthesizedExpression(holder)) holder = holder.parent;
  if (ts.isCallExpression(holder) || ts.isNewExpression(holder) || ts.isJsxExpression(holder)) return true;
  const { parent, name } = holder as ts.NamedDeclaration;
  const text = (name as ts.Identifier | undefined)?.text;
  if (ts.isClassLike(parent) && ts.isClassElement(holder)) {
    if (text === undefined || hasModifier(holder, ts.SyntaxKind.OverrideKeyword)) return true;
    const bases = parent.heritageClauses?.flatMap((clause) => clause.types.map((each) => types.raw(each))) ?? [];
    if (bases.some((base) => base.flags & ts.TypeFlags.Any || types.property(base, text))) return true;
  }
  const typedNode = ts.isExpression(node) ? node : parent;
  const expected = ts.isExpression(typedNode) ? checker.getContextualType(typedNode) : undefined;
  return expected !== undefined && !(expected.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown));
}

/** By convention, a capitalised function that fills in `this` and returns nothing is called with `new`. */
function isConstructorFunction({ ts, module }: Context, node: FunctionNode): boolean {
  const isMember = ts.isPropertyAssignment(node.parent) || ts.isBinaryExpression(node.parent);
  const name = ts.isFunctionDeclaration(node) || ts.isFunctionExpression(node) ? node.name?.text : undefined;
  if (isMember || name === undefined || !/^[A-Z]\w*$/.test(name)) return false;
  const { source } = module.file;
  const isBorrowed = new RegExp(`\\b${name}\\.(?:call|apply|bind)\\b`).test(source.text);
  const text = node.getText(source);
  return !isBorrowed && /\bthis\.\w+\s*=[^=]/.test(text) && !/\breturn\b/.test(text);
}
