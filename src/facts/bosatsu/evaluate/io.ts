import { TRUEUP_IO } from "../builtin/names.ts";
import type { Constructor, TypeDefinition } from "../core.ts";
import { wrongType } from "./halt.ts";
import { asText, type External } from "./predef.ts";
import { Data, type Value } from "./values.ts";

const at = { line: 1, column: 1 };

/** The package's types are opaque to programs. Here, each of its externals is a constructor. */
function opaque(name: string, variants: string[]): TypeDefinition {
  const type: TypeDefinition = { package: TRUEUP_IO, name, at, form: "external", params: [], constructors: [] };
  type.constructors = variants.map((variant, index) => ({ name: variant, at, type, index, fields: [] }));
  return type;
}

const IO = opaque("IO", ["pure", "flat_map", "named_cell", "read", "write"]);
const [PURE, FLAT_MAP, NAMED_CELL, READ, WRITE] = IO.constructors;
const [CELL] = opaque("Cell", ["cell"]).constructors;
const [SERVE] = opaque("Route", ["serve"]).constructors;

const make = (of: Constructor | undefined, ...fields: Value[]) => new Data(of as Constructor, fields);

export const pure = (value: Value): Value => make(PURE, value);

export const IO_EXTERNALS: Record<string, External> = {
  pure,
  flat_map: (io, next) => make(FLAT_MAP, io, next),
  named_cell: (name, initial) => make(NAMED_CELL, name, initial),
  read: (cell) => make(READ, cell),
  write: (cell, value) => make(WRITE, cell, value),
  serve: (path, handler) => make(SERVE, path, handler),
};

export function isIo(value: Value): boolean {
  return value instanceof Data && value.of.type === IO;
}

export interface IoRun {
  result: Value;
  writes: { cell: string; value: Value }[];
}

/** Runs it against an empty store. */
export function runIo(io: Value, unit: Value, call: (next: Value, argument: Value) => Value): IoRun {
  const store = new Map<string, Value>();
  const run: IoRun = { result: unit, writes: [] };
  const waiting: Value[] = [];
  for (let work = io; ; ) {
    if (!isIo(work)) throw wrongType("IO", work);
    const { of, fields } = work as Data;
    const [first, second] = fields as [Value, Value];
    if (of === FLAT_MAP) {
      waiting.push(second);
      work = first;
      continue;
    }
    if (of === PURE) run.result = first;
    else if (of === NAMED_CELL) {
      if (!store.has(asText(first))) store.set(asText(first), second);
      run.result = make(CELL, first);
    } else if (of === READ) {
      run.result = store.get(nameOf(first)) as Value;
    } else {
      store.set(nameOf(first), second);
      run.writes.push({ cell: nameOf(first), value: second });
      run.result = unit;
    }
    const next = waiting.pop();
    if (next === undefined) return run;
    work = call(next, run.result);
  }
}

function nameOf(cell: Value): string {
  if (!(cell instanceof Data) || cell.of !== CELL) throw wrongType("Cell", cell);
  return cell.fields[0] as string;
}
