import { call, type Fn, type Struct } from "../code.ts";
import type { Plot } from "../plot.ts";
import type { Defect } from "./defect.ts";

function reader(p: Plot, struct: Struct, take: string[]): Fn {
  // One draw serves any list of fields, so both versions go on alike.
  const rate = p.number();
  const total = take.reduce((sum, field) => p.x.arithmetic("+", sum, field));
  return p.fn(p.stage.middle, { entry: struct.name }, [
    { take, of: struct, from: "entry" },
    { give: p.x.arithmetic("*", total, rate) },
  ]);
}

function maker(p: Plot, struct: Struct, params: string[], values: string[]): Fn {
  return p.fn(p.stage.low, params, p.x.make(struct, values), { result: struct.name });
}

export const FIELD_DEFECTS: Defect[] = [
  {
    id: "field-left-out-of-total",
    kinds: ["dead-field"],
    write(p) {
      const [a, b, c] = p.words;
      const struct = p.blame(p.struct(p.stage.low, [a, b, c]));
      const make = maker(p, struct, [a, b], [a, b, p.formula(a, b)]);
      p.serve([a, b], call(reader(p, struct, p.either([a, b, c], [a, b])), call(make, a, b)));
      return { field: c };
    },
  },
  {
    id: "sibling-field-read-instead",
    kinds: ["dead-field"],
    isSpread: true,
    write(p) {
      const [a, b, c, d] = p.words;
      const struct = p.blame(p.struct(p.stage.low, [a, b, c, d]));
      const make = maker(p, struct, [a, b, c], [a, b, c, p.number()]);
      const [first, second] = [reader(p, struct, [a, d]), reader(p, struct, [p.either(b, a), c])];
      p.serve(
        [a, b, c],
        [
          { bind: "entry", value: call(make, a, b, c) },
          { give: p.formula(call(first, "entry"), call(second, "entry")) },
        ],
      );
      return { field: b };
    },
  },
  {
    id: "only-a-namesake-is-read",
    kinds: ["dead-field"],
    isSpread: true,
    write(p) {
      const [a, b, c, d] = p.words;
      const line = p.blame(p.struct(p.stage.low, [a, b, c]));
      const header = p.struct(p.stage.low, [c, d]);
      const make = maker(p, line, [a, b], [a, b, p.formula(b)]);
      const each = reader(p, line, p.either([a, b, c], [a, b]));
      const total = p.fn(p.stage.middle, { rows: `List[${line.name}]` }, p.x.sum("rows", "row", call(each, "row")));
      const overhead = call(reader(p, header, [c, d]), p.x.make(header, [a, b]));
      p.serve([a, b], p.formula(call(total, `[${call(make, a, b)}, ${call(make, b, 1)}]`), overhead));
      return { field: c };
    },
  },
  {
    id: "sent-but-never-applied",
    kinds: ["boundary-field"],
    write(p) {
      const [a, b, c] = p.words;
      const struct = p.blame(p.struct(p.stage.low, [a, b, c]));
      const make = maker(p, struct, [a, b], [a, b, p.formula(a)]);
      const total = reader(p, struct, p.either([a, b, c], [a, b]));
      p.serve([a, b], call(total, call(make, a, b)));
      p.serve([a, b], call(make, a, b), { result: struct.name });
      return { field: c };
    },
  },
  {
    id: "sent-inside-a-reply",
    kinds: ["boundary-field"],
    isSpread: true,
    write(p) {
      const [a, b, c, d] = p.words;
      const inner = p.blame(p.struct(p.stage.low, [a, b, c]));
      const reply = p.struct(p.stage.middle, { detail: inner.name, [d]: "Int" });
      const make = maker(p, inner, [a, b], [p.formula(a, b), a, b]);
      const total = reader(p, inner, p.either([a, b, c], [b, c]));
      const steps = [
        { bind: "detail", value: call(make, a, b) },
        { give: p.x.make(reply, ["detail", call(total, "detail")]) },
      ];
      p.serve([a, b], steps, { result: reply.name });
      return { field: a };
    },
  },
];
