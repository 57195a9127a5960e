import { type Row, reserveOne } from "./stock.ts";

const STOCK = 5;

interface State {
  row: Row;
  web: Handler;
  phone: Handler;
}

type Handler = { at: "start" } | { at: "writing"; seen: Row } | { at: "done" };

/** Two handlers each reserve one item. Each reads and later writes, and the other can run in between. */
export function twoHandlers(write: (stored: Row, update: Row) => Row | undefined) {
  const actions: Record<string, (s: State) => State | undefined> = {};
  for (const name of ["web", "phone"] as const) {
    actions[`${name} reads`] = (s) =>
      s[name].at === "start" ? { ...s, [name]: { at: "writing", seen: s.row } } : undefined;
    actions[`${name} writes`] = (s) => {
      const handler = s[name];
      if (handler.at !== "writing") return undefined;
      const row = write(s.row, reserveOne(handler.seen));
      return row ? { ...s, row, [name]: { at: "done" } } : { ...s, [name]: { at: "start" } };
    };
  }
  return {
    init: [{ row: { count: STOCK, version: 0 }, web: { at: "start" }, phone: { at: "start" } }] satisfies State[],
    actions,
    invariants: {
      "no lost update": (s: State) => s.row.count === STOCK - [s.web, s.phone].filter(({ at }) => at === "done").length,
    },
  };
}
