import { qualify } from "../file-facts.ts";
import type { Definition, NamePath } from "../language.ts";
import { namePathOf } from "../references.ts";
import { ERROR, type SyntaxNode, walk } from "../syntax.ts";
import { constructedType, references } from "./references.ts";
import { heredocBody } from "./strings.ts";

const VISIBILITY =
  /^(public|protected|private|module_function|(private|public)_class_method|(private|public)_constant)$/;
const MIXIN = /^(include|extend|prepend)$/;

interface Position {
  owner: string;
  /** The conditions and the calls under which the declaration runs. */
  context: SyntaxNode[];
  /** Keywords that decide the same: `unless`, `else`, `class << self`. */
  marks: string[];
  /** The `private` or `module_function` above it. */
  section?: string;
}

export function definitions(root: SyntaxNode): Definition[] {
  return declaredIn(root, { owner: "", context: [], marks: [] });
}

function calledName(statement: SyntaxNode): string {
  if (statement.type === "identifier") return statement.text;
  return statement.type === "call" && !statement.child("receiver") ? (statement.child("method")?.text ?? "") : "";
}

function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return call.child("arguments")?.namedChildren ?? [];
}

function declaredIn(body: SyntaxNode | undefined, outer: Position): Definition[] {
  const position = { ...outer };
  const found: Definition[] = [];
  let signature: SyntaxNode[] = [];
  for (const statement of body?.namedChildren ?? []) {
    const called = calledName(statement);
    const names = argumentsOf(statement);
    if (VISIBILITY.test(called) && names.length === 0) position.section = called;
    else if (VISIBILITY.test(called)) restrict(found, names, called, position.owner);
    const declared = declaredBy(statement, position);
    if (declared[0] && signature.length > 0) declared[0].leading = signature;
    // Sorbet's `sig { … }` gives the types of the method below it.
    signature = called === "sig" ? [statement] : [];
    found.push(...declared);
  }
  return found;
}

