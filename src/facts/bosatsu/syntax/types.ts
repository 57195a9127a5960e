import type { Scanner } from "./scanner.ts";
import type { Type } from "./tree.ts";

const VARIANCE = /[+-]|👻/uy;

export function type(scanner: Scanner): Type {
  scanner.enter();
  scanner.spaces();
  if (scanner.keyword("forall") || scanner.keyword("exists")) return scanner.leave(quantified(scanner));
  const at = scanner.offset;
  if (!scanner.eat("(")) {
    const single = applied(scanner, atom(scanner));
    return scanner.leave(arrowFrom(scanner, [single]) ?? single);
  }
  let isGroup = false;
  const items = scanner.items(")", () => {
    const item = type(scanner);
    scanner.blank();
    isGroup = scanner.peek() === ")";
    return item;
  });
  const single = applied(scanner, isGroup && items.length === 1 ? (items[0] as Type) : { kind: "tuple", at, items });
  return scanner.leave(arrowFrom(scanner, items.length > 1 ? items : [single]) ?? single);
}

/** `: T`, if that comes next. */
export function annotation(scanner: Scanner): Type | undefined {
  if (!scanner.eatAhead(":")) return undefined;
  scanner.blank();
  return type(scanner);
}

/** `[a, f: * -> *]`, if that comes next. */
export function typeParameters(scanner: Scanner): string[] | undefined {
  return scanner.eat("[") ? scanner.items("]", () => typeParameter(scanner)) : undefined;
}

function typeParameter(scanner: Scanner): string {
  const name = scanner.typeVariable() ?? scanner.expected("a type variable");
  if (scanner.eatAhead(":")) kind(scanner);
  return name.text;
}

function kind(scanner: Scanner): void {
  scanner.enter();
  do {
    scanner.blank();
    scanner.take(VARIANCE);
    if (scanner.eat("(")) {
      kind(scanner);
      scanner.blank();
      scanner.expect(")");
    } else if (!scanner.eat("*")) scanner.expected("a kind, such as `*`");
  } while (scanner.eatAhead("->"));
  scanner.leave(undefined);
}

function quantified(scanner: Scanner): Type {
  const variables: string[] = [];
  do {
    scanner.blank();
    variables.push(typeParameter(scanner));
  } while (scanner.eatAhead(","));
  scanner.blank();
  scanner.expect(".");
  scanner.blank();
  return { kind: "quantified", variables, body: type(scanner) };
}

function atom(scanner: Scanner): Type {
  const name = scanner.capitalised();
  if (name) return { kind: "named", name, args: [] };
  return { kind: "variable", name: scanner.typeVariable() ?? scanner.expected("a type"), args: [] };
}

function applied(scanner: Scanner, head: Type): Type {
  while (scanner.eat("[")) {
    const args = scanner.items("]", () => type(scanner));
    // A quantified type can be applied too. Its arguments say nothing of a value's shape.
    if ("args" in head) head.args = head.args.concat(args);
  }
  return head;
}

function arrowFrom(scanner: Scanner, params: Type[]): Type | undefined {
  if (!scanner.arrow("->")) return undefined;
  scanner.blank();
  return { kind: "function", params, result: type(scanner) };
}
