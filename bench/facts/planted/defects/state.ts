import { type Cell, call, type Fn, type Module, type Step } from "../code.ts";
import type { Plot } from "../plot.ts";
import type { Defect } from "./defect.ts";

export function getter(p: Plot, module: Module, cell: Cell): Fn {
  return p.fn(module, [], [{ read: cell, as: "held" }, { give: "held" }], { name: p.named("get", "fetch", "peek") });
}

export function setter(p: Plot, module: Module, cell: Cell): Fn {
  return p.fn(module, ["next"], [{ write: cell, value: "next" }], {
    name: p.named("set", "store", "save"),
    result: "Unit",
  });
}

/** A cell, with a function that adds to it. */
export function counter(p: Plot, module: Module): Cell {
  const cell = p.cell(module);
  const [, , , , step] = p.words;
  const steps = [
    { read: cell, as: "held" },
    { write: cell, value: p.x.arithmetic("+", "held", step) },
    { give: "held" },
  ];
  p.served(p.fn(module, [step], steps));
  return cell;
}

/** Two mutations under one declared flow: a sound one, and one whose steps `vary` gives. */
function guarded(p: Plot, vary: (parts: { read: Step; test: string; take: Step; refuse: Step[] }) => Step[]): Fn[] {
  const [a, b] = p.words;
  const { low, high } = p.stage;
  const cell = p.cell(low);
  const current = getter(p, low, cell);
  const guard = p.fn(low, ["held", a], p.x.above("held", a), { name: p.named("covers", "allows"), result: "Bool" });
  const debit = p.fn(low, ["held", a], [{ write: cell, value: p.x.arithmetic("-", "held", a) }], { result: "Unit" });
  const parts = {
    read: { run: call(current), as: "held" },
    test: call(guard, "held", a),
    take: { run: call(debit, "held", a) },
    refuse: [{ give: "0" }],
  };
  const plain = p.serve([a], [parts.read, { when: p.x.not(parts.test), exit: parts.refuse }, parts.take, { give: a }]);
  const varied = p.serve([a, b], vary(parts));
  const state = p.x.stateOf(cell);
  p.world.flows.push({
    name: cell.name,
    package: p.x.packageOf(high.path),
    mutations: [plain.name, varied.name],
    read: state,
    guard: { call: guard.name, on: [state, a] },
    write: [{ state, from: [state, a] }],
  });
  return [varied, debit];
}

export const STATE_DEFECTS: Defect[] = [
  {
    id: "state-read-and-ignored",
    kinds: ["detached-read"],
    write(p) {
      const [a, b] = p.words;
      const cell = counter(p, p.stage.high);
      p.blame(p.serve([a, b], [{ read: cell, as: "held" }, { give: p.formula(a, b, p.either("held", p.number())) }]));
    },
  },
  {
    id: "fetched-for-a-dropped-total",
    kinds: ["detached-read"],
    isSpread: true,
    write(p) {
      const [a, b, c] = p.words;
      const current = getter(p, p.stage.low, counter(p, p.stage.low));
      p.blame(
        p.serve(
          [a],
          [
            { run: call(current), as: "held" },
            { bind: b, value: p.formula(a) },
            { bind: c, value: p.formula(b, "held") },
            { give: p.either(c, b) },
          ],
        ),
      );
    },
  },
  {
    id: "assigned-instead-of-added",
    kinds: ["blind-write"],
    write(p) {
      const [a] = p.words;
      const cell = counter(p, p.stage.high);
      const sound = [
        { read: cell, as: "held" },
        { write: cell, value: p.x.arithmetic("+", "held", a) },
      ];
      p.blame(p.serve([a], [...p.either<Step[]>(sound, [{ write: cell, value: a }]), { give: p.formula(a) }]));
    },
  },
  {
    id: "running-total-overwritten",
    kinds: ["blind-write"],
    write(p) {
      const [a, b, c] = p.words;
      const cell = counter(p, p.stage.high);
      p.blame(
        p.serve(
          [a, b],
          [
            { read: cell, as: "held" },
            { bind: c, value: p.formula(a, b) },
            { write: cell, value: p.either(p.x.arithmetic("+", "held", c), c) },
            { give: p.x.arithmetic("+", "held", c) },
          ],
        ),
      );
    },
  },
  {
    id: "lost-update-through-a-setter",
    kinds: ["blind-write"],
    isSpread: true,
    write(p) {
      const [a, b] = p.words;
      const cell = counter(p, p.stage.low);
      const [current, store] = [getter(p, p.stage.low, cell), setter(p, p.stage.low, cell)];
      const change = p.formula(a, b);
      const update = (by: string): Step[] => [
        { run: call(current), as: "held" },
        { run: call(store, p.x.arithmetic("+", "held", by)) },
      ];
      p.serve([a], [...update(a), { give: a }]);
      p.blame(p.serve([a, b], [...p.either(update(change), [{ run: call(store, change) }]), { give: b }]));
    },
  },
  {
    id: "guard-skipped-on-one-path",
    kinds: ["flow-divergence"],
    isSpread: true,
    write(p) {
      const [a, b] = p.words;
      const isFavoured = p.x.above(b, p.number());
      const blamed = guarded(p, ({ read, test, take, refuse }) => {
        const shortcut = { when: isFavoured, exit: [take, { give: b }] };
        const check = { when: p.x.not(test), exit: refuse };
        return [read, ...p.either([check, shortcut], [shortcut, check]), take, { give: a }];
      });
      for (const fn of blamed) p.blame(fn);
    },
  },
  {
    id: "written-before-the-guard",
    kinds: ["flow-divergence"],
    write(p) {
      const [a, b] = p.words;
      const blamed = guarded(p, ({ read, test, take, refuse }) => {
        const check = { when: p.x.not(test), exit: refuse };
        return [read, ...p.either<Step[]>([check, take], [take, check]), { give: p.formula(a, b) }];
      });
      for (const fn of blamed) p.blame(fn);
    },
  },
];
