import type { Expr, Variable } from "../../form.ts";
import { type Folded, fold, VARIES } from "../operators.ts";
import type { Cursor } from "./cursor.ts";
import type { Survey } from "./survey.ts";
import { PERHAPS, type Unit, type Value } from "./values.ts";

const DEEPEST_CONSTANT = 12;

/** Builds the graph of reading, assigning and capturing variables. */
export class Variables {
  /** Closures over variables that change, with the value that each variable held when the closure was made. */
  private readonly snapshots: { closure: Value; index: number; variable: Variable; held: Value }[] = [];
  private readonly lastAssigned = new Map<Variable, number>();
  private readonly survey: Survey;

  constructor(private readonly at: Cursor) {
    this.survey = at.survey;
  }

  read(variable: Variable, line: number): Value {
    const { at, survey } = this;
    const usage = survey.usage(variable);
    if (usage.home === at.unit) usage.readsLeft--;
    const isOwn = usage.home === at.unit && !survey.isGlobal(variable);
    if (!isOwn) {
      const constant = this.constantOf(variable, 0);
      if (constant !== VARIES) return at.literal(constant, line);
    }
    if (survey.isGlobal(variable)) {
      const load = at.add("load", line, []);
      load.variable = variable;
      return load;
    }
    const held = at.current(variable);
    if (isOwn && !usage.assignedElsewhere) return held ?? usage.shared ?? at.undefined;
    if (!isOwn && this.namesOwnFunction(variable)) return this.close(at.unit, line);
    const anyValue = isOwn ? (usage.shared as Value) : this.captured(variable);
    if (!held || held === anyValue) return anyValue;
    // Any call since the last assignment here may have assigned it too.
    const either = at.add("phi", line, [held, anyValue]);
    either.key =
      (at.actions.findLast((action) => action.op !== "store")?.id ?? 0) > held.id ? "interrupted" : "assigned";
    return either;
  }

  assign(variable: Variable, value: Value, line: number, expr?: Expr): void {
    const { at, survey } = this;
    const usage = survey.usage(variable);
    value.hold(variable.type);
    if (!survey.isGlobal(variable)) at.bind(variable, value);
    if (!usage.shared) return;
    const isOwn = usage.home === at.unit && !survey.isGlobal(variable);
    if (isOwn && survey.isFixed(variable)) {
      usage.shared.addInput(value);
      return;
    }
    const store = at.act("store", line, [value], expr);
    store.variable = variable;
    usage.shared.inputs.push(store);
    this.lastAssigned.set(variable, store.id);
  }

  /** The closure of a unit. Its inputs are the variables that the unit uses, in the order of `free`. */
  close(target: Unit, line: number): Value {
    const { at, survey } = this;
    const closure = at.add("closure", line, []);
    closure.target = target;
    if (target !== at.unit) target.maker = closure;
    for (const variable of target.free) {
      const usage = survey.usage(variable);
      const anyValue = usage.home === at.unit ? (usage.shared as Value) : this.captured(variable);
      const held = at.current(variable) === anyValue ? undefined : at.current(variable);
      if (survey.isFixed(variable)) {
        closure.addInput(held ?? anyValue);
        continue;
      }
      if (held) this.snapshots.push({ closure, index: closure.inputs.length, variable, held });
      const either = at.add("phi", line, [anyValue]);
      if (held || usage.home === at.unit) either.key = "interrupted";
      closure.addInput(either);
    }
    return closure;
  }

  /** A closure certainly sees the value that a variable held when it was made only if nothing assigns it later. */
  finish(): void {
    for (const { closure, index, variable, held } of this.snapshots) {
      const isFinal = (this.lastAssigned.get(variable) ?? 0) < closure.id;
      if (isFinal) held.usedBy(closure, index);
      else held.usedBy(closure.input(index), PERHAPS);
    }
  }

  private captured(variable: Variable): Value {
    const { unit } = this.at;
    return unit.captured.get(variable) as Value;
  }

  private namesOwnFunction(variable: Variable): boolean {
    const { initial } = this.survey.usage(variable);
    return this.survey.isFixed(variable) && initial?.op === "function" && initial.fn === this.at.unit.fn;
  }

  private constantOf(variable: Variable, depth: number): Folded {
    const { initial } = this.survey.usage(variable);
    return initial && this.survey.isFixed(variable) ? this.folded(initial, depth + 1) : VARIES;
  }

  private folded(expr: Expr, depth: number): Folded {
    if (expr.op === "literal") return expr.value;
    if (depth > DEEPEST_CONSTANT) return VARIES;
    if (expr.op === "variable") return this.constantOf(expr.variable, depth);
    if (expr.op === "block" && expr.body.length === 1) return this.folded(expr.body[0] as Expr, depth + 1);
    if (expr.op !== "compute" || expr.operands.length > 4) return VARIES;
    const operands: Folded[] = [];
    for (const operand of expr.operands) {
      operands.push(this.folded(operand, depth + 2));
      if (operands.at(-1) === VARIES) return VARIES;
    }
    return fold(expr.operator, operands);
  }
}
