import { call } from "../code.ts";
import type { Defect } from "./defect.ts";

export const PARAMETER_DEFECTS: Defect[] = [
  {
    id: "wrong-variable",
    kinds: ["unused-param"],
    write(p) {
      const [a, b, c, d] = p.words;
      const steps = [{ bind: d, value: p.formula(a, b) }, { give: p.formula(d, p.either(c, b)) }];
      p.serveThrough(p.blame(p.fn(p.stage.middle, [a, b, c], steps)));
      return { param: c };
    },
  },
  {
    id: "adjusted-value-dropped",
    kinds: ["unused-param"],
    write(p) {
      const [a, b, c, d] = p.words;
      const steps = [
        { bind: c, value: p.formula(a) },
        { bind: d, value: p.formula(c, b) },
        { when: p.x.above(a, p.number()), exit: [{ give: p.either(d, c) }] },
        { give: a },
      ];
      p.serveThrough(p.blame(p.fn(p.stage.middle, [a, b], steps)));
      return { param: b };
    },
  },
  {
    id: "handed-down-and-lost",
    kinds: ["discarded-argument", "unused-param"],
    isSpread: true,
    write(p) {
      const [a, b, c] = p.words;
      const last = p.blame(p.fn(p.stage.low, [a, b], p.formula(a, p.either(b, p.number()))));
      const next = p.blame(p.fn(p.stage.middle, [a, b], p.formula(call(last, a, b))));
      p.blame(p.serve([a, b, c], p.formula(call(next, a, b), c)));
      return { param: b };
    },
  },
  {
    id: "default-used-for-every-caller",
    kinds: ["discarded-argument", "unused-param"],
    isSpread: true,
    write(p) {
      const [a, b, c] = p.words;
      const fallback = p.named("default", "usual");
      p.define(p.stage.low, fallback, p.x.constant(fallback, p.number()));
      const steps = [
        { bind: "chosen", value: p.x.choose(p.x.above(b, "0"), b, fallback) },
        { give: p.formula(a, p.either("chosen", fallback)) },
      ];
      const shared = p.blame(p.fn(p.stage.low, [a, b], steps));
      for (let callers = Number(p.number(3, 7)); callers > 0; callers--)
        p.blame(p.serve([a, c], p.formula(call(shared, a, p.formula(c)), c)));
      return { param: b };
    },
  },
];
