import type { AnyShape, Drawer } from "./draw.ts";
import type { Chosen, Value } from "./shape.ts";

const MOST_SLOTS = 96;
const DEEPEST = 5;

/** One place in a value, and the whole values that come of putting something else there. */
interface Slot {
  count: number;
  variant(index: number): Value;
}

interface Place {
  shape: AnyShape;
  value: Value;
  put(value: Value): Value;
  depth: number;
}

/** Every hint at every place in a value, one change at a time. It also looks inside absent options and empty lists. */
export function* sweep(shape: AnyShape, value: Value, drawer: Drawer): Generator<Value> {
  const places: Place[] = [{ shape, value, put: (whole) => whole, depth: 0 }];
  let slots: Slot[] = [];
  for (const place of places) {
    const slot = slotAt(place, drawer);
    if (slot && slots.push(slot) >= MOST_SLOTS) break;
    if (place.depth < DEEPEST) places.push(...placesIn(place, drawer));
  }
  for (let index = 0; slots.length > 0; index++) {
    slots = slots.filter(({ count }) => index < count);
    for (const slot of slots) yield slot.variant(index);
  }
}

function slotAt({ shape, value, put }: Place, drawer: Drawer): Slot | undefined {
  const over = <Item>(items: readonly Item[], make: (item: Item) => Value): Slot => ({
    count: items.length,
    variant: (index) => put(make(items[index] as Item)),
  });
  switch (shape.kind) {
    case "record":
      return undefined;
    case "choice":
      return over(drawer.optionsOf(shape), (option) => ({
        option,
        value: drawer.draw(shape.options[option] as AnyShape, "small"),
      }));
    case "list":
      if (!drawer.canDraw(shape.item)) return undefined;
      return over(drawer.hints.lengths, (length) =>
        Array.from({ length }, (_, index) => (value as Value[])[index] ?? drawer.draw(shape.item, "small")),
      );
    default:
      return over<Value>(drawer.hints[shape.kind], (hint) => hint);
  }
}

function placesIn({ shape, value, put, depth }: Place, drawer: Drawer): Place[] {
  const within = (items: Value[], part: AnyShape, index: number): Place => ({
    shape: part,
    value: items[index] as Value,
    put: (item) => put(items.with(index, item)),
    depth: depth + 1,
  });
  if (shape.kind === "record") return shape.parts.map((part, index) => within(value as Value[], part, index));
  if (shape.kind === "list" && drawer.canDraw(shape.item)) {
    const items = (value as Value[]).length > 0 ? (value as Value[]) : [drawer.draw(shape.item, "small")];
    return [...items.keys()].slice(0, 2).map((index) => within(items, shape.item, index));
  }
  if (shape.kind !== "choice") return [];
  const chosen = value as Chosen;
  return drawer.optionsOf(shape).map((option) => {
    const inner = shape.options[option] as AnyShape;
    return {
      shape: inner,
      value: option === chosen.option ? chosen.value : drawer.draw(inner, "small"),
      put: (item) => put({ option, value: item }),
      depth: depth + 0.5,
    };
  });
}
