import type { Constructor, Literal, Package } from "../core.ts";
import type { Code } from "./steps.ts";

/** An Int is a `bigint`, a Float64 a `number`. Values never change and never form a cycle. */
export type Value = bigint | number | string | Char | Data | Closure;

export class Char {
  /** One code point. */
  constructor(readonly text: string) {}
}

export class Data {
  /** The last count of live memory that saw it. */
  mark = 0;

  constructor(
    readonly of: Constructor,
    readonly fields: readonly Value[],
  ) {}
}

export class Closure {
  mark = 0;

  constructor(
    readonly code: Code,
    readonly captured: readonly Value[],
  ) {}
}

export const NOTHING: readonly Value[] = [];

export function valueOfLiteral(literal: Literal): bigint | number | string | Char {
  return literal.type === "Char" ? new Char(literal.value) : literal.value;
}

export function typeNameOf(value: Value): string {
  if (value instanceof Data) return value.of.type.name;
  if (value instanceof Char) return "Char";
  if (value instanceof Closure) return "function";
  return typeof value === "bigint" ? "Int" : typeof value === "number" ? "Float64" : "String";
}

/** The Predef's constructors that the evaluator itself needs. */
export class Basics {
  readonly unit: Data;
  readonly true: Data;
  readonly false: Data;
  readonly none: Data;
  readonly empty: Data;
  readonly cons: Constructor;
  readonly some: Constructor;
  readonly pair: Constructor;
  private readonly comparisons: [Data, Data, Data];

  constructor(private readonly predef: Package) {
    const constant = (name: string) => new Data(this.named(name), NOTHING);
    this.unit = constant("Unit");
    this.true = constant("True");
    this.false = constant("False");
    this.none = constant("None");
    this.empty = constant("EmptyList");
    this.cons = this.named("NonEmptyList");
    this.some = this.named("Some");
    this.pair = this.named("Tuple2");
    this.comparisons = [constant("LT"), constant("EQ"), constant("GT")];
  }

  named(name: string): Constructor {
    return this.predef.exports.constructors.get(name) as Constructor;
  }

  bool(holds: boolean): Data {
    return holds ? this.true : this.false;
  }

  comparison(sign: number): Data {
    return this.comparisons[sign < 0 ? 0 : sign > 0 ? 2 : 1];
  }

  option(value: Value | undefined): Data {
    return value === undefined ? this.none : new Data(this.some, [value]);
  }

  list(items: readonly Value[], tail: Value = this.empty): Value {
    return items.reduceRight((rest, item) => new Data(this.cons, [item, rest]), tail);
  }

  isList(value: Value): value is Data {
    return value instanceof Data && value.of.type === this.cons.type;
  }

  /** Undefined if it is not a list. */
  itemsOf(list: Value): Value[] | undefined {
    const items: Value[] = [];
    let rest = list;
    for (; rest instanceof Data && rest.of === this.cons; rest = rest.fields[1] as Value) {
      items.push(rest.fields[0] as Value);
    }
    return this.isList(rest) ? items : undefined;
  }
}
