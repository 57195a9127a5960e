/**
 * The values of a type, whatever its language. `build` turns a drawn value into the language's own, a `Built`.
 * A recursive type is a cycle of shapes: make the shape, then push into its `parts` or `options`.
 */
export type Shape<Built> =
  | { kind: "integer"; build(value: bigint): Built }
  | { kind: "number"; build(value: number): Built }
  | { kind: "text"; build(value: string): Built }
  | { kind: "character"; build(value: string): Built }
  | { kind: "list"; item: Shape<Built>; build(items: Built[]): Built }
  /** A struct, a tuple or a constructor. With no parts, a literal. */
  | { kind: "record"; parts: Shape<Built>[]; build(parts: Built[]): Built }
  /** A union or an enum, simplest option first. With no options, a type whose values cannot be made. */
  | { kind: "choice"; options: Shape<Built>[] };

export type Atom = bigint | number | string;

/** A list or a record is an array. */
export type Value = Atom | Value[] | Chosen;

export interface Chosen {
  option: number;
  value: Value;
}

export function literal<Built>(value: Built): Shape<Built> {
  return { kind: "record", parts: [], build: () => value };
}

export function built<Built>(shape: Shape<Built>, value: Value): Built {
  switch (shape.kind) {
    case "integer":
      return shape.build(value as bigint);
    case "number":
      return shape.build(value as number);
    case "text":
    case "character":
      return shape.build(value as string);
    case "list":
      return shape.build((value as Value[]).map((item) => built(shape.item, item)));
    case "record":
      return shape.build(shape.parts.map((part, index) => built(part, (value as Value[])[index] as Value)));
    case "choice":
      return built(shape.options[(value as Chosen).option] as Shape<Built>, (value as Chosen).value);
  }
}
