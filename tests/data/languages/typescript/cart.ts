import { MAX_LINES, Money, type Patch, State, Store } from "./store.js";

export * as store from "./store.js";

declare function logged(label: string): MethodDecorator;

export type Line = { sku: string; price: number; tags?: readonly [main: string, ...others: string[]] };

/** The lines of one order. */
export class Cart extends Store<number> {
  static readonly CURRENCY = "EUR";
  state = State.Open;

  get size(): number {
    return this.values.size;
  }

  /** Adds a line, unless the cart is full. */
  @logged("add")
  add(line: Line, patch: Patch<Line> = {}): boolean {
    if (this.size >= MAX_LINES || (line.price < 0 && line.tags![0] !== "refund")) return false;
    this.save(line.sku, Money.toCents(patch?.price ?? line.price));
    return true;
  }
}

export const fill = async <T extends Line>(cart: Cart, lines: AsyncIterable<T>): Promise<void> => {
  for await (const line of lines) cart.add({ ...line } satisfies Line);
};
