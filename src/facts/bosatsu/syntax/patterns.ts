import { Fault } from "../fault.ts";
import { isQuote, plainString, scalar, stringParts } from "./literals.ts";
import type { Scanner } from "./scanner.ts";
import type { Name, Pattern } from "./tree.ts";
import { annotation } from "./types.ts";

const WILDCARD = /_(?![A-Za-z0-9_])/y;

/** A pattern that may end in `: T`. */
export function typedPattern(scanner: Scanner): Pattern {
  const inner = pattern(scanner);
  const type = annotation(scanner);
  return type ? { kind: "typed", at: inner.at, inner, type } : inner;
}

export function pattern(scanner: Scanner): Pattern {
  const first = named(scanner);
  const options = [first];
  for (let next = alternative(scanner); next; next = alternative(scanner)) options.push(next);
  return options.length === 1 ? first : { kind: "union", at: first.at, options };
}

/** After `e matches P`, a bar can also start an operator. */
function alternative(scanner: Scanner): Pattern | undefined {
  return scanner.attempt(() => {
    scanner.blank();
    if (!scanner.eat("|")) return undefined;
    scanner.blank();
    return named(scanner);
  });
}

function named(scanner: Scanner): Pattern {
  const first = rememberedAtom(scanner);
  // The older `x @ p` is `p as x`.
  if (first.kind !== "bind" || !scanner.eatAhead("@")) return withNames(scanner, first);
  scanner.spaces();
  return { ...first, inner: rememberedAtom(scanner) };
}

function withNames(scanner: Scanner, inner: Pattern): Pattern {
  if (!scanner.keyword("as")) return inner;
  scanner.enter();
  const name = scanner.valueName() ?? scanner.expected("a name");
  return scanner.leave(withNames(scanner, { kind: "bind", at: inner.at, name, inner }));
}

function rememberedAtom(scanner: Scanner): Pattern {
  const at = scanner.offset;
  const simple = variable(scanner);
  if (simple) return simple;
  let known = scanner.patterns.get(at);
  if (!known) {
    try {
      scanner.enter();
      known = { pattern: scanner.leave(atom(scanner)), end: scanner.offset };
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      known = fault;
    }
    scanner.patterns.set(at, known);
  }
  if (known instanceof Fault) throw known;
  scanner.offset = known.end;
  return known.pattern;
}

function variable(scanner: Scanner): Pattern | undefined {
  const at = scanner.offset;
  if (scanner.take(WILDCARD)) return { kind: "wildcard", at };
  const name = scanner.valueName();
  return name && { kind: "bind", at, name };
}

function requiredVariable(scanner: Scanner): Pattern {
  return variable(scanner) ?? scanner.expected("a name or `_`");
}

function atom(scanner: Scanner): Pattern {
  const at = scanner.offset;
  if (scanner.eat("(")) return parenthesised(scanner, at);
  if (scanner.eat("[")) {
    const items = scanner.items("]", () =>
      scanner.eat("*")
        ? { value: requiredVariable(scanner), splice: true }
        : { value: typedPattern(scanner), splice: false },
    );
    return { kind: "list", at, items };
  }
  if (isQuote(scanner.peek())) {
    const parts = stringParts(scanner, () => requiredVariable(scanner));
    const literal = plainString(parts);
    return literal ? { kind: "literal", at, literal } : { kind: "string", at, parts };
  }
  const name = scanner.capitalised();
  if (name) return constructed(scanner, name);
  return { kind: "literal", at, literal: scalar(scanner) ?? scanner.expected("a pattern") };
}

function parenthesised(scanner: Scanner, at: number): Pattern {
  scanner.blank();
  if (scanner.eat(")")) return { kind: "tuple", at, items: [] };
  const inner = typedPattern(scanner);
  scanner.blank();
  if (scanner.eat(")")) return { kind: "group", at, inner };
  return { kind: "tuple", at, items: scanner.items(")", () => typedPattern(scanner), [inner]) };
}

function constructed(scanner: Scanner, name: Name): Pattern {
  const { at } = name;
  if (scanner.eat("(")) return { kind: "positional", at, name, ...upToDots(scanner, ")", () => typedPattern(scanner)) };
  if (!scanner.eatAhead("{")) return { kind: "positional", at, name, items: [], partial: false };
  const { items, partial } = upToDots(scanner, "}", (): { name: Name; value: Pattern } => {
    const field = scanner.valueName() ?? scanner.expected("a field's name");
    if (!scanner.eatAhead(":")) return { name: field, value: { kind: "bind", at: field.at, name: field } };
    scanner.blank();
    return { name: field, value: typedPattern(scanner) };
  });
  return { kind: "record", at, name, fields: items, partial };
}

function upToDots<Item>(scanner: Scanner, close: string, item: () => Item): { items: Item[]; partial: boolean } {
  let partial = false;
  const items = scanner.items(close, () => {
    if (partial) scanner.expected(`\`${close}\` after \`...\``);
    const found = scanner.text.startsWith("...", scanner.offset) ? undefined : item();
    // The comma before the dots is optional.
    scanner.blank();
    partial = scanner.eat("...");
    return found;
  });
  return { items: items.filter((each) => each !== undefined), partial };
}
