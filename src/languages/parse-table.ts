import type { WasmProgram } from "./wasm-program.ts";

/**
 * A grammar keeps most of its parse table as short lists, which tree-sitter searches at every token and every
 * reduction. This writes all of it out as the plain array that it keeps for the first few states. The entries, and so
 * the trees, stay the same. The offsets are those of the pinned web-tree-sitter, as in tree-reader.ts.
 */

/** Byte offsets in a grammar. */
const LANGUAGE = { symbolCount: 4, stateCount: 20, plainStateCount: 24, plainTable: 40, lists: 44, listOfState: 48 };
const MAX_TABLE_BYTES = 6 * 2 ** 20;

/** `grammar` is its address. Does nothing if the array would be too large. */
export function expandParseTable(heap: WasmProgram<never>, grammar: number): void {
  const field = (offset: number): number => new DataView(heap.memory.buffer).getUint32(grammar + offset, true);
  const rowBytes = 2 * field(LANGUAGE.symbolCount);
  const [states, plainStates] = [field(LANGUAGE.stateCount), field(LANGUAGE.plainStateCount)];
  const table = rowBytes * states <= MAX_TABLE_BYTES ? heap.allocate(rowBytes * states) : 0;
  if (table === 0) return;

  // Made after the allocation, which replaces the buffer if the memory grows.
  const view = new DataView(heap.memory.buffer);
  const [plain, lists, listOfState] = [field(LANGUAGE.plainTable), field(LANGUAGE.lists), field(LANGUAGE.listOfState)];
  new Uint8Array(view.buffer).copyWithin(table, plain, plain + rowBytes * plainStates);
  for (let state = plainStates; state < states; state++)
    writeRow(view, lists + 2 * view.getUint32(listOfState + 4 * (state - plainStates), true), table + state * rowBytes);
  view.setUint32(grammar + LANGUAGE.plainTable, table, true);
  view.setUint32(grammar + LANGUAGE.plainStateCount, states, true);
}

/** A list is a count of groups. A group is an entry, a count of symbols, and the symbols that have that entry. */
function writeRow(view: DataView, list: number, row: number): void {
  let at = list + 2;
  for (let groups = view.getUint16(list, true); groups > 0; groups--) {
    const entry = view.getUint16(at, true);
    const end = at + 4 + 2 * view.getUint16(at + 2, true);
    for (at += 4; at < end; at += 2) view.setUint16(row + 2 * view.getUint16(at, true), entry, true);
  }
}
