import {
  type Constant,
  ELEMENT,
  type Entry,
  type Expr,
  type Fn,
  type Type,
  type Use,
  type Variable,
} from "../../form.ts";

export const PRIMITIVE: Type = { primitive: true };

/** Gives a new node each time, since a node may appear only once in a tree. */
export type Reusable = () => Expr;

export function emptyFn(line: number, endLine = line): Fn {
  return { line, endLine, params: [], body: { op: "literal", line, value: undefined } };
}

/** Makes nodes of the form, on one line of one function. */
export class Builder {
  readonly owner: Fn;
  readonly line: number;

  constructor(owner: Fn, line: number) {
    this.owner = owner;
    this.line = line;
  }

  at({ line }: { line: number }): Builder {
    return line === this.line ? this : new Builder(this.owner, line);
  }

  literal(value: Constant): Expr {
    return { op: "literal", line: this.line, value };
  }

  variable(name: string, type?: Type): Variable {
    return { name, line: this.line, owner: this.owner, type };
  }

  use(variable: Variable): Expr {
    return { op: "variable", line: this.line, variable };
  }

  declare(variable: Variable, value: Expr): Expr {
    return { op: "assign", line: this.line, variable, value, declares: true };
  }

  assign(variable: Variable, value: Expr): Expr {
    return { op: "assign", line: this.line, variable, value };
  }

  /** Adds to `steps` what it takes to use `value` more than once. */
  keep(value: Expr, steps: Expr[]): Reusable {
    if (value.op === "variable" || value.op === "literal") return () => ({ ...value });
    const variable = this.variable("(value)", value.type);
    steps.push(this.declare(variable, value));
    return () => this.use(variable);
  }

  block(steps: Expr[], result: Expr): Expr {
    return steps.length === 0 ? result : { op: "block", line: this.line, body: [...steps, result] };
  }

  compute(operator: string, ...operands: Expr[]): Expr {
    return { op: "compute", line: this.line, operator, operands };
  }

  choose(test: Expr, consequent: Expr, alternative: Expr): Expr {
    return { op: "branch", line: this.line, arms: [{ test, body: consequent }, { body: alternative }] };
  }

  /** True if no test is false. */
  all(tests: Expr[]): Expr {
    const arms = tests.slice(0, -1).map((test) => ({ test: this.compute("!", test), body: this.literal(false) }));
    const last = tests.at(-1) ?? this.literal(true);
    return arms.length === 0 ? last : { op: "branch", line: this.line, arms: [...arms, { body: last }] };
  }

  call(callee: Expr, ...args: Expr[]): Expr {
    return { op: "call", line: this.line, callee, args };
  }

  get(object: Expr, key: string, type?: Type): Expr {
    return { op: "get", line: this.line, object, key, type };
  }

  element(list: Expr, position?: number): Expr {
    return { op: "get", line: this.line, object: list, key: ELEMENT, position };
  }

  tagged(tag: string, fields: Record<string, Expr> = {}): Expr {
    return {
      op: "record",
      line: this.line,
      tag,
      entries: Object.entries(fields).map(([key, value]) => ({ key, value })),
    };
  }

  list(...items: (Expr | { spread: Expr })[]): Expr {
    return this.listOf(items);
  }

  listOf(items: (Expr | { spread: Expr })[]): Expr {
    const entries = items.map((item): Entry => ("spread" in item ? item : { key: ELEMENT, value: item }));
    return { op: "record", line: this.line, list: true, entries };
  }

  library(name: string, gives: "primitive" | "fresh" | "list", ...args: [Expr, Use][]): Expr & { op: "library" } {
    return {
      op: "library",
      line: this.line,
      name,
      gives,
      args: args.map(([arg]) => arg),
      uses: args.map(([, use]) => use),
    };
  }

  /** All of the elements of `list`, in the order that `name` gives them. */
  reordered(name: string, list: Expr): Expr {
    return this.library(name, "list", [list, "elements"]);
  }

  /** Some of the elements of `list`. `name` says which, so that different selections never look alike. */
  selection(name: string, list: Expr): Expr {
    return { ...this.library(name, "list", [list, "elements"]), selects: true };
  }

  tail(list: Expr): Expr {
    return this.selection("items 1 to -0", list);
  }

  /** A function with no name in the source. */
  function(arity: number, body: (inner: Builder, params: Expr[]) => Expr): Expr & { op: "function" } {
    const fn = emptyFn(this.line);
    const inner = new Builder(fn, this.line);
    fn.params = Array.from({ length: arity }, (_, index) => ({
      variable: inner.variable(`#${index + 1}`),
      unnamed: true,
    }));
    fn.body = body(
      inner,
      fn.params.map((param) => inner.use(param.variable)),
    );
    return { op: "function", line: this.line, fn };
  }

  /** An IO value. */
  deferred(work: (inner: Builder) => Expr): Expr {
    const made = this.function(0, work);
    made.fn.mode = "deferred";
    return made;
  }

  /** Replaces a total, which begins as `start`, for as long as `test` holds. Gives the last one. */
  repeat(start: Expr, test: Expr, next: (total: Reusable) => Expr): Expr {
    const { line } = this;
    const total = this.variable("(total)");
    const label = {};
    const step = this.assign(
      total,
      next(() => this.use(total)),
    );
    const loop: Expr = { op: "loop", line, label, body: this.choose(test, step, { op: "exit", line, label }) };
    return this.block([this.declare(total, start), loop], this.use(total));
  }
}
