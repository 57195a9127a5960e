import { remembered } from "../../../model/memo.ts";
import type { Call, Expr, Fn, Package, Program, Variable } from "../../form.ts";
import { childrenOf, forEachUnder } from "../tree.ts";
import { type Place, Unit, type Value } from "./values.ts";

/** Code nested deeper than this is a blind spot, so that the passes that recurse cannot overflow the stack. */
export const DEEPEST_NESTING = 800;

export interface Usage {
  /** The unit whose graph holds its value. */
  home: Unit | undefined;
  /** Those of the parameter list and of declarations included. */
  assignments: number;
  reassigned: boolean;
  initial: Expr | undefined;
  /** Its reads that the graph does not have yet. */
  readsLeft: number;
  reads: number;
  readFirst: boolean;
  /** A unit other than its home uses it, or assigns it. */
  captured: boolean;
  assignedElsewhere: boolean;
  shared: Value | undefined;
}

/** What one pass over the program finds out about its functions and variables. */
export class Survey {
  readonly units: Unit[] = [];
  readonly unitOf = new Map<Fn, Unit>();
  readonly places: Place[] = [];
  readonly placeOf = new Map<Variable, Place>();
  readonly tooDeep = new Map<Expr, { package: Package; variables: Variable[] }>();
  /** Each use of a top-level binding. */
  readonly mentions: { variable: Variable; place: Place; line: number }[] = [];
  readonly accessorNames = new Set<string>();
  readonly usages = new Map<Variable, Usage>();
  /** The unit of every function, those analysed in place included. */
  private readonly homes = new Map<Fn, Unit>();

  constructor(program: Program) {
    const mains = program.packages.map((owner) => this.open(owner.main, undefined, owner));
    for (const main of mains) {
      const { line, endLine, body } = main.fn;
      main.place = { package: main.package, name: undefined, line, endLine, unit: undefined, code: body };
      for (const expr of [body, ...main.package.exposed]) this.visit(expr, main, main.place, 0);
    }
    for (const [variable, place] of this.placeOf) place.isReassigned = this.usage(variable).reassigned;
  }

  usage(variable: Variable): Usage {
    let usage = this.usages.get(variable);
    if (!usage) {
      usage = {
        home: this.homes.get(variable.owner),
        assignments: 0,
        reassigned: variable.volatile === true,
        initial: undefined,
        readsLeft: 0,
        reads: 0,
        readFirst: false,
        captured: false,
        assignedElsewhere: variable.volatile === true,
        shared: undefined,
      };
      this.usages.set(variable, usage);
    }
    return usage;
  }

  /** Whether it lives as long as the program, and so is loaded and stored instead of being captured. */
  isGlobal(variable: Variable): boolean {
    const { home, captured } = this.usage(variable);
    return !home || (home.fn === variable.owner && !home.parent && (captured || variable.binding !== undefined));
  }

  /** Whether it holds one value from its declaration on. */
  isFixed(variable: Variable): boolean {
    const usage = this.usage(variable);
    return usage.assignments === 1 && !usage.reassigned;
  }

  private open(fn: Fn, parent: Unit | undefined, owner: Package): Unit {
    const unit = new Unit(fn, parent, owner);
    this.units.push(unit);
    this.unitOf.set(fn, unit);
    this.declareInputs(fn, unit);
    return unit;
  }

  private declareInputs(fn: Fn, home: Unit): void {
    this.homes.set(fn, home);
    for (const variable of [...fn.params.map((param) => param.variable), fn.receiver, fn.allArguments]) {
      if (variable) this.usage(variable).assignments++;
    }
  }

  private enter(fn: Fn, parent: Unit, around: Place, depth: number): void {
    const unit = this.open(fn, parent, parent.package);
    unit.place = around;
    if (fn.name !== undefined && fn.name === around.name) around.unit ??= unit;
    else if (fn.name !== undefined) {
      const { name, line, endLine, body } = fn;
      unit.place = { package: parent.package, name, line, endLine, unit, code: body };
      this.places.push(unit.place);
    }
    this.visit(fn.body, unit, unit.place, depth + 1);
  }

