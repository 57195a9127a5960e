import { TrueupError } from "../../../model/errors.ts";
import { ifPresent } from "../../../system/files.ts";
import type { ReviewItem } from "../result.ts";

/** An item, before the reasons that are kept apart from it are looked up. */
export interface Draft extends ReviewItem {
  /** With `check.requireReason`, it fails without a reason. */
  needsReason?: boolean;
  /** Other subjects whose reason explains it too. */
  alsoKnownAs?: string[];
}

/** Those of `items` that `others` has nothing with the same key for. */
export function missingFrom<Item>(
  others: readonly Item[],
  items: readonly Item[],
  keyOf: (item: Item) => string,
): Item[] {
  const keys = new Set(others.map(keyOf));
  return items.filter((item) => !keys.has(keyOf(item)));
}

/** Undefined if the file is absent or malformed. */
export function ifReadable<Value>(read: () => Value): Value | undefined {
  try {
    return ifPresent(read);
  } catch (error) {
    if (error instanceof TrueupError) return undefined;
    throw error;
  }
}
