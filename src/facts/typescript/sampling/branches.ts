import type ts from "typescript-api";
import { excerpt } from "../../../model/wording.ts";
import { isFunctionWithBody } from "../names.ts";
import type { Compiler } from "../opened.ts";

export type BranchKind =
  | "then"
  | "else"
  /** The statements after an `if` that may leave. */
  | "after"
  | "case"
  | "loop"
  | "catch"
  /** The right side of `&&`, `||` or `??`. */
  | "operand"
  /** A function's whole body. */
  | "entry";

/** How control comes to a node, if it may also pass it by. `previous` is the sibling before it. */
export function branchKindOf(ts: Compiler, node: ts.Node, previous: ts.Node | undefined): BranchKind | undefined {
  const { parent } = node;
  if (ts.isIfStatement(parent))
    return node === parent.thenStatement ? "then" : node === parent.elseStatement ? "else" : undefined;
  if (ts.isConditionalExpression(parent))
    return node === parent.whenTrue ? "then" : node === parent.whenFalse ? "else" : undefined;
  if (ts.isBinaryExpression(parent)) return node === parent.right && isLogical(ts, parent) ? "operand" : undefined;
  if (ts.isCaseOrDefaultClause(parent) && node === parent.statements[0]) return "case";
  if (ts.isIterationStatement(parent, false)) return node === parent.statement ? "loop" : undefined;
  if (ts.isCatchClause(parent)) return node === parent.block ? "catch" : undefined;
  if (isFunctionWithBody(ts, parent)) return node === parent.body ? "entry" : undefined;
  const followsExit = previous && ts.isIfStatement(previous) && !previous.elseStatement && ts.isBlock(parent);
  return followsExit && leaves(ts, previous.thenStatement) && !ts.isFunctionDeclaration(node) ? "after" : undefined;
}

export function isLogical({ SyntaxKind }: Compiler, { operatorToken: { kind } }: ts.BinaryExpression): boolean {
  return (
    kind === SyntaxKind.AmpersandAmpersandToken ||
    kind === SyntaxKind.BarBarToken ||
    kind === SyntaxKind.QuestionQuestionToken
  );
}

function lastStatement(ts: Compiler, node: ts.Node): ts.Node | undefined {
  return ts.isBlock(node) ? node.statements.at(-1) : node;
}

function leaves(ts: Compiler, node: ts.Node): boolean {
  const last = lastStatement(ts, node);
  return !!last && (ts.isReturnStatement(last) || ts.isThrowStatement(last) || ts.isBreakOrContinueStatement(last));
}

export interface Branch {
  kind: BranchKind;
  node: ts.Node;
  /** The branch around it. */
  parent: Branch | undefined;
  /** What it writes to `__reached`. No two in a program have the same. */
  mark: number;
}

/** The code that runs only by way of a branch. */
export function bodyOf({ kind, node }: Branch): readonly ts.Node[] {
  if (kind !== "after" && kind !== "case") return [node];
  const { statements } = node.parent as ts.Block;
  return statements.slice(statements.indexOf(node as ts.Statement));
}

export function labelOf(ts: Compiler, { kind, node }: Branch): string {
  const quoted = (code: ts.Node): string => `\`${excerpt(code.getText(), 60)}\``;
  const { parent } = node;
  if (kind === "then" || kind === "else") {
    const condition = ts.isIfStatement(parent) ? parent.expression : (parent as ts.ConditionalExpression).condition;
    return `the branch where ${quoted(condition)}${kind === "else" ? " is false" : ""}`;
  }
  if (kind === "after") {
    const { statements } = parent as ts.Block;
    const guard = statements[statements.indexOf(node as ts.Statement) - 1] as ts.IfStatement;
    return `the code after the test of ${quoted(guard.expression)}`;
  }
  if (kind === "case") return ts.isCaseClause(parent) ? `the case ${quoted(parent.expression)}` : "the default case";
  return kind === "catch" ? "the catch block" : "the loop's body";
}

/** Code for inputs that the types rule out or that a pattern picks, or for failures elsewhere. */
export function isDefensive(ts: Compiler, branch: Branch): boolean {
  if (branch.kind === "catch" || ts.isDefaultClause(branch.node.parent)) return true;
  const last = lastStatement(ts, bodyOf(branch).at(-1) as ts.Node);
  if (!last || ts.isThrowStatement(last)) return true;
  return /\b(?:typeof|instanceof|null|undefined|isArray|isNaN|isFinite|test|match|exec)\b|`!\w+`/.test(
    labelOf(ts, branch),
  );
}