  private visit(expr: Expr, unit: Unit, around: Place, depth: number): void {
    if (depth > DEEPEST_NESTING) {
      this.giveUp(expr, unit);
      return;
    }
    let place = around;
    if (expr.op === "variable" && expr.variable.binding)
      this.mentions.push({ variable: expr.variable, place, line: expr.line });
    if (expr.op === "variable") this.read(expr.variable, unit);
    else if (expr.op === "function") this.enter(expr.fn, unit, place, depth);
    else if (expr.op === "class") this.enter(expr.construct, unit, place, depth);
    else if (expr.op === "try" && expr.caught) this.assign(expr.caught, unit, true);
    else if (expr.op === "assign" && expr.declares) place = this.bind(expr.variable, expr.value, unit) ?? around;
    if (expr.op === "record" || expr.op === "class") {
      for (const entry of expr.op === "record" ? expr.entries : [...expr.members, ...expr.statics]) {
        if ("key" in entry && entry.accessor && typeof entry.key === "string") this.accessorNames.add(entry.key);
      }
    }
    const inlined = expr.op === "call" ? calledInPlace(expr) : undefined;
    for (const child of inlined ? (expr as Call).args : childrenOf(expr)) this.visit(child, unit, place, depth + 1);
    if (inlined) {
      this.declareInputs(inlined, unit);
      this.visit(inlined.body, unit, place, depth + 1);
    }
    if (expr.op === "assign") this.assign(expr.variable, unit, expr.declares === true).initial ??= expr.value;
  }

  private bind(variable: Variable, code: Expr, unit: Unit): Place | undefined {
    const { binding, line } = variable;
    if (!binding) return undefined;
    return remembered(this.placeOf, variable, () => {
      const place = { package: unit.package, ...binding, line, unit: undefined, code };
      this.places.push(place);
      return place;
    });
  }

  private read(variable: Variable, unit: Unit): void {
    const usage = this.mention(variable, unit);
    usage.readFirst ||= usage.assignments === 0;
    usage.reads++;
    usage.readsLeft++;
  }

  private assign(variable: Variable, unit: Unit, declares: boolean): Usage {
    const usage = this.mention(variable, unit);
    usage.assignments++;
    usage.reassigned ||= !declares;
    usage.assignedElsewhere ||= usage.home !== unit;
    return usage;
  }

  private mention(variable: Variable, unit: Unit): Usage {
    const usage = this.usage(variable);
    if (usage.home === unit) return usage;
    usage.captured = true;
    if (this.isGlobal(variable)) return usage;
    for (let user: Unit | undefined = unit; user && user !== usage.home; user = user.parent) user.free.add(variable);
    return usage;
  }

  private giveUp(root: Expr, unit: Unit): void {
    const variables = new Set<Variable>();
    forEachUnder(root, (expr) => {
      if ((expr.op !== "variable" && expr.op !== "assign") || !this.homes.has(expr.variable.owner)) return;
      variables.add(expr.variable);
      if (expr.op === "assign") this.assign(expr.variable, unit, false);
    });
    for (const variable of variables) this.read(variable, unit);
    this.tooDeep.set(root, { package: unit.package, variables: [...variables] });
  }
}

/** The anonymous function that this call runs at once, if its body can simply stand in the call's place. */
export function calledInPlace(call: Call): Fn | undefined {
  if (call.op !== "call" || call.callee.op !== "function" || call.spreadFrom !== undefined) return undefined;
  const { fn } = call.callee;
  const runsLater = fn.mode === "async" || fn.mode === "generator";
  if (fn.name !== undefined || runsLater || fn.receiver || fn.allArguments || call.receiver) return undefined;
  return fn.params.some((param) => param.rest) ? undefined : fn;
}
