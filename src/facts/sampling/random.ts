import { digest } from "../../model/digest.ts";

/** A small generator (a Weyl sequence, mixed), which gives the same numbers on every platform. */
export class Random {
  private state: number;

  constructor(seed: string) {
    this.state = Number.parseInt(digest(seed).slice(0, 8), 16);
  }

  /** From 0 to `count` - 1. */
  below(count: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return Math.floor((((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32) * count);
  }

  percent(chance: number): boolean {
    return this.below(100) < chance;
  }

  pick<Item>(items: ArrayLike<Item>): Item {
    return items[this.below(items.length)] as Item;
  }
}
