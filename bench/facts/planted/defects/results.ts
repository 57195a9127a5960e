import { call, type Step } from "../code.ts";
import type { Defect } from "./defect.ts";

export const RESULT_DEFECTS: Defect[] = [
  {
    id: "placeholder-result",
    kinds: ["literal-result"],
    write(p) {
      const [a, b, c] = p.words;
      const steps = [{ bind: c, value: p.formula(a, b) }, { give: p.either(p.formula(c), p.number(20, 900)) }];
      p.serveThrough(p.blame(p.fn(p.stage.middle, [a, b], steps)));
    },
  },
  {
    id: "check-that-always-passes",
    kinds: ["literal-result"],
    write(p) {
      const [a, b] = p.words;
      const steps = [
        { when: p.x.equal(a, "0"), exit: [{ give: p.x.truth(true) }] },
        { when: p.x.above(p.formula(a), b), exit: [{ give: p.x.truth(p.either(false, true)) }] },
        { give: p.x.truth(true) },
      ];
      const check = p.blame(p.fn(p.stage.middle, [a, b], steps, { result: "Bool" }));
      p.serve([a, b], [{ when: call(check, a, b), exit: [{ give: p.formula(a, b) }] }, { give: "0" }]);
    },
  },
  {
    id: "two-constants-with-one-value",
    kinds: ["literal-result", "identical-branches"],
    isSpread: true,
    write(p) {
      const [a] = p.words;
      const [usual, raised] = [p.named("standard", "basic"), p.named("peak", "top")];
      const value = p.number(20, 90);
      p.define(p.stage.low, usual, p.x.constant(usual, value));
      p.define(p.stage.low, raised, p.x.constant(raised, p.either(p.number(100, 200), value)));
      p.serveThrough(p.blame(p.fn(p.stage.middle, [a], p.x.choose(p.x.above(a, p.number()), raised, usual))));
    },
  },
  {
    id: "pasted-branch",
    kinds: ["identical-branches"],
    write(p) {
      const [a, b, c] = p.words;
      const usual = p.formula(a, b);
      const special = p.either(p.x.arithmetic("+", usual, p.number()), usual);
      const steps = [{ when: p.x.above(c, p.number()), exit: [{ give: special }] }, { give: usual }];
      p.serveThrough(p.blame(p.fn(p.stage.middle, [a, b, c], steps)));
    },
  },
  {
    id: "branches-differ-in-names-only",
    kinds: ["identical-branches"],
    write(p) {
      const [a, b, c, d] = p.words;
      const [rate, other] = [p.number(2, 9), p.number(10, 19)];
      const arm = (local: string, factor: string): Step[] => [
        { bind: local, value: p.x.arithmetic("*", a, factor) },
        { give: p.x.arithmetic("+", local, b) },
      ];
      const steps = [
        { when: p.x.equal(a, "0"), exit: [{ give: b }] },
        { when: p.x.above(b, p.number()), exit: arm(c, p.either(other, rate)) },
        ...arm(d, rate),
      ];
      p.serveThrough(p.blame(p.fn(p.stage.middle, [a, b], steps)));
    },
  },
  {
    id: "same-callee-either-way",
    kinds: ["identical-branches"],
    isSpread: true,
    write(p) {
      const [a, b, c] = p.words;
      const [usual, special] = [
        p.fn(p.stage.low, [a, b], p.formula(a, b)),
        p.fn(p.stage.low, [a, b], p.formula(p.x.arithmetic("*", a, b), a)),
      ];
      const chosen = p.x.choose(p.x.equal(c, p.number()), call(p.either(special, usual), a, b), call(usual, a, b));
      p.serveThrough(
        p.blame(p.fn(p.stage.middle, [a, b, c], [{ bind: "chosen", value: chosen }, { give: p.formula("chosen", a) }])),
      );
      p.serveThrough(special);
    },
  },
  {
    id: "clamp-the-wrong-way-round",
    kinds: ["observed-constant"],
    write(p) {
      const [a, b, c] = p.words;
      const [least, most] = [p.number(2, 9), p.number(50, 400)];
      const [floor, cap] = p.either([least, most], [most, least]) as [string, string];
      const steps = [
        { bind: c, value: p.formula(a, b) },
        { bind: "raised", value: p.x.choose(p.x.above(c, floor), c, floor) },
        { give: p.x.choose(p.x.above("raised", cap), cap, "raised") },
      ];
      p.serveThrough(p.blame(p.fn(p.stage.middle, [a, b], steps)));
    },
  },
  {
    id: "percentage-rounded-to-nothing",
    kinds: ["observed-insensitive"],
    write(p) {
      const [a, b, c] = p.words;
      const { arithmetic } = p.x;
      const percent = p.number(20, 90);
      const share = p.either(
        arithmetic("/", arithmetic("*", b, percent), "100"),
        arithmetic("*", b, arithmetic("/", percent, "100")),
      );
      p.serveThrough(p.blame(p.fn(p.stage.middle, [a, b], [{ bind: c, value: share }, { give: p.formula(a, c) }])));
      return { param: b };
    },
  },
  {
    id: "tiers-in-the-wrong-order",
    kinds: ["observed-unreached"],
    isSpread: true,
    write(p) {
      const [a, b] = p.words;
      const bulk = p.fn(p.stage.low, [a, b], p.formula(a, b));
      const upper = { when: p.x.above(a, p.number(1000, 9000)), exit: [{ give: call(bulk, a, b) }] };
      const lower = { when: p.x.above(a, p.number(10, 99)), exit: [{ give: p.formula(a, b) }] };
      p.serveThrough(p.blame(p.fn(p.stage.middle, [a, b], [...p.either([upper, lower], [lower, upper]), { give: b }])));
    },
  },
];
