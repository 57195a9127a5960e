import { remembered } from "./memo.ts";

/** By code point. Not `localeCompare`, whose order varies by machine, nor `<`, which sorts UTF-16 units. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  const length = Math.min(a.length, b.length);
  for (let index = 0; index < length; index++) {
    if (a.charCodeAt(index) !== b.charCodeAt(index)) return (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
  }
  return a.length - b.length;
}

export function sorted(texts: Iterable<string>): string[] {
  const list = [...texts];
  // The built-in order is far quicker, and differs only where there are surrogates.
  return list.some((text) => /[\ud800-\udfff]/.test(text)) ? list.sort(compareText) : list.sort();
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) remembered(groups, keyOf(item), () => []).push(item);
  return groups;
}
