import { forTypes } from "../format-rules.ts";
import type { Local, MemberAccess, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf, SELF } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";

const TARGET_LISTS = /^(left_assignment_list|destructured_left_assignment|destructured_parameter|rest_assignment)$/;

/** `Cart` for `Cart.new`. */
function constructedClass(call: SyntaxNode | undefined): SyntaxNode | undefined {
  const receiver = call?.type === "call" && call.child("method")?.text === "new" ? call.child("receiver") : undefined;
  return receiver?.type === "constant" || receiver?.type === "scope_resolution" ? receiver : undefined;
}

export function constructedType(expression: SyntaxNode | undefined): NamePath | undefined {
  return namePathOf(constructedClass(expression), references);
}

function callAccess(call: SyntaxNode): MemberAccess {
  const constructed = constructedClass(call);
  return constructed
    ? { object: undefined, name: constructed }
    : { object: call.child("receiver"), name: call.child("method") };
}

function boundNames(target: SyntaxNode | undefined): SyntaxNode[] {
  if (target?.type === "identifier") return [target];
  if (target && TARGET_LISTS.test(target.type)) return target.children.flatMap(boundNames);
  return target?.type.endsWith("_parameter") ? boundNames(target.child("name")) : [];
}

const boundByChildren = (node: SyntaxNode): Local[] => node.children.flatMap(boundNames).map((name) => ({ name }));

export const references: ReferenceSyntax = {
  identifiers: new Set(["identifier", "constant"]),
  members: {
    call: callAccess,
    scope_resolution: (node) => ({ object: node.child("scope"), name: node.child("name") }),
  },
  calls: { call: (node) => node },
  transparent: { parenthesized_statements: (node) => (node.children.length === 3 ? node.children[1] : undefined) },
  typeOf: (node) => (node.type === "instance_variable" ? [SELF, node.text] : constructedType(node)),
  scopes: new Set(["method", "singleton_method", "block", "do_block", "lambda"]),
  declares: {
    ...forTypes(["method_parameters", "block_parameters", "lambda_parameters", "exception_variable"], boundByChildren),
    ...forTypes(["assignment", "operator_assignment"], (node: SyntaxNode) =>
      boundNames(node.child("left")).map((name) => ({
        name,
        type: constructedType(node.child("right")),
        from: node.start,
      })),
    ),
    for: (node) => boundNames(node.child("pattern")).map((name) => ({ name })),
  },
  self: ["self"],
  super: ["super"],
  implicitSelf: true,
  detachedMethods: true,
  builtinMethods: new Set(
    `all? any? call clear close count delete dup each empty? extend fetch find first freeze gsub include include? inspect join
    key? keys last length map match merge name new nil? open print push puts raise read reject require select send size
    sort split strip sub sum to_a to_h to_i to_s to_sym values write`.split(/\s+/),
  ),
};
