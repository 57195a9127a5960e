import { stringify } from "yaml";
import { Random } from "../../support/random.ts";
import { addRoutes, assemble, type Codebase, emptyModule, lineCount, plant } from "./assemble.ts";
import { bosatsu } from "./bosatsu.ts";
import type { Language, Module } from "./code.ts";
import { DEFECTS } from "./defects/index.ts";
import { calculation, INNOCENTS } from "./innocents.ts";
import { Names } from "./names.ts";
import { Plot, type Scenario, type Stage, type World } from "./plot.ts";
import { typescript } from "./typescript.ts";

export interface Recipe {
  language: Language;
  lines: number;
  seed: number;
  /** Gives the same codebase with each defect mended. */
  isSound?: boolean;
}

export const FLOWS_FILE = "flows.yaml";
export const TSCONFIG = {
  compilerOptions: { strict: true, target: "es2022", module: "preserve", skipLibCheck: true, noEmit: true, types: [] },
  include: ["src"],
};

const LAYERS = ["shared", "core", "services", "web"];
const LINES_PER_MODULE = 260;
const FEWEST_MODULES = 12;
/** The share of scenarios, other than defects, whose parts lie in several files. */
const SPREAD = 0.25;
/** What routes, imports and exports add to the lines of the definitions. */
const OVERHEAD = 1.14;

/** A module imports only from earlier ones, since Bosatsu allows no cycle. The first is in the top layer. */
function layOut(names: Names, random: Random, count: number): Module[] {
  return Array.from({ length: count }, (_, index) => {
    const layer = index === 0 ? 3 : index < 4 ? 1 : random.pick([1, 2, 2, 3]);
    return emptyModule(`src/${LAYERS[layer]}/${names.module(random)}`, layer);
  });
}

function stageIn(modules: readonly Module[], random: Random, isSpread: boolean, topLayer = 3): Stage {
  const below = (module: Module): Module[] =>
    modules.slice(0, modules.indexOf(module)).filter(({ layer }) => layer <= module.layer);
  const high = random.pick(modules.slice(isSpread ? 3 : 0).filter(({ layer }) => layer <= topLayer));
  if (!isSpread) return { low: high, middle: high, high };
  // Code mostly uses its neighbours.
  const middle = random.pick(
    below(high)
      .filter((each) => below(each).length > 0)
      .slice(-6),
  );
  return { low: random.pick(below(middle).slice(-6)), middle, high, forbidden: modules[0] };
}

function addHelpers(world: World, random: Random, count: number): Module[] {
  const modules = Array.from({ length: count }, () => emptyModule(`src/shared/${world.names.module(random)}`));
  world.helpers = modules.flatMap((module) =>
    [0, 1, 2, 3].map(() => {
      const p = new Plot(world, { low: module, middle: module, high: module }, random);
      const [a, b] = p.words;
      return p.fn(module, [a, b], p.x.arithmetic("+", p.x.arithmetic("*", a, p.number()), b));
    }),
  );
  return modules;
}

export function generate({ language, lines, seed, isSound = false }: Recipe): Codebase {
  const dialect = language === "bosatsu" ? bosatsu : typescript;
  const random = new Random(`${language}/${seed}`);
  const world: World = { dialect, names: new Names(), helpers: [], flows: [] };
  const count = Math.max(FEWEST_MODULES, Math.round(lines / LINES_PER_MODULE));
  const shared = addHelpers(world, random, Math.ceil(count / 25));
  const modules = layOut(world.names, random, count);
  const write = (scenario: Scenario): void =>
    scenario(new Plot(world, stageIn(modules, random, random.fraction() < SPREAD), random));
  const fillTo = (share: number): void => {
    const written = (): number =>
      modules.reduce(
        (sum, { definitions }) => definitions.reduce((all, { text }) => all + lineCount(text) + 1, sum),
        0,
      );
    for (const { rate, only = language, write: scenario } of INNOCENTS)
      for (let left = (rate * lines) / 20_000; only === language && left > random.fraction(); left--) write(scenario);
    // Measuring is the slow part, so a large codebase grows by several scenarios at a time.
    while (written() * OVERHEAD < lines * share)
      for (let batch = 0; batch < lines / 4000; batch++)
        write(random.fraction() < 0.5 ? calculation : random.pick(DEFECTS).write);
  };

  // The defects go in half-way, so that they are neither first nor last in their files.
  fillTo(0.5);
  const key = DEFECTS.map((defect) => {
    const stage = stageIn(modules, random, defect.isSpread ?? false, defect.kinds.includes("package-reach") ? 2 : 3);
    return plant(world, stage, defect, seed, !isSound);
  });
  fillTo(1);

  const tables = addRoutes(dialect, modules);
  const main = emptyModule("src/main");
  const spread = language === "bosatsu" ? ["[", "*", "]"] : ["{", "...", "}"];
  const all = `${spread[0]}\n${tables.map((name) => `  ${spread[1]}${name},\n`).join("")}${spread[2]}`;
  main.definitions.push({ name: "allRoutes", text: dialect.constant("allRoutes", all) });
  const used = [...shared, ...modules, main].filter(({ definitions }) => definitions.length > 0);
  const files = assemble(dialect, used, { key, entries: ["allRoutes"] });

  const layers = LAYERS.map((name, index) => ({
    name,
    packages: dialect.packageOf(`src/${name}`).replace(/\.ts$/, ""),
    ...(index > 0 && { "may-reach": LAYERS.slice(0, index) }),
  }));
  files.set(FLOWS_FILE, dialect.spell(stringify({ version: 1, flows: world.flows, layers })));
  if (language === "typescript") {
    files.set("package.json", JSON.stringify({ name: "depot", private: true, type: "module", main: "src/main.ts" }));
    files.set("tsconfig.json", JSON.stringify(TSCONFIG));
  }
  return { files, key };
}
