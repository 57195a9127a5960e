// Code with nothing wrong in it. The look-alikes get true cards, which compete with the defects for the first page.
import { call, type Language, type Step } from "./code.ts";
import { counter, getter, setter } from "./defects/state.ts";
import type { Plot, Scenario } from "./plot.ts";

export interface Innocent {
  /** How many there are in 10,000 lines. */
  rate: number;
  only?: Language;
  write: Scenario;
}

/** A function of random length and shape, in which every value is used. */
export function calculation(p: Plot): void {
  const params = p.words.slice(0, Number(p.number(1, 3)));
  const steps: Step[] = [];
  let latest = params;
  for (const local of ["first", "second", "third", "fourth"].slice(0, Number(p.number(1, 4)))) {
    const value = p.formula(...latest);
    const test = p.x.above(p.random.pick(params), p.number());
    steps.push({ bind: local, value: p.random.fraction() < 0.3 ? p.x.choose(test, value, p.number()) : value });
    latest = [local, p.random.pick(params)];
  }
  const special = { when: p.x.equal(p.random.pick(params), p.number(20, 5000)), exit: [{ give: p.number() }] };
  const opening = p.random.fraction() < 0.4 ? [special] : [];
  p.serveThrough(p.fn(p.stage.middle, params, [...opening, ...steps, { give: p.formula(latest[0] as string) }]));
}

function labelTable(p: Plot): void {
  const [a] = p.words;
  const struct = p.struct(p.stage.high, { code: "Int", label: "String" });
  const table = p.named("known", "listed");
  const rows = p.words.map((word, index) => p.x.make(struct, [String(index + 1), `"${word}"`]));
  const declared = p.x.language === "typescript" ? `${table}: ${struct.name}[]` : table;
  p.define(p.stage.high, table, p.x.constant(declared, `[\n${rows.map((row) => `  ${row},\n`).join("")}]`));
  const code = p.fn(p.stage.high, { row: struct.name }, [
    { take: ["code"], of: struct, from: "row" },
    { give: "code" },
  ]);
  p.serve([a], p.formula(p.x.sum(table, "row", call(code, "row")), a));
}

/** Functions with one signature, of which some need less than they are given. */
function strategies(p: Plot): void {
  const [a, b] = p.words;
  const rules = [p.formula(a, b), p.formula(a), "0"].map((body) => p.fn(p.stage.middle, [a, b], body));
  p.serve([a, b], p.x.sum(`[${rules.map(({ name }) => name).join(", ")}]`, "rule", `rule(${a}, ${b})`));
}

function classes(p: Plot): void {
  const [a, b, c] = p.words;
  const [shape, scaled, flat] = [0, 1, 2].map(() => p.world.names.type(p.random)) as [string, string, string];
  const method = `quote(${a}: number, ${b}: number): number`;
  p.define(p.stage.low, shape, `interface ${shape} {\n  ${method};\n}`);
  const members = [
    `  private calls = 0;\n  private isOpen = true;\n\n  constructor(private readonly ${c}: number) {}`,
    `  close(): void {\n    this.isOpen = false;\n  }`,
    `  ${method} {\n    this.calls += 1;\n    return this.isOpen ? ${p.formula(a, b, `this.${c}`)} : this.calls;\n  }`,
  ];
  p.define(p.stage.middle, scaled, `class ${scaled} implements ${shape} {\n${members.join("\n\n")}\n}`);
  p.define(
    p.stage.middle,
    flat,
    `class ${flat} implements ${shape} {\n  ${method} {\n    return ${p.formula(a)};\n  }\n}`,
  );
  p.serve(
    [a, b],
    [
      { bind: "metered", value: `new ${scaled}(${p.number()})` },
      { bind: `plans: ${shape}[]`, value: `[metered, new ${flat}()]` },
      { bind: "total", value: p.x.sum("plans", "plan", `plan.quote(${a}, ${b})`) },
      { run: "metered.close()" },
      { give: "total" },
    ],
  );
}

function collections(p: Plot): void {
  const [a, b] = p.words;
  const name = p.named("group", "bucket", "index");
  const lines = [
    `function ${name}(${a}: number, ${b}: number): number {`,
    "  const groups = new Map<number, number[]>();",
    `  for (let step = 0; step < ${p.number(4, 9)}; step++) {`,
    `    const key = Math.abs(${a} + step) % ${p.number(2, 5)};`,
    `    groups.set(key, [...(groups.get(key) ?? []), ${p.formula(a, b, "step")}]);`,
    "  }",
    "  return Math.max(...[...groups.values()].map((values) => values.reduce((sum, value) => sum + value, 0)));",
    "}",
  ];
  p.define(p.stage.middle, name, lines.join("\n"));
  p.serve([a, b], p.formula(call({ name }, a, b)));
}

