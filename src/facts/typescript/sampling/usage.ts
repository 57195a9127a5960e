import type ts from "typescript-api";
import { remembered } from "../../../model/memo.ts";
import { literal } from "../../sampling/shape.ts";
import { isFunctionWithBody, isTransparent } from "../names.ts";
import type { OpenedProgram } from "../opened.ts";
import { propertyKey } from "./access.ts";
import { isLogical } from "./branches.ts";
import { descendantsOf } from "./deciders.ts";
import { type Code, NUMBER, objectLiteral, recordOf, TEXT } from "./values.ts";

const MOST_CALLS = 3;
const TEXT_MEMBER =
  /^(?:trim\w*|to(?:Upper|Lower)Case|(?:starts|ends)With|split|replace\w*|char\w*At|pad\w+|substring)$/;
const NUMBER_MEMBER = /^(?:toFixed|toPrecision)$/;

/** What code does with a value. */
interface Usage {
  kinds: Set<"number" | "text" | "flag">;
  fields: Map<string, Usage>;
  /** It goes somewhere that was not followed, so that any kind of value may matter. */
  isVague: boolean;
}

const unused = (): Usage => ({ kinds: new Set(), fields: new Map(), isVague: false });

/** The shape of a parameter with no type, if all its uses are plain enough to tell. */
export function shapeFromUsage(opened: OpenedProgram, parameter: ts.ParameterDeclaration): Code | undefined {
  const usage = unused();
  noteVariable(opened, parameter, usage, 0);
  return shapeOf(usage);
}

function shapeOf({ kinds, fields, isVague }: Usage): Code | undefined {
  if (isVague) return undefined;
  if (fields.size > 0) {
    const parts = [...fields.values()].flatMap((field) => shapeOf(field) ?? []);
    const keys = [...fields.keys()].map(propertyKey);
    if (parts.length < keys.length || kinds.size > 0) return undefined;
    return recordOf(parts, (values) => objectLiteral(keys.map((key, index) => `${key}: ${values[index]}`)));
  }
  const options = [
    ...(kinds.has("number") || kinds.size === 0 ? [NUMBER] : []),
    ...(kinds.has("text") ? [TEXT] : []),
    ...(kinds.has("flag") ? [literal("false"), literal("true")] : []),
  ];
  return { kind: "choice", options };
}

function noteVariable(opened: OpenedProgram, parameter: ts.ParameterDeclaration, usage: Usage, calls: number): void {
  const { ts } = opened;
  const { name, parent } = parameter;
  usage.isVague ||= !ts.isIdentifier(name) || !!parameter.dotDotDotToken || calls > MOST_CALLS;
  if (usage.isVague) return;
  for (const node of descendantsOf(ts, [parent])) {
    if (!ts.isIdentifier(node) || node === name) continue;
    usage.isVague ||= node.text === "arguments";
    const isKey = (node.parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(node.parent);
    if (node.text === name.getText() && !isKey) noteUse(opened, node, usage, calls);
  }
}

function noteUse(opened: OpenedProgram, node: ts.Node, usage: Usage, calls: number): void {
  const { ts } = opened;
  const { parent } = node;
  const isChosen = ts.isConditionalExpression(parent) && parent.condition !== node;
  if (isTransparent(ts, parent) || isChosen) noteUse(opened, parent, usage, calls);
  else if (ts.isBinaryExpression(parent)) noteOperand(opened, node, parent, usage, calls);
  else if (ts.isIfStatement(parent) || ts.isConditionalExpression(parent)) usage.kinds.add("flag");
  else if (ts.isPrefixUnaryExpression(parent))
    usage.kinds.add(parent.operator === ts.SyntaxKind.ExclamationToken ? "flag" : "number");
  else if (ts.isSwitchStatement(parent)) usage.kinds.add("number").add("text");
  else if (ts.isPropertyAccessExpression(parent)) noteMember(opened, parent, usage, calls);
  else if (ts.isCallExpression(parent) && parent.expression !== node) noteArgument(opened, node, parent, usage, calls);
  else usage.isVague ||= !(ts.isReturnStatement(parent) || ts.isArrowFunction(parent) || ts.isTemplateSpan(parent));
}

function noteOperand(
  opened: OpenedProgram,
  node: ts.Node,
  operation: ts.BinaryExpression,
  usage: Usage,
  calls: number,
): void {
  const { ts } = opened;
  const { SyntaxKind } = ts;
  const other = operation.left === node ? operation.right : operation.left;
  if (isLogical(ts, operation)) {
    usage.kinds.add("flag");
    noteUse(opened, operation, usage, calls);
  } else if (
    /^(?:=|in|instanceof|,)$/.test(operation.operatorToken.getText()) ||
    /^(?:null|undefined)$/.test(other.getText())
  )
    usage.isVague = true;
  else if (other.kind === SyntaxKind.TrueKeyword || other.kind === SyntaxKind.FalseKeyword) usage.kinds.add("flag");
  else usage.kinds.add(opened.checker.getTypeAtLocation(other).flags & ts.TypeFlags.StringLike ? "text" : "number");
}

function noteMember(opened: OpenedProgram, access: ts.PropertyAccessExpression, usage: Usage, calls: number): void {
  const key = access.name.text;
  if (TEXT_MEMBER.test(key) || key === "length") usage.kinds.add("text");
  else if (NUMBER_MEMBER.test(key)) usage.kinds.add("number");
  else noteUse(opened, access, remembered(usage.fields, key, unused), calls);
}

function noteArgument(
  opened: OpenedProgram,
  node: ts.Node,
  call: ts.CallExpression,
  usage: Usage,
  calls: number,
): void {
  const { ts, checker } = opened;
  if (/^Math\.\w+$/.test(call.expression.getText())) return void usage.kinds.add("number");
  const callee = checker.getResolvedSignature(call)?.declaration;
  const parameter =
    callee && isFunctionWithBody(ts, callee) && callee.parameters[call.arguments.indexOf(node as ts.Expression)];
  if (parameter) noteVariable(opened, parameter, usage, calls + 1);
  else usage.isVague = true;
}
