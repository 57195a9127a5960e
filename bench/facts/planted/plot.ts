import type { Random } from "../../support/random.ts";
import { type Cell, call, type Dialect, type Fn, type Module, type Step, type Struct } from "./code.ts";
import { type Names, quantities } from "./names.ts";

/** What the scenarios of one codebase share. */
export interface World {
  dialect: Dialect;
  names: Names;
  /** Sound functions of two numbers, which any module can call. */
  helpers: Fn[];
  /** The entries of the FlowSpec. */
  flows: object[];
}

/** `high` may import `middle`, and both may import `low`. None but `high` has to differ from the others. */
export interface Stage {
  low: Module;
  middle: Module;
  high: Module;
  /** In a layer that `high` must not reach. Only a planted defect has one. */
  forbidden?: Module;
}

export type Scenario = (plot: Plot) => void;

type Body = string | Step[];

/** Writes one scenario's definitions into its modules. */
export class Plot {
  readonly x: Dialect;
  readonly words: ReturnType<typeof quantities>;

  constructor(
    readonly world: World,
    readonly stage: Stage,
    readonly random: Random,
    private readonly defect?: { id: string; isPresent: boolean },
  ) {
    this.x = world.dialect;
    this.words = quantities(random);
  }

  /** Both are always worked out, so that the sound and the faulty version draw the same names and numbers. */
  either<Item>(sound: Item, faulty: Item): Item {
    return this.defect?.isPresent ? faulty : sound;
  }

  number(least = 2, most = 19): string {
    return String(least + Math.floor(this.random.fraction() * (most - least + 1)));
  }

  /** An expression that grows with each of the values, so that none can cancel another by chance. */
  formula(...values: string[]): string {
    const { x, random, world } = this;
    const term = (value: string): string =>
      random.fraction() < 0.5 ? value : x.arithmetic(random.pick(["*", "*", "+", "-"] as const), value, this.number());
    if (values.length === 1) return x.arithmetic(random.pick(["*", "+"] as const), values[0] as string, this.number());
    return values
      .map(term)
      .reduce((left, right) =>
        world.helpers.length > 0 && random.fraction() < 0.2
          ? call(random.pick(world.helpers), left, right)
          : x.arithmetic("+", left, right),
      );
  }

  define(module: Module, name: string, text: string): void {
    module.definitions.push({ name, text });
  }

  /** A list of parameters means that all are numbers. */
  fn(module: Module, params: string[] | Fn["params"], body: Body, rest: Partial<Fn> = {}): Fn {
    const fn: Fn = {
      name: this.world.names.value(this.random),
      params: Array.isArray(params) ? Object.fromEntries(params.map((param) => [param, "Int"])) : params,
      result: "Int",
      steps: typeof body === "string" ? [{ give: body }] : body,
      ...rest,
    };
    this.define(module, fn.name, this.x.fn(fn, this.random.fraction()));
    return fn;
  }

  /** A function of numbers that clients call. */
  serve(params: string[], body: Body, rest: Partial<Fn> = {}): Fn {
    return this.served(this.fn(this.stage.high, params, body, rest));
  }

  served(fn: Fn): Fn {
    this.stage.high.served.push(fn);
    return fn;
  }

  /** Serves a function that adds to what another gives. */
  serveThrough(fn: Fn): void {
    const params = Object.keys(fn.params).filter((param) => !param.startsWith("_"));
    const result = call(fn, ...Object.keys(fn.params).map((param) => (params.includes(param) ? param : this.number())));
    this.serve(
      [...params, "extra"],
      [{ bind: "subtotal", value: result }, { give: this.formula("subtotal", "extra") }],
    );
  }

  struct(module: Module, fields: string[] | Struct["fields"]): Struct {
    const typed = Array.isArray(fields) ? Object.fromEntries(fields.map((field) => [field, "Int"])) : fields;
    const struct = { name: this.world.names.type(this.random), fields: typed };
    this.define(module, struct.name, this.x.struct(struct));
    return struct;
  }

  cell(module: Module): Cell {
    const cell = {
      name: this.named("current", "open", "pending", "running", "spare"),
      initial: Number(this.number(0, 500)),
      field: this.random.pick(["", "", "value", "total"]) || undefined,
    };
    this.define(module, cell.name, this.x.cell(cell));
    return cell;
  }

  named(...verbs: string[]): string {
    return this.world.names.value(this.random, verbs);
  }

  /** Puts a definition in the key: a finding there points to the defect. */
  blame<Item extends { name: string }>(item: Item): Item {
    const { low, middle, high } = this.stage;
    for (const definition of [low, middle, high].flatMap(({ definitions }) => definitions))
      if (definition.name === item.name) definition.defect = this.defect?.id;
    return item;
  }

  /** Puts the import of a function in the key. */
  blameImport({ name }: Fn): void {
    if (this.defect) this.stage.high.blamedImport = { name, defect: this.defect.id };
  }
}
