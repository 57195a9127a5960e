import { forTypes } from "../format-rules.ts";
import type { Local, NamePath, ReferenceSyntax } from "../language.ts";
import { namePathOf, SUPER } from "../references.ts";
import type { SyntaxNode } from "../syntax.ts";

const PATTERNS = new Set([
  "pattern_list",
  "tuple_pattern",
  "list_pattern",
  "list_splat_pattern",
  "dictionary_splat_pattern",
  "as_pattern_target",
  "tuple",
  "list",
  "parenthesized_expression",
]);

/** The names that assigning to `target` binds. */
export function boundNames(target: SyntaxNode | undefined): SyntaxNode[] {
  if (target?.type === "identifier") return [target];
  return target && PATTERNS.has(target.type) ? target.children.flatMap(boundNames) : [];
}

/** `Cart` for the annotations `Cart`, `Cart | None` and `Optional[Cart]`. */
export function annotatedType(annotation: SyntaxNode | undefined): NamePath | undefined {
  if (!annotation) return undefined;
  const name = /^["']?(?:Optional\[)?([\p{L}\w.]+)\]?(?:\s*\|\s*None)?["']?$/u.exec(annotation.text)?.[1];
  return name?.split(".");
}

export function assignedType(assignment: SyntaxNode): NamePath | undefined {
  const right = assignment.child("right");
  return annotatedType(assignment.child("type")) ?? (right && constructedType(right));
}

function constructedType(expression: SyntaxNode): NamePath | undefined {
  if (expression.type === "parenthesized_expression")
    return expression.children[1] && constructedType(expression.children[1]);
  const callee = expression.type === "call" ? namePathOf(expression.child("function"), references) : undefined;
  if (callee?.length === 1 && callee[0] === "super") return [SUPER];
  return /^_*\p{Lu}/u.test(callee?.at(-1) ?? "") && callee?.[0] !== "self" ? callee : undefined;
}

function parameters(list: SyntaxNode): Local[] {
  const hasReceiver = isMethod(list.parent);
  return list.namedChildren.flatMap((parameter, index) => {
    const target = parameter.type.endsWith("parameter") ? parameter.children[0] : parameter;
    const type = annotatedType(parameter.child("type"));
    // Defaults and annotations are evaluated outside the function, where no parameter hides a name.
    return boundNames(target).map((name) => ({ name, type, self: hasReceiver && index === 0, from: list.end }));
  });
}

function isMethod(definition: SyntaxNode | undefined): boolean {
  const statement = definition?.parent?.type === "decorated_definition" ? definition.parent : definition;
  if (definition?.type !== "function_definition" || statement?.parent?.parent?.type !== "class_definition")
    return false;
  return !statement.allOfType("decorator").some((decorator) => decorator.text.includes("staticmethod"));
}

function localsIn(target: SyntaxNode | undefined, type?: NamePath): Local[] {
  if (target?.type === "identifier") return isDeclaredGlobal(target) ? [] : [{ name: target, type }];
  return boundNames(target).flatMap((name) => localsIn(name));
}

function isDeclaredGlobal(name: SyntaxNode): boolean {
  for (let node = name.parent; node && node.type !== "function_definition"; node = node.parent) {
    if (node.type !== "block") continue;
    for (let index = 0; index < node.children.length; index++) {
      const statement = node.children[index] as SyntaxNode;
      if (statement.type === "global_statement" && statement.children.some((child) => child.text === name.text))
        return true;
    }
  }
  return false;
}

export const references: ReferenceSyntax = {
  identifiers: new Set(["identifier"]),
  members: {
    attribute: (node) => ({ object: node.child("object"), name: node.child("attribute") }),
    // As in `case Color.RED:`.
    dotted_name: ({ children: [first, , second] }) => ({ object: second && first, name: second ?? first }),
  },
  calls: { call: (node) => node.child("function"), decorator: (node) => node.children[1] },
  transparent: { parenthesized_expression: (node) => node.children[1] },
  typeOf: constructedType,
  scopes: new Set([
    "function_definition",
    "lambda",
    "list_comprehension",
    "set_comprehension",
    "dictionary_comprehension",
    "generator_expression",
  ]),
  declares: {
    ...forTypes(["parameters", "lambda_parameters"], parameters),
    ...forTypes(["augmented_assignment", "for_statement", "for_in_clause"], (node: SyntaxNode) =>
      localsIn(node.child("left")),
    ),
    ...forTypes(["function_definition", "class_definition", "named_expression"], (node: SyntaxNode) =>
      localsIn(node.child("name")),
    ),
    assignment: (node) => localsIn(node.child("left"), assignedType(node)),
    as_pattern: (node) => localsIn(node.child("alias")),
  },
  isLabel: ({ field, parent }) =>
    (field === "name" && parent?.type === "keyword_argument") || (field === "left" && parent?.type === "assignment"),
  bodySeesMembers: true,
  builtinMethods: new Set(
    `add append clear close copy count decode discard encode endswith extend find format get group index insert items
    join keys lower lstrip match open pop read remove replace reverse rstrip search send setdefault sort split startswith
    strip sub title update upper values write`.split(/\s+/),
  ),
};
