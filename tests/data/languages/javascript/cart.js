import { MAX_LINES, Store, toCents } from "./store.cjs";

/** The lines of one order. */
export class Cart extends Store {
  static EMPTY = Object.freeze([]);
  #lines = [];

  get size() {
    return this.#lines.length;
  }

  /** Adds a line, unless the cart is full. */
  add({ sku, price = 0, ...rest }) {
    if (this.size >= MAX_LINES || (price < 0 && !rest?.refund)) return false;
    this.save(sku, toCents(price));
    return this.#lines.push({ sku, "unit-price": price }) > 0;
  }

  clear = () => {
    this.#lines = [];
  };

  async *[Symbol.asyncIterator]() {
    for (const line of this.#lines) yield await line;
  }
}

export const labels = {
  of(count) {
    switch (count) {
      case 0:
        return "It's empty";
      default:
        return `${count} lines`;
    }
  },
};

export default function createCart(name) {
  try {
    const [, second = name] = name.split("/");
    return new Cart(second);
  } catch {
    return null;
  }
}
