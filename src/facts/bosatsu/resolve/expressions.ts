import { arityOf } from "../arity.ts";
import { PREDEF } from "../builtin/names.ts";
import type { Binding, Branch, Expression, Global, Lambda, Local, Match, Position } from "../core.ts";
import type * as syntax from "../syntax/tree.ts";
import { bindParameters, bindPattern, inFieldOrder, wrongCount } from "./patterns.ts";
import { nameFault, type Scope } from "./scope.ts";
import { resolveType } from "./types.ts";

type Written<Kind> = syntax.Expression & { kind: Kind };

export function resolveExpression(scope: Scope, written: syntax.Expression): Expression {
  scope.enter(written.at);
  const mark = scope.mark();
  const resolved = resolve(scope, written, scope.locate(written.at));
  scope.restore(mark);
  return scope.leave(resolved);
}

function resolve(scope: Scope, written: syntax.Expression, at: Position): Expression {
  const inner = (part: syntax.Expression): Expression => resolveExpression(scope, part);
  switch (written.kind) {
    case "literal":
      return { kind: "literal", at, literal: written.literal };
    case "truth":
      return constant(scope, "True", at);
    case "name": {
      const local = scope.local(written.name);
      return local ? { kind: "local", at, local } : { kind: "global", at, global: scope.global(written.name) };
    }
    case "constructor": {
      const of = scope.constructorNamed(written.name);
      if (!("fields" in of)) return { kind: "global", at, global: of };
      return of.fields.length === 0 ? { kind: "construct", at, of, args: [] } : { kind: "constructor", at, of };
    }
    case "call":
      return call(scope, written, at);
    case "record":
      return record(scope, written, at);
    case "tuple":
      return {
        kind: "construct",
        at,
        of: scope.tuple(written.items.length, written.at),
        args: written.items.map(inner),
      };
    case "list":
      return { kind: "list", at, items: written.items.map(({ value, splice }) => ({ value: inner(value), splice })) };
    case "comprehension":
      return comprehension(scope, written, at);
    case "dict":
      return predefCall(scope, "dict_keeping_first", at, [inner(written.entries)]);
    case "dict-comprehension":
      return predefCall(scope, "dict_keeping_last", at, [inner(written.entries)]);
    case "interpolation": {
      const parts = written.parts.map((part) =>
        typeof part === "string" ? part : { ...part, value: inner(part.value) },
      );
      return { kind: "interpolation", at, parts };
    }
    case "lambda": {
      const params = bindParameters(scope, written.params);
      return { kind: "lambda", at, endLine: scope.locate(written.end).line, params, body: inner(written.body) };
    }
    case "block":
      return block(scope, written, at);
    case "if":
      return conditional(scope, written, at);
    case "match":
      return {
        kind: "match",
        at,
        written: "match",
        subject: inner(written.subject),
        branches: written.branches.map((each) => branch(scope, each)),
      };
    case "matches":
      return matches(scope, written);
    case "typed":
      resolveType(scope, written.type);
      return inner(written.inner);
  }
}

function constant(scope: Scope, name: string, at: Position): Expression {
  return { kind: "construct", at, of: scope.builtin(name), args: [] };
}

function predefCall(scope: Scope, name: string, at: Position, args: Expression[]): Expression {
  return { kind: "call", at, callee: { kind: "global", at, global: scope.predef.values.get(name) as Global }, args };
}

function call(scope: Scope, written: Written<"call">, at: Position): Expression {
  if (written.isBare && written.callee.kind === "name") refuseFieldAccess(scope, written.callee.name);
  const callee = resolveExpression(scope, written.callee);
  const args = written.args.map((arg) => resolveExpression(scope, arg));
  if (callee.kind !== "constructor" && callee.kind !== "construct") return { kind: "call", at, callee, args };
  if (callee.of.fields.length !== args.length) {
    wrongCount(callee.of, args.length, written.at, "Give every field in order, or name them in `{ }`.");
  }
  return { kind: "construct", at, of: callee.of, args };
}

/** `x.f` is an older call, unless its author may have meant a field, as in `cart.items`. */
function refuseFieldAccess(scope: Scope, name: syntax.Name): void {
  const local = scope.local(name);
  const global = local ? undefined : scope.find((names) => names.values, name);
  const isAccessor = global?.package !== PREDEF && arityOf(global) === 1;
  if (isAccessor || ((local ?? global) && !scope.isField(name))) return;
  const hint = "Read a field with a pattern, and call a function as `x.f()`.";
  throw nameFault(name.at, "Bosatsu has no `x.field`.", hint);
}

function record(scope: Scope, written: Written<"record">, at: Position): Expression {
  const of = scope.constructorNamed(written.name);
  const given = written.fields.map(({ name, value }) => ({ name, value: resolveExpression(scope, value) }));
  const base = written.base && resolveExpression(scope, written.base);
  if (!("fields" in of)) {
    const args = [...given.map(({ value }) => value), ...(base ? [base] : [])];
    return { kind: "call", at, callee: { kind: "global", at, global: of }, args };
  }
  const args = inFieldOrder(of, given);
  if (base) return { kind: "construct", at, of, args, base };
  for (const [index, field] of of.fields.entries()) {
    if (args[index]) continue;
    if (field.default) scope.pendingDefaults.get(field.default)?.();
    if (!field.default?.value) {
      throw nameFault(written.at, `\`${of.name}\` needs its field \`${field.name}\`.`, "Give it a value here.");
    }
    args[index] = { kind: "global", at, global: field.default };
  }
  return { kind: "construct", at, of, args };
}

