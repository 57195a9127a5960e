import { remembered } from "../../../model/memo.ts";
import { PREDEF, TRUEUP_IO } from "../builtin/names.ts";
import type { Branch, Global, Workspace } from "../core.ts";
import { Compiler, type Unit } from "./compile.ts";
import { Dicts } from "./dicts.ts";
import { constantGetter, externalGetter } from "./getters.ts";
import { Halt } from "./halt.ts";
import { IO_EXTERNALS } from "./io.ts";
import { Machine } from "./machine.ts";
import type { Meter } from "./meter.ts";
import { type External, type Host, predefExternals } from "./predef.ts";
import { Code, FORCE, nativeCode, RETURN, Step, slotGetter, TAIL_CALL } from "./steps.ts";
import { Basics, Closure, NOTHING, type Value } from "./values.ts";

type Link = ReturnType<Unit["link"]>;

export interface EvaluatorOptions {
  onTrace?: Host["onTrace"];
  /** Each branch that is taken is added to it. */
  reached?: Set<Branch>;
}

/** Evaluates a workspace's bindings. Give its meter a budget first; a run that cannot go on throws a `Halt`. */
export class Evaluator {
  readonly basics: Basics;
  readonly meter: Meter;
  readonly dicts: Dicts;
  private readonly machine = new Machine();
  private readonly links = new Map<Global, Link>();
  private readonly units = new Map<string, Unit>();
  private readonly externals: Map<string, Record<string, External>>;

  constructor(
    private readonly workspace: Workspace,
    { onTrace = () => {}, reached }: EvaluatorOptions = {},
  ) {
    this.basics = new Basics(workspace.predef);
    this.meter = this.machine.meter;
    this.dicts = new Dicts(workspace, this);
    const host = { basics: this.basics, meter: this.meter, onTrace };
    this.externals = new Map([
      [PREDEF, predefExternals(host)],
      [TRUEUP_IO, IO_EXTERNALS],
    ]);
    const link = (global: Global) => this.link(global);
    for (const { name, file, origin } of workspace.packages) {
      const isOwn = origin !== "builtin";
      this.units.set(name, { host, link, file: isOwn ? file : undefined, reached: isOwn ? reached : undefined });
    }
  }

  valueOf(global: Global): Value {
    const force = new Step(FORCE, undefined, { lazy: this.link(global) });
    force.next = new Step(RETURN, undefined, { get: slotGetter(0) });
    return this.machine.run(force);
  }

  predef(name: string): Value {
    return this.valueOf(this.workspace.predef.exports.values.get(name) as Global);
  }

  call(callee: Value, args: readonly Value[]): Value {
    const operands = { get: constantGetter(callee), args: args.map(constantGetter) };
    return this.machine.run(new Step(TAIL_CALL, undefined, operands));
  }

  private link(global: Global): Link {
    // `operator + = add` gets the link of `add`, so that its calls are as direct.
    let target = global;
    while (target.value?.kind === "global") target = target.value.global;
    return remembered(this.links, target, () => this.newLink(target));
  }

  private newLink(global: Global): Link {
    const { name, value } = global;
    const unit = this.units.get(global.package) as Unit;
    if (value?.kind === "lambda") {
      const source = { lambda: value, file: unit.file, captures: [] };
      return functionLink(new Code(name, value.params.length, () => new Compiler(unit).compileFunction(value), source));
    }
    if (value) return { value: undefined, code: new Code(name, 0, () => new Compiler(unit).compileValue(value)) };
    const external = this.externals.get(global.package)?.[name];
    if (external)
      return functionLink(
        nativeCode(name, external.length, (args) => externalGetter(external, args)),
        external,
      );
    const lacking = (): never => {
      throw new Halt("missing", needsClause(global));
    };
    // An external function can be passed around, and is missed only if it is called.
    const code = new Code(name, global.params?.length || 0, lacking);
    return code.arity > 0 ? functionLink(code) : { value: undefined, code };
  }
}

function functionLink(code: Code, external?: External): Link {
  return { value: new Closure(code, NOTHING), code, external };
}

function needsClause({ origin, name, package: from }: Global): string {
  return origin === "unseen"
    ? `it needs \`${name}\` from ${from}, which was not found`
    : `it needs the external \`${name}\` of ${from}, which trueup does not supply`;
}
