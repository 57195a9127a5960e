import type { AnyShape, Drawer } from "./draw.ts";
import { type Chosen, keyOf, type Value } from "./shape.ts";

const MOST_TRIES = 600;

/** The simplest value near `start` that is still a witness. */
export function shrunk(shape: AnyShape, start: Value, drawer: Drawer, isWitness: (value: Value) => boolean): Value {
  const tried = new Set([keyOf(start)]);
  const better = (value: Value): Value | undefined => {
    for (const candidate of simpler(shape, value, drawer)) {
      if (tried.size > MOST_TRIES) return undefined;
      const key = keyOf(candidate);
      if (tried.has(key)) continue;
      tried.add(key);
      if (isWitness(candidate)) return candidate;
    }
    return undefined;
  };
  let best = start;
  for (let next = better(best); next !== undefined; next = better(best)) best = next;
  return best;
}

/** The boldest step first. */
function* simpler(shape: AnyShape, value: Value, drawer: Drawer): Generator<Value> {
  switch (shape.kind) {
    case "integer":
      return yield* smallerIntegers(value as bigint);
    case "number":
      if (Number.isSafeInteger(value)) for (const each of smallerIntegers(BigInt(value as number))) yield Number(each);
      else yield* [0, 1, Math.trunc(value as number) + 0, Math.ceil(value as number) + 0];
      return;
    case "character":
      return yield "a";
    case "text": {
      const letters = [...(value as string)];
      for (const fewer of shorter(letters)) yield fewer.join("");
      for (const [index, letter] of letters.entries()) if (letter !== "a") yield letters.with(index, "a").join("");
      return;
    }
    case "list":
      yield* shorter(value as Value[]);
      yield (value as Value[]).map(() => drawer.simplest(shape.item));
      return yield* simplerParts(value as Value[], () => shape.item, drawer);
    case "record":
      return yield* simplerParts(value as Value[], (index) => shape.parts[index] as AnyShape, drawer);
    case "choice": {
      const { option, value: inner } = value as Chosen;
      const options = drawer.optionsOf(shape);
      for (const earlier of options.slice(0, options.indexOf(option)))
        yield { option: earlier, value: drawer.simplest(shape.options[earlier] as AnyShape) };
      for (const each of simpler(shape.options[option] as AnyShape, inner, drawer)) yield { option, value: each };
    }
  }
}

function* simplerParts(parts: Value[], shapeAt: (index: number) => AnyShape, drawer: Drawer): Generator<Value> {
  for (const [index, part] of parts.entries())
    for (const each of simpler(shapeAt(index), part, drawer)) yield parts.with(index, each);
}

function* smallerIntegers(value: bigint): Generator<bigint> {
  if (value === 0n) return;
  yield* [0n, 1n];
  if (value < 0n) yield -value;
  for (let step = value / 2n; step !== 0n; step /= 2n) yield value - step;
}

/** Without a run of items, the longest runs first. Among many items, only runs at the ends are tried. */
function* shorter<Item>(items: Item[]): Generator<Item[]> {
  for (let size = items.length; size > 0; size = Math.floor(size / 2)) {
    const stride = items.length / size > 16 ? items.length - size : size;
    for (let start = 0; start < items.length; start += stride) yield items.toSpliced(start, size);
  }
}