function comprehension(scope: Scope, written: Written<"comprehension">, at: Position): Expression {
  const source = resolveExpression(scope, written.source);
  const params = bindParameters(scope, [written.pattern]);
  const { splice } = written.item;
  let body = resolveExpression(scope, written.item.value);
  if (written.filter) {
    const kept: Expression = splice ? body : { kind: "list", at, items: [{ value: body, splice }] };
    body = choice(scope, resolveExpression(scope, written.filter), kept, { kind: "list", at, items: [] }, at);
  }
  const each: Lambda = { kind: "lambda", at, endLine: source.at.line, params, body };
  return predefCall(scope, splice || written.filter ? "flat_map_List" : "map_List", at, [source, each]);
}

function otherwise(body: Expression): Branch {
  return { at: body.at, pattern: { kind: "wildcard", at: body.at }, body };
}

function choice(
  scope: Scope,
  subject: Expression,
  consequent: Expression,
  alternative: Expression,
  at: Position,
): Match {
  const pattern = { kind: "constructor" as const, at, of: scope.builtin("True"), fields: [] };
  const branches = [{ at: consequent.at, pattern, body: consequent }, otherwise(alternative)];
  return { kind: "match", at, written: "if", subject, branches };
}

function conditional(scope: Scope, { condition, consequent, alternative }: Written<"if">, at: Position): Match {
  if (condition.kind !== "matches") {
    const subject = resolveExpression(scope, condition);
    return choice(scope, subject, resolveExpression(scope, consequent), resolveExpression(scope, alternative), at);
  }
  const subject = resolveExpression(scope, condition.subject);
  const taken = branch(scope, { ...condition, at: consequent.at, body: consequent });
  return {
    kind: "match",
    at,
    written: "if",
    subject,
    branches: [taken, otherwise(resolveExpression(scope, alternative))],
  };
}

/** Leaves the pattern's variables in scope. */
function matches(scope: Scope, written: Written<"matches">): Match {
  const at = scope.locate(written.at);
  const subject = resolveExpression(scope, written.subject);
  const taken = { at, ...test(scope, written), body: constant(scope, "True", at) };
  return { kind: "match", at, written: "matches", subject, branches: [taken, otherwise(constant(scope, "False", at))] };
}

function test(scope: Scope, { pattern, guard }: Omit<syntax.Branch, "body">): Pick<Branch, "pattern" | "guard"> {
  return {
    pattern: bindPattern(scope, pattern).pattern,
    guard: guard && (guard.kind === "matches" ? matches(scope, guard) : resolveExpression(scope, guard)),
  };
}

function branch(scope: Scope, written: syntax.Branch): Branch {
  const mark = scope.mark();
  const resolved = {
    at: scope.locate(written.at),
    ...test(scope, written),
    body: resolveExpression(scope, written.body),
  };
  scope.restore(mark);
  return resolved;
}

export function resolveDef(scope: Scope, def: syntax.Def): Lambda {
  const mark = scope.mark();
  const at = scope.locate(def.at);
  const endLine = scope.locate(def.end).line;
  const groups = def.groups.map((group) => {
    scope.enter(def.at);
    return bindParameters(scope, group);
  });
  let result = def.result && resolveType(scope, def.result);
  let body = resolveExpression(scope, def.body);
  for (const params of groups.reverse()) {
    body = scope.leave({ kind: "lambda", at, endLine, params, result, body });
    result = undefined;
  }
  scope.restore(mark);
  return { ...(body as Lambda), name: def.name.text };
}

function block(scope: Scope, written: Written<"block">, at: Position): Expression {
  const bindings: Binding[] = [];
  let { result } = written;
  for (const [index, statement] of written.statements.entries()) {
    const where = scope.locate(statement.at);
    if (statement.kind === "def") {
      const local: Local = { name: statement.name.text, at: scope.locate(statement.name.at) };
      scope.bind(local);
      const value = resolveDef(scope, statement);
      bindings.push({ at: where, pattern: { kind: "bind", at: local.at, local }, value, isDef: true });
    } else if (statement.kind === "bind") {
      const value = resolveExpression(scope, statement.value);
      bindings.push({ at: where, pattern: bindPattern(scope, statement.pattern).pattern, value, isDef: false });
    } else {
      result = leftApplied(scope, statement, written, index + 1);
      break;
    }
  }
  const last = resolveExpression(scope, result);
  return bindings.length === 0 ? last : { kind: "block", at, bindings, result: last };
}

/** The statements from `next` on become a lambda, which is the last argument of the call on the right. */
function leftApplied(
  scope: Scope,
  { at, pattern, value }: syntax.Bind,
  whole: Written<"block">,
  next: number,
): syntax.Expression {
  const statements = whole.statements.slice(next);
  const body = statements[0] ? { ...whole, at: statements[0].at, statements } : whole.result;
  const rest: syntax.Expression = { kind: "lambda", at, end: whole.end, params: [pattern], body };
  return value.kind === "call" && !isComplete(scope, value)
    ? { ...value, args: [...value.args, rest] }
    : { kind: "call", at, callee: value, args: [rest] };
}

/** In older programs the call has all of its arguments, and gives the function that takes the lambda. */
function isComplete(scope: Scope, { callee, args }: Written<"call">): boolean {
  if (callee.kind !== "name" || scope.local(callee.name)) return false;
  return arityOf(scope.find((names) => names.values, callee.name)) === args.length;
}
