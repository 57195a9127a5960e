import { remembered } from "../../model/memo.ts";
import { childrenOf } from "../analysis/tree.ts";
import type { ClassOf, Entry, Expr, Fn, Package, Program, Variable } from "../form.ts";

/** Something that is stored under a key somewhere in the program, and could be a function. */
export interface Member {
  value: Expr;
  accessor?: "get" | "set";
  owner?: ClassOf;
}

export interface Binding {
  name: string;
  line: number;
  /** Gives its value. */
  value: Expr;
  fn?: Fn;
}

const NEVER_FUNCTIONS = new Set<Expr["op"]>(["literal", "compute", "record", "library", "construct", "has"]);

/** What one pass over the program says of its names. */
export class Catalog {
  readonly packageOf = new Map<Fn, Package>();
  readonly classOfMethod = new Map<Fn, ClassOf>();
  readonly bindings = new Map<Package, Map<string, Binding>>();
  readonly initial = new Map<Variable, Expr>();
  readonly reassigned = new Set<Variable>();
  readonly members = new Map<string, Member[]>();
  /** Every name that a flow could mean: of a variable, field, cell, state, function or library's value. */
  readonly words = new Set<string>();
  private readonly changes = new Map<Expr, Variable[]>();
  private readonly standIns = new Map<Fn, Fn>();

  constructor({ packages }: Program) {
    for (const each of packages) {
      this.bindings.set(each, new Map());
      this.packageOf.set(each.main, each);
      this.survey(each);
      for (const { name, fields } of each.structs)
        for (const word of [name, ...fields.map((f) => f.name)]) this.words.add(word);
    }
  }

  private survey(home: Package): void {
    const pending: [Expr, ClassOf | undefined][] = [[home.main.body, undefined]];
    const enter = (fn: Fn, owner: ClassOf | undefined): void => {
      this.packageOf.set(fn, home);
      if (owner) this.classOfMethod.set(fn, owner);
      for (const { variable } of fn.params) this.words.add(variable.name);
      pending.push([fn.body, owner]);
    };
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [expr, outer] = next;
      const owner = expr.op === "class" ? expr : outer;
      this.note(expr, home, owner);
      if (expr.op === "function") enter(expr.fn, owner);
      if (expr.op === "class") enter(expr.construct, owner);
      for (const child of childrenOf(expr)) pending.push([child, owner]);
    }
  }

  private note(expr: Expr, home: Package, owner: ClassOf | undefined): void {
    const bindings = this.bindings.get(home) as Map<string, Binding>;
    switch (expr.op) {
      case "assign": {
        const { variable, value } = expr;
        this.words.add(variable.name);
        if (expr.declares && !this.initial.has(variable)) this.initial.set(variable, value);
        else this.reassigned.add(variable);
        const name = variable.binding?.name;
        if (name !== undefined && expr.declares && value.op !== "class") {
          remembered(bindings, name, () => ({ name, line: variable.line, value }));
        }
        return;
      }
      case "function": {
        const { fn } = expr;
        if (fn.name !== undefined) bindings.set(fn.name, { name: fn.name, line: fn.line, value: expr, fn });
        return;
      }
      case "class":
        for (const entry of [...expr.members, ...expr.statics]) this.member(entry, expr);
        return;
      case "record":
        for (const entry of expr.entries) this.member(entry, undefined);
        return;
      case "set":
        if (expr.value) this.member({ key: expr.key, value: expr.value }, isReceiver(expr.object) ? owner : undefined);
        return;
      case "get":
        if (typeof expr.key === "string") this.words.add(expr.key);
        return;
      case "unseen":
        this.words.add(expr.name);
        return;
      case "literal":
        // Any text could become the name of a cell.
        if (typeof expr.value === "string" && home.pure) this.words.add(expr.value);
        return;
      case "call":
        if (expr.state) this.words.add(expr.state.name);
        return;
      default:
    }
  }

  private member(entry: Entry, owner: ClassOf | undefined): void {
    if ("spread" in entry || typeof entry.key !== "string") return;
    this.words.add(entry.key);
    const { value, accessor } = entry;
    if (NEVER_FUNCTIONS.has(value.op) || isPrimitive(value)) return;
    remembered(this.members, entry.key, () => []).push({ value, accessor, owner });
  }

  /** A function in the same package as `fn` that owns no variable. */
  standInFor(fn: Fn): Fn {
    return remembered(this.standIns, fn, () => {
      const standIn = { ...fn, params: [] };
      this.packageOf.set(standIn, this.packageOf.get(fn) as Package);
      return standIn;
    });
  }

  /** Follows variables that are assigned once. */
  definitionOf(expr: Expr): Expr {
    const seen = new Set<Expr>();
    let found = expr;
    while (found.op === "variable" && !this.reassigned.has(found.variable) && !seen.has(found)) {
      seen.add(found);
      found = this.initial.get(found.variable) ?? found;
    }
    return found;
  }

  classOf(expr: Expr | undefined): ClassOf | undefined {
    const found = expr && this.definitionOf(expr);
    return found?.op === "class" ? found : undefined;
  }

  /** The class, and then each of its ancestors in the program. */
  lineage(of: ClassOf): ClassOf[] {
    const classes = new Set([of]);
    for (const each of classes) classes.add(this.classOf(each.parent) ?? each);
    return [...classes];
  }

  /** The variables that `expr` assigns anew, or whose objects it changes. */
  changedBy(expr: Expr): Variable[] {
    return remembered(this.changes, expr, () => {
      const inner = childrenOf(expr).flatMap((child) => this.changedBy(child));
      if (expr.op === "assign" && !expr.declares) inner.push(expr.variable);
      if (expr.op === "set" && expr.object.op === "variable") inner.push(expr.object.variable);
      if (expr.op === "call" && expr.callee.op === "function") inner.push(...this.changedBy(expr.callee.fn.body));
      return [...new Set(inner)];
    });
  }
}

function isReceiver(expr: Expr): boolean {
  return expr.op === "variable" && expr.variable.owner.receiver === expr.variable;
}

export function typeOf(expr: Expr): Expr["type"] {
  return expr.type ?? (expr.op === "variable" ? expr.variable.type : undefined);
}

export function isPrimitive(expr: Expr): boolean {
  return typeOf(expr)?.primitive === true;
}
