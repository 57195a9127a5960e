import { createHash } from "node:crypto";

/** The same seed gives the same choices on every platform. */
export class Random {
  private drawn = 0;

  constructor(private readonly seed: string | number) {}

  /** In [0, 1). */
  fraction(): number {
    return (
      createHash("sha256")
        .update(`${this.seed}/${this.drawn++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[Math.floor(this.fraction() * items.length)];
    if (item === undefined) throw new Error("There is nothing to pick from.");
    return item;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, rank: this.fraction() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  }
}
