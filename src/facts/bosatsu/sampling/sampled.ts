import { remembered } from "../../../model/memo.ts";
import type { Candidate, Finished, NotRunnable, Run, Runnable, Sampled } from "../../sampling/runnable.ts";
import type { Atom } from "../../sampling/shape.ts";
import { PREDEF, TRUEUP_IO } from "../builtin/names.ts";
import type { Branch, Expression, Global, Lambda, Package, Type, Workspace } from "../core.ts";
import { Evaluator } from "../evaluate/evaluator.ts";
import { attempt, Halt } from "../evaluate/halt.ts";
import { isIo, runIo } from "../evaluate/io.ts";
import type { Budget } from "../evaluate/meter.ts";
import { printAtom, printName, printValue } from "../evaluate/print.ts";
import type { Value } from "../evaluate/values.ts";
import { ParameterTypes } from "./parameter-types.ts";
import { type BranchProbe, probesIn } from "./probes.ts";
import { Reach } from "./reach.ts";
import { type Input, Shapes } from "./shapes.ts";
import { expressionsIn } from "./walk.ts";

/** For one run. */
const BUDGET: Budget = { fuel: 1_000_000, memoryMib: 64 };
/** In units of about a microsecond. */
const WORK = { fuel: 0.1, run: 5, preparation: 200 };
const MAX_CONSTANTS = 200;

export class SampledBosatsu implements Sampled {
  private readonly evaluator: Evaluator;
  private readonly types: ParameterTypes;
  private readonly reach = new Reach();
  private readonly reached = new Set<Branch>();
  private readonly marks = new Map<Branch, number>();
  private readonly packages: Map<string, Package>;
  private traces: [string, Value][] = [];
  private overhead = 0;

  constructor(workspace: Workspace) {
    const onTrace = (prefix: string, value: Value) => this.traces.push([prefix, value]);
    this.evaluator = new Evaluator(workspace, { reached: this.reached, onTrace });
    this.types = new ParameterTypes(workspace.predef);
    const own = workspace.packages.filter(({ origin }) => origin !== "builtin");
    this.packages = new Map(own.map((each) => [each.name, each]));
  }

  functionsOf(packageName: string): Candidate[] {
    const { globals = [], file = "" } = this.packages.get(packageName) ?? {};
    const latest = new Map(globals.map((global) => [global.name, global]));
    return globals.flatMap((global) => {
      const groups = groupsOf(global.value);
      if (groups.length === 0 || global.origin === "synthetic" || latest.get(global.name) !== global) return [];
      const hasInputs = groups.some(({ params }) =>
        params.some(({ type, pattern }) => type || pattern.kind !== "constructor" || pattern.of.name !== "Unit"),
      );
      const branches = expressionsIn(global.value as Expression).some(({ kind }) => kind === "match");
      const promise = !hasInputs || isVoid(groups.at(-1)?.result) ? 0 : branches ? 3 : 2;
      return [
        {
          binding: global.name,
          location: { file, line: global.at.line },
          promise,
          prepare: () => this.prepare(global, groups, file),
        },
      ];
    });
  }

  spent(): number {
    return this.evaluator.meter.spent * WORK.fuel + this.overhead;
  }

  close(): void {}