function variants(p: Plot): void {
  const [a, b] = p.words;
  const [type, scaled, fixed] = [0, 1, 2].map(() => p.world.names.type(p.random)) as [string, string, string];
  const name = p.named("price", "value");
  p.define(p.stage.high, type, `enum ${type}:\n  ${scaled}(${a}: Int, ${b}: Int)\n  ${fixed}(${a}: Int)`);
  const lines = [
    `def ${name}(rest: List[${type}], total: Int) -> Int:`,
    "  recur rest:",
    "    case []: total",
    `    case [${scaled}(${a}, ${b}), *tail]: ${name}(tail, ${p.formula("total", a, b)})`,
    `    case [${fixed}(${a}), *tail]: ${name}(tail, total.add(${a}))`,
  ];
  p.define(p.stage.high, name, lines.join("\n"));
  p.serve([a, b], `${name}([${scaled}(${a}, ${b}), ${fixed}(${p.number()})], 0)`);
}

export const INNOCENTS: readonly Innocent[] = [
  { rate: 5, write: labelTable },
  { rate: 5, write: strategies },
  { rate: 8, only: "typescript", write: classes },
  { rate: 10, only: "typescript", write: collections },
  { rate: 12, only: "bosatsu", write: variants },
  // A parameter that is marked as unused.
  {
    rate: 10,
    write: (p) => p.serveThrough(p.fn(p.stage.middle, [p.words[0], `_${p.words[1]}`], p.formula(p.words[0]))),
  },
  // A constant behind a function.
  { rate: 10, write: (p) => p.serveThrough(p.fn(p.stage.low, [], p.number(20, 900))) },
  {
    // A reply that only the client reads.
    rate: 8,
    write(p) {
      const [a, b] = p.words;
      const fields = p.words.slice(0, Number(p.number(2, 5)));
      const reply = p.struct(p.stage.middle, fields);
      p.serve(
        [a, b],
        p.x.make(
          reply,
          fields.map(() => p.formula(a, b)),
        ),
        { result: reply.name },
      );
    },
  },
  {
    // A setting, which is meant to be overwritten.
    rate: 6,
    write(p) {
      const cell = p.cell(p.stage.low);
      p.serve(["next"], [{ run: call(setter(p, p.stage.low, cell), "next") }, { give: "next" }]);
      p.served(getter(p, p.stage.low, cell));
    },
  },
  {
    // A counter that can be started again.
    rate: 4,
    write(p) {
      const cell = counter(p, p.stage.high);
      p.serve([], [{ write: cell, value: "0" }], { name: p.named("reset", "clear", "restart"), result: "Unit" });
    },
  },
  {
    // A branch that only a rare input takes.
    rate: 8,
    write(p) {
      const [a, b] = p.words;
      const isRare = p.x.both(p.x.above(a, p.number(1000, 90_000)), p.x.equal(b, p.number(100, 999)));
      p.serveThrough(
        p.fn(p.stage.middle, [a, b], [{ when: isRare, exit: [{ give: p.formula(a) }] }, { give: p.number() }]),
      );
    },
  },
  // Only the comment or the intent tells the last three from a defect.
  {
    rate: 1,
    write(p) {
      const [a, b] = p.words;
      p.serveThrough(p.fn(p.stage.middle, [a, b], p.formula(a), { note: `Older clients still send ${b}.` }));
    },
  },
  {
    rate: 1,
    write: (p) => p.serveThrough(p.fn(p.stage.middle, [p.words[0]], "0", { note: "Free of charge this year." })),
  },
  {
    rate: 1,
    write(p) {
      const [a, b] = p.words;
      const size = p.x.choose(p.x.above("0", a), p.x.arithmetic("-", "0", a), a);
      const steps = [
        { bind: b, value: size },
        { when: p.x.above("0", b), exit: [{ give: "0" }] },
        { give: p.formula(b) },
      ];
      p.serveThrough(p.fn(p.stage.middle, [a], steps, { note: "Never negative, whatever it is given." }));
    },
  },
];
