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

/** Equal for equal values of one shape. */
export function keyOf(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object") return String(value);
  return Array.isArray(value) ? `[${value.map(keyOf).join()}]` : `${value.option}:${keyOf(value.value)}`;
}

export function innerShapes(shape: Shape<unknown>): Shape<unknown>[] {
  if (shape.kind === "list") return [shape.item];
  return shape.kind === "record" ? shape.parts : shape.kind === "choice" ? shape.options : [];
}

/** How deep the shallowest value of each shape is. A shape that has no finite value is missing. */
export function heightsOf(roots: readonly Shape<unknown>[]): Map<Shape<unknown>, number> {
  const all = new Set(roots);
  for (const shape of all) for (const inner of innerShapes(shape)) all.add(inner);
  const heights = new Map<Shape<unknown>, number>();
  for (let height = 0, pending = [...all]; ; height++) {
    const ready = pending.filter((shape) => {
      if (shape.kind === "choice") return shape.options.some((option) => heights.has(option));
      return shape.kind !== "record" || shape.parts.every((part) => heights.has(part));
    });
    if (ready.length === 0) return heights;
    for (const shape of ready) heights.set(shape, height);
    pending = pending.filter((shape) => !heights.has(shape));
  }
}

/** Whether a value drawn for another shape is also one of this. */
export function fits(shape: Shape<unknown>, value: Value | undefined): boolean {
  switch (shape.kind) {
    case "integer":
      return typeof value === "bigint";
    case "number":
      return typeof value === "number";
    case "text":
      return typeof value === "string";
    case "character":
      return typeof value === "string" && [...value].length === 1;
    case "list":
      return Array.isArray(value) && value.every((item) => fits(shape.item, item));
    case "record":
      return (
        Array.isArray(value) &&
        value.length === shape.parts.length &&
        shape.parts.every((part, index) => fits(part, value[index]))
      );
    case "choice": {
      const option = typeof value === "object" && !Array.isArray(value) && shape.options[value.option];
      return !!option && fits(option, (value as Chosen).value);
    }
  }
}