  private prepare(global: Global, groups: Lambda[], file: string): Runnable<Input> | NotRunnable {
    this.overhead += WORK.preparation;
    const shapes = new Shapes(this.evaluator);
    const declared = global.type?.kind === "function" ? global.type.params : [];
    const params = groups.flatMap(({ params, body }) => params.map((param) => ({ param, body })));
    const inputs = params.map(({ param, body }, index) => ({
      name: param.name,
      shape: shapes.of(declared[index] ?? this.types.of(param, body)),
    }));
    const unmade = inputs.find(({ shape }) => shape.kind === "choice" && shape.options.length === 0);
    if (unmade) return { reason: `no value can be made for \`${unmade.name}\`` };
    const probes = probesIn((groups.at(-1) as Lambda).body, file, (each) => this.packages.has(each.package));
    const grouped = <Item>(args: Item[]): Item[][] => {
      const left = [...args];
      return groups.map((group) => left.splice(0, group.params.length));
    };
    const runnable: Runnable<Input> = {
      inputs,
      constants: this.constantsOf(global),
      probes,
      isVoid: isVoid(groups.at(-1)?.result),
      isStateful: this.reach.readsCell(global),
      isLoose: shapes.isLoose,
      everyMark: () =>
        this.reach
          .from(global)
          .flatMap(({ value }) => (value ? expressionsIn(value) : []))
          .flatMap((each) => (each.kind === "match" ? each.branches : []))
          .map((branch) => this.markOf(branch)),
      run: (calls) => {
        const runs: Run[] = [];
        for (const args of calls) {
          runs.push(this.run(global, grouped(args), probes));
          if (runs.at(-1)?.ending === "stopped") break;
        }
        // Where the result's type is not declared, one run shows it.
        runnable.isVoid ||= runs.some((run) => run.ending === "returned" && run.result === "()");
        return runs;
      },
      print: (args) =>
        printName(global.name) +
        grouped(args)
          .map((group) => `(${group.map(({ text }) => text).join(", ")})`)
          .join(""),
    };
    return runnable;
  }

  private markOf(branch: Branch): number {
    return remembered(this.marks, branch, () => this.marks.size);
  }

  /** Top-level values are evaluated too, for a limit that is written as `mul(10, 100)`. */
  private constantsOf(start: Global): Atom[] {
    const atoms = this.reach.from(start).flatMap((global) => {
      this.evaluator.meter.refill(BUDGET);
      const value = global.value?.kind === "call" ? attempt(() => this.evaluator.valueOf(global)) : undefined;
      return [...(value === undefined || typeof value === "object" ? [] : [value]), ...this.reach.atomsIn(global)];
    });
    return [...new Set(atoms)].slice(0, MAX_CONSTANTS);
  }

  private run(global: Global, groups: Input[][], probes: readonly BranchProbe[]): Run {
    const once = () => attempt(() => this.observe(global, groups, probes));
    let run = once();
    // A top-level value traces only when it is first computed, which would pass for an effect of these inputs.
    if (this.traces.length > 0 && !(run instanceof Halt)) run = once();
    return run instanceof Halt ? { ending: "stopped", reason: run.message } : run;
  }

  private observe(global: Global, groups: Input[][], probes: readonly BranchProbe[]): Finished {
    const { evaluator } = this;
    this.overhead += WORK.run;
    this.traces = [];
    this.reached.clear();
    evaluator.meter.refill(BUDGET);
    const fuelBefore = evaluator.meter.spent;
    const call = (callee: Value, args: Input[]) =>
      evaluator.call(
        callee,
        args.map((arg) => arg.make()),
      );
    const given = groups.reduce(call, evaluator.valueOf(global));
    const { result, writes } = isIo(given)
      ? runIo(given, evaluator.basics.unit, (next, value) => evaluator.call(next, [value]))
      : { result: given, writes: [] };
    let isOpaque = false;
    const print = (value: Value): string => {
      const printed = printValue(value, evaluator);
      evaluator.meter.spend(printed.text.length);
      isOpaque ||= printed.isOpaque;
      return printed.text;
    };
    const effects = [
      ...writes.map(({ cell, value }) => `writes ${print(value)} to ${printAtom(cell)}`),
      ...this.traces.map(([prefix, value]) => `traces ${printAtom(prefix)}: ${print(value)}`),
    ];
    return {
      ending: "returned",
      result: print(result),
      reached: probes.flatMap(({ branches }, index) =>
        branches.some((each) => this.reached.has(each)) ? [index] : [],
      ),
      marks: [...this.reached].map((branch) => this.markOf(branch)),
      work: (evaluator.meter.spent - fuelBefore) * WORK.fuel,
      effects: effects.join("; "),
      isOpaque,
    };
  }
}

/** `def f(a)(b)` is sampled with both groups. */
function groupsOf(value: Expression | undefined): Lambda[] {
  return value?.kind === "lambda" ? [value, ...groupsOf(value.body)] : [];
}

function isVoid(type: Type | undefined): boolean {
  if (type?.kind !== "named") return false;
  const { package: from, name } = type.definition;
  return from === TRUEUP_IO && name === "IO" ? isVoid(type.args[0]) : from === PREDEF && name === "Unit";
}