/** `private :a, :b`, after the methods that it names. */
function restrict(found: Definition[], symbols: SyntaxNode[], visibility: string, owner: string): void {
  const lists = symbols.flatMap((symbol) => (symbol.type === "splat_argument" ? symbol.namedChildren : [symbol]));
  const items = lists.flatMap((list) => (list.type.endsWith("array") ? list.namedChildren : [list]));
  const names = new Set(items.map((symbol) => symbol.text.replace(/^:|["']/g, "")));
  for (const definition of found) {
    if (definition.owner === owner && names.has(definition.name))
      definition.extra = `${definition.extra} ${visibility}`.trim();
  }
}

function declaredBy(node: SyntaxNode, position: Position): Definition[] {
  const within = (part: SyntaxNode | undefined, mark: string, ...context: (SyntaxNode | undefined)[]): Definition[] => {
    const known = context.filter((each) => each !== undefined);
    return part
      ? declaredBy(part, { ...position, context: [...position.context, ...known], marks: [...position.marks, mark] })
      : [];
  };
  switch (node.type) {
    case ERROR:
    case "body_statement":
    case "block_body":
    case "then":
    case "else":
    case "begin":
      return declaredIn(node, position);
    case "method":
    case "singleton_method":
      return method(node, node, position);
    case "class":
    case "module":
      return classOrModule(node, position);
    case "singleton_class": {
      const target = node.child("value");
      const owner = target?.type === "constant" && position.owner === "" ? target.text : position.owner;
      const context = target && target.type !== "self" ? [...position.context, target] : position.context;
      return declaredIn(node.child("body"), { owner, context, marks: [...position.marks, "singleton"] });
    }
    case "assignment":
    case "operator_assignment":
      return constants(node, position);
    case "if":
    case "elsif":
    case "unless":
    case "if_modifier":
    case "unless_modifier": {
      const condition = node.child("condition");
      const [whenTaken, otherwise] = node.type.startsWith("unless") ? ["unless", "if"] : ["if", "unless"];
      const taken = node.child("consequence") ?? node.child("body");
      return [...within(taken, whenTaken, condition), ...within(node.child("alternative"), otherwise, condition)];
    }
    case "case": {
      const tests = [node.child("value")];
      return node.allOfType("when", "else").flatMap((clause) => {
        tests.push(...clause.allOfType("pattern"));
        return within(clause.type === "else" ? clause : clause.child("body"), clause.type, ...tests);
      });
    }
    case "rescue":
      return within(node.child("body"), "rescue", node.child("exceptions"));
    case "call": {
      // `private def a`, and blocks such as `class_methods do`.
      let wrapped = argumentsOf(node)[0];
      while (wrapped?.type === "call") wrapped = argumentsOf(wrapped)[0];
      if (wrapped?.type.endsWith("method")) return method(node, wrapped, position);
      const body = position.owner === "" ? undefined : node.child("block")?.child("body");
      return within(body, "block", ...node.namedChildren.filter((child) => child.field !== "block"));
    }
    default:
      return [];
  }
}

function method(node: SyntaxNode, header: SyntaxNode, { owner, context, marks, section }: Position): Definition[] {
  const written = header.child("name");
  if (!written) return [];
  const object = header.child("object");
  // A `private` section does not reach `def self.a`.
  const visibility = object || section === undefined || section === "public" ? [] : [section];
  const typeName = object?.type === "constant" && owner === "" ? object.text : owner;
  return [
    {
      name: written.text,
      owner: typeName,
      kind: typeName ? "method" : "function",
      node,
      nameNode: written,
      context,
      extra: [...marks, ...visibility].join(" "),
      body: header.ofType(";") ?? header.child("body") ?? header.ofType("end"),
    },
  ];
}

/** The last name of `A::B`, and the owner that the names before it give. */
function placeOf(written: SyntaxNode, owner: string): { name: string; owner: string; nameNode: SyntaxNode } {
  const nameNode = written.child("name") ?? written;
  const scope = namePathOf(written.child("scope"), references) ?? [];
  return { name: nameNode.text, nameNode, owner: scope.reduce(qualify, written.text.startsWith("::") ? "" : owner) };
}

function classOrModule(node: SyntaxNode, position: Position): Definition[] {
  const written = node.child("name");
  if (!written) return [];
  const place = placeOf(written, position.owner);
  const body = node.child("body");
  const mixins =
    body?.namedChildren.filter((statement) => MIXIN.test(calledName(statement))).flatMap(argumentsOf) ?? [];
  const bases = [...(node.child("superclass")?.namedChildren ?? []), ...mixins]
    .map((base) => (base.type === "call" ? undefined : namePathOf(base, references)))
    .filter((base) => base !== undefined);
  const { context, marks } = position;
  const kind = node.type === "class" ? "class" : "module";
  return [
    {
      ...place,
      kind,
      node,
      body: body ?? node.ofType("end"),
      bases,
      fields: fieldsOf(body),
      context,
      extra: marks.join(" "),
    },
    ...declaredIn(body, { context, marks, owner: qualify(place.owner, place.name) }),
  ];
}

function constants(node: SyntaxNode, position: Position): Definition[] {
  const left = node.child("left");
  const right = node.child("right");
  const targets = left?.type === "left_assignment_list" ? left.namedChildren : left ? [left] : [];
  return targets.flatMap((target) => {
    if (target.type !== "constant" && target.type !== "scope_resolution") return [];
    const place = placeOf(target, position.owner);
    const valueType = constructedType(right);
    const isClass = /^(Struct\.new|Class\.new|Module\.new|Data\.define)\b/.test(right?.text ?? "");
    const body = isClass ? right?.child("block") : undefined;
    // A heredoc's lines are written where it begins. They are context so that the names in them are found.
    const context = [...position.context, ...heredocsIn(node)];
    return [
      {
        ...place,
        kind: isClass ? "class" : "constant",
        node,
        body,
        context,
        extra: position.marks.join(" "),
        valueType: isClass ? undefined : valueType,
      },
      ...declaredIn(body?.child("body"), { ...position, section: undefined, owner: qualify(place.owner, place.name) }),
    ];
  });
}

function heredocsIn(statement: SyntaxNode): SyntaxNode[] {
  const bodies: (SyntaxNode | undefined)[] = [];
  walk(statement, (node) => node.type !== "heredoc_beginning" || bodies.push(heredocBody(node)));
  return bodies.filter((body) => body !== undefined);
}

/** What `initialize` constructs into instance variables. */
function fieldsOf(body: SyntaxNode | undefined): [string, NamePath][] {
  const initializer = body?.allOfType("method").find((node) => node.child("name")?.text === "initialize");
  return (initializer?.child("body")?.allOfType("assignment") ?? []).flatMap((assignment): [string, NamePath][] => {
    const left = assignment.child("left");
    const type = constructedType(assignment.child("right"));
    return left?.type === "instance_variable" && type ? [[left.text, type]] : [];
  });
}
