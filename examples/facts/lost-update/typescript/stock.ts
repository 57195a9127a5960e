/** A row of the stock table. Every write raises its version. */
export interface Row {
  count: number;
  version: number;
}

/** What a handler writes to reserve one item, from the row that it read. */
export function reserveOne(seen: Row): Row {
  return { count: seen.count - 1, version: seen.version + 1 };
}

/** Writes whatever happened since the row was read. */
export function save(_stored: Row, update: Row): Row {
  return update;
}

/** Writes only over the version that was read. Otherwise the handler must read again. */
export function saveIfUnchanged(stored: Row, update: Row): Row | undefined {
  return update.version === stored.version + 1 ? update : undefined;
}
