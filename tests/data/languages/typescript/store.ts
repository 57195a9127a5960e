/** How many lines a cart may hold. */
export const MAX_LINES = 50 as const;

export enum State {
  Open = "open",
  Paid = "paid",
}

export type Key<T> = T extends { sku: infer S extends string } ? `sku:${S}` : never;

export type Patch<T> = { readonly [K in keyof T]?: T[K] | null };

/** Anything that can keep a value. */
export interface Saver<in T> {
  readonly name: string;
  save(key: string, value: T): void;
}

export abstract class Store<T> implements Saver<T> {
  protected readonly values = new Map<string, T>();

  constructor(readonly name: string) {}

  abstract get size(): number;

  save(key: string, value: T): void {
    this.values.set(key, value);
  }
}

export namespace Money {
  /** Converts an amount to whole cents. */
  export function toCents(amount: number): number;
  export function toCents(amount: string): number;
  export function toCents(amount: number | string): number {
    return Math.round(Number(amount) * 1e2);
  }
}
