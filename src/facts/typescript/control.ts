import type ts from "typescript-api";
import type { Branch, Expr } from "../form.ts";
import { held } from "./access.ts";
import { assignTo, bind } from "./assignments.ts";
import type { Builder } from "./builder.ts";
import { at, type Context, type Jump } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import { boundNames, declareLexical, declareName, isBlockScoped, Scope } from "./scope.ts";
import { lowerBody, lowerStatement, lowerStatements, lowerVariables } from "./statements.ts";

function entered(cx: Context, jump: Pick<Jump, "names" | "isBreakable" | "next">): Context & { jump: Jump } {
  return { ...cx, scope: new Scope(cx.scope), jump: { ...jump, end: {}, taken: new Set(), outer: cx.jump } };
}

export function lowerJump(cx: Context, node: ts.BreakOrContinueStatement): Expr {
  const b = at(cx, node);
  const isBreak = cx.ts.isBreakStatement(node);
  for (let jump = cx.jump; jump; jump = jump.outer) {
    const label = isBreak ? jump.end : jump.next;
    if (!label || !(node.label ? jump.names.includes(node.label.text) : jump.isBreakable)) continue;
    jump.taken.add(label);
    return b.exit(label);
  }
  cx.module.output.blindSpots.push({ line: b.line, note: "this jump has no target" });
  return b.escape("a jump", []);
}

export function lowerLabelled(outer: Context, node: ts.LabeledStatement, labels: readonly string[]): Expr | undefined {
  const names = [...labels, node.label.text];
  if (outer.ts.isIterationStatement(node.statement, true)) return lowerStatement(outer, node.statement, names);
  const cx = entered(outer, { names, isBreakable: false });
  return at(cx, node).block([lowerBody(cx, node.statement)], cx.jump.end);
}

export function lowerLoop(outer: Context, node: ts.IterationStatement, names: readonly string[]): Expr {
  const { ts } = outer;
  const next = {};
  const cx = entered(outer, { names, isBreakable: true, next });
  const { end, taken } = cx.jump;
  const b = at(cx, node);
  const turn = (): Expr => {
    const body = lowerBody(cx, node.statement);
    return taken.has(next) ? b.block([body], next) : body;
  };
  const check = (test: ts.Expression | undefined): Expr[] =>
    test && test.kind !== ts.SyntaxKind.TrueKeyword
      ? [at(cx, test).when(b.compute("!", lowerExpression(cx, test)), b.exit(end))]
      : [];
  const repeat = (steps: Expr[]): Expr => ({ op: "loop", label: end, body: b.block(steps), line: b.line });
  if (ts.isWhileStatement(node)) return repeat([...check(node.expression), turn()]);
  if (ts.isDoStatement(node)) return repeat([turn(), ...check(node.expression)]);

  const { initializer } = node as ts.ForStatement;
  const list = initializer && ts.isVariableDeclarationList(initializer) ? initializer : undefined;
  if (list && isBlockScoped(ts, list))
    for (const { name } of list.declarations) for (const each of boundNames(ts, name)) declareName(cx, each);
  if (ts.isForStatement(node)) {
    if (initializer) b.step(list ? lowerVariables(cx, list) : lowerExpression(cx, initializer as ts.Expression));
    const steps = [...check(node.condition), turn()];
    return b.done(repeat(node.incrementor ? [...steps, lowerExpression(cx, node.incrementor)] : steps));
  }
  const elements = b.hold(iterated(outer, b, node as ts.ForInOrOfStatement));
  const loop = b.each(
    elements,
    (_, element) => {
      const value = ts.isForOfStatement(node) && node.awaitModifier ? b.await(element()) : element();
      const name = list?.declarations[0]?.name;
      const given = list && list.flags & ts.NodeFlags.Using ? b.escape("using", [value]) : value;
      return b.block([name ? bind(cx, name, given) : assignTo(cx, initializer as ts.Expression, () => given), turn()]);
    },
    end,
  );
  return b.done(loop);
}

function iterated(cx: Context, b: Builder, node: ts.ForInOrOfStatement): Expr {
  const value = held(cx, lowerExpression(cx, node.expression), node.expression);
  return cx.ts.isForInStatement(node) ? b.library("for…in", [value], ["keys"], { gives: "list" }) : value;
}

export function lowerSwitch(outer: Context, node: ts.SwitchStatement): Expr {
  const { ts } = outer;
  const b = at(outer, node);
  const subject = b.hold(lowerExpression(outer, node.expression));
  const cx = entered(outer, { names: [], isBreakable: true });
  const { clauses } = node.caseBlock;
  const all = clauses.flatMap(({ statements }) => [...statements]);
  declareLexical(cx, all);
  for (const hoisted of lowerStatements(cx, all.filter(ts.isFunctionDeclaration))) b.step(hoisted);
  const isExhaustive = coversEveryValue(cx, node);
  const arms = clauses.map((clause, index): Branch["arms"][number] => {
    const here = at(cx, clause);
    const isLast = index === clauses.length - 1;
    const isTested = ts.isCaseClause(clause) && !(isLast && isExhaustive);
    const test = isTested ? here.compute("===", subject(), lowerExpression(cx, clause.expression)) : undefined;
    const steps = lowerStatements(
      cx,
      clause.statements.filter((each) => !ts.isFunctionDeclaration(each)),
    );
    const ending = dropFinalBreak(steps, cx.jump);
    return { test, body: here.block(steps), fallsThrough: ending === "open" && !isLast ? true : undefined };
  });
  return b.done(b.block([b.branch(arms, true)], cx.jump.end));
}

/** A `break` at the end of an arm says only that it does not fall through. */
function dropFinalBreak(steps: Expr[], jump: Jump): "open" | "closed" {
  const last = steps.at(-1);
  if (last?.op === "block" && !last.label) return dropFinalBreak(last.body, jump);
  if (last?.op === "exit" && last.label === jump.end) steps.pop();
  return last?.op === "exit" || last?.op === "return" || last?.op === "throw" ? "closed" : "open";
}

/** Whether the cases name every member of the subject's type, so that a missing `default` is no path. */
function coversEveryValue(cx: Context, node: ts.SwitchStatement): boolean {
  const { ts, types } = cx.world;
  const { clauses } = node.caseBlock;
  if (cx.module.isJavaScript || clauses.length < 2 || !clauses.every(ts.isCaseClause)) return false;
  const subject = types.raw(node.expression);
  if (!subject.isUnion() || ts.isAssertionExpression(node.expression)) return false;
  const regular = (type: ts.Type): ts.Type => (type as ts.FreshableType).regularType ?? type;
  const cases = clauses.map((clause) => regular(types.raw((clause as ts.CaseClause).expression)));
  return subject.types.every((each) => each.flags & ts.TypeFlags.Unit && cases.includes(regular(each)));
}
