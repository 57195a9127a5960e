import { block, startsStatement } from "./blocks.ts";
import { expression, operation, type Place } from "./expressions.ts";
import { typedPattern } from "./patterns.ts";
import type { Scanner } from "./scanner.ts";
import type { Expression, Generator, Name, Spliced } from "./tree.ts";

export function argumentList(scanner: Scanner, { indent }: Place): Expression[] {
  scanner.expect("(");
  return scanner.items(")", () => expression(scanner, { indent }));
}

/** A tuple, a plain expression or a block. */
export function parenthesised(scanner: Scanner, place: Place): Expression {
  const at = scanner.offset++;
  const ownIndent = scanner.blank();
  if (scanner.eat(")")) return { kind: "tuple", at, items: [] };
  if (startsStatement(scanner)) {
    const inner = block(scanner, ownIndent ?? place.indent, ownIndent === undefined);
    scanner.blank();
    scanner.expect(")");
    return inner;
  }
  const inside = { indent: Math.min(place.indent, ownIndent ?? place.indent) };
  const first = expression(scanner, inside);
  scanner.blank();
  if (scanner.eat(")")) return first;
  return { kind: "tuple", at, items: scanner.items(")", () => expression(scanner, inside), [first], at) };
}

export function list(scanner: Scanner, { indent }: Place): Expression {
  const at = scanner.offset++;
  const item = (): Spliced<Expression> => {
    const splice = scanner.eat("*");
    scanner.spaces();
    return { value: expression(scanner, { indent }), splice };
  };
  scanner.blank();
  if (scanner.eat("]")) return { kind: "list", at, items: [] };
  const first = item();
  const from = generator(scanner, indent, "]");
  if (from) return { kind: "comprehension", at, item: first, ...from };
  return { kind: "list", at, items: scanner.items("]", item, [first], at) };
}

export function dict(scanner: Scanner, { indent }: Place): Expression {
  const at = scanner.offset++;
  const entry = (): Spliced<Expression> => {
    const key = expression(scanner, { indent, beforeColon: true });
    scanner.blank();
    scanner.expect(":");
    scanner.blank();
    return { value: { kind: "tuple", at: key.at, items: [key, expression(scanner, { indent })] }, splice: false };
  };
  scanner.blank();
  if (scanner.eat("}")) return { kind: "dict", at, entries: { kind: "list", at, items: [] } };
  const first = entry();
  const from = generator(scanner, indent, "}");
  if (from) return { kind: "dict-comprehension", at, entries: { kind: "comprehension", at, item: first, ...from } };
  return { kind: "dict", at, entries: { kind: "list", at, items: scanner.items("}", entry, [first], at) } };
}

const FOR = /for\s+/y;
const IN = /in\s+/y;

function generator(scanner: Scanner, indent: number, close: string): Generator | undefined {
  scanner.blank();
  if (!scanner.take(FOR)) return undefined;
  const pattern = typedPattern(scanner);
  scanner.blank();
  if (!scanner.take(IN)) scanner.expected("`in`");
  scanner.enter();
  const source = operation(scanner, { indent });
  scanner.blank();
  const filter = scanner.keyword("if") ? operation(scanner, { indent }) : undefined;
  scanner.blank();
  scanner.expect(close);
  return scanner.leave({ pattern, source, filter });
}

/** After `Name {`. */
export function record(scanner: Scanner, { indent }: Place, name: Name): Expression {
  let base: Expression | undefined;
  const fields = scanner.items("}", (): { name: Name; value: Expression }[] => {
    if (base) scanner.expected("`}` after `..base`");
    if (scanner.eat("..")) {
      if (scanner.peek() === ".") scanner.fail("`...` belongs in patterns.", "To copy fields, write `..base`.");
      scanner.blank();
      base = expression(scanner, { indent });
      return [];
    }
    const field = scanner.valueName() ?? scanner.expected("a field's name");
    if (!scanner.eatAhead(":")) return [{ name: field, value: { kind: "name", at: field.at, name: field } }];
    scanner.blank();
    return [{ name: field, value: expression(scanner, { indent }) }];
  });
  return { kind: "record", at: name.at, name, fields: fields.flat(), base };
}
