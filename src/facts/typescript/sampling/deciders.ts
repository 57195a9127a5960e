import type ts from "typescript-api";
import type { FunctionNode } from "../names.ts";
import type { Compiler } from "../opened.ts";
import { isLogical } from "./branches.ts";
import { targetOf } from "./mutations.ts";

export function descendantsOf(ts: Compiler, roots: readonly ts.Node[]): ts.Node[] {
  const all = [...roots];
  for (const node of all) ts.forEachChild(node, (child) => void all.push(child));
  return all;
}

/**
 * If a function branches exactly once, on a condition with no effect: the parameters that only that condition mentions.
 * If one of them changes what the function does, its branches cannot be the same.
 */
export function decidersOf(ts: Compiler, node: FunctionNode): ts.ParameterDeclaration[] {
  const all = descendantsOf(ts, [node.body as ts.Node, ...node.parameters]);
  const [choice, ...others] = all.filter(
    (each) => ts.isIfStatement(each) || ts.isConditionalExpression(each) || ts.isSwitchStatement(each),
  );
  if (!choice || others.length > 0) return [];
  const condition = new Set(
    descendantsOf(ts, [ts.isConditionalExpression(choice) ? choice.condition : choice.expression]),
  );
  const mayAct = (each: ts.Node): boolean =>
    ts.isCallLikeExpression(each) || ts.isAwaitExpression(each) || ts.isYieldExpression(each) || !!targetOf(ts, each);
  const outside = all.filter((each) => !condition.has(each));
  const branchesAgain = (each: ts.Node): boolean =>
    (ts.isBinaryExpression(each) && isLogical(ts, each)) || ts.isTryStatement(each) || ts.isFunctionLike(each);
  if ([...condition].some(mayAct) || outside.some(branchesAgain)) return [];
  const mentions = outside.filter((each) => ts.isIdentifier(each));
  if (mentions.some(({ text }) => text === "arguments" || text === "eval")) return [];
  return node.parameters.filter(
    ({ name, initializer }) =>
      ts.isIdentifier(name) && !initializer && !mentions.some((each) => each !== name && each.text === name.text),
  );
}
