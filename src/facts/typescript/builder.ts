import {
  type Branch,
  type Constant,
  ELEMENT,
  type Entry,
  type Expr,
  type Fn,
  type Key,
  type Library,
  type Type,
  type Use,
  type Variable,
} from "../form.ts";

/** Gives a new node for the same value each time, since a node may appear only once in a tree. */
export type Held = () => Expr;

export const PRIMITIVE: Type = { primitive: true };

export function typed(expr: Expr, type: Type | undefined): Expr {
  if (type) expr.type = type;
  return expr;
}

export function newFunction(line: number, endLine = line): Fn {
  return { line, endLine, params: [], body: { op: "literal", value: undefined, line } };
}

/** Makes the nodes for one construct, at one line. What it holds is evaluated first, in the block that `done` gives. */
export class Builder {
  private steps: Expr[] | undefined;

  constructor(
    readonly owner: Fn,
    readonly line: number,
  ) {}

  step(expr: Expr): void {
    this.steps ??= [];
    this.steps.push(expr);
  }

  hold(value: Expr): Held {
    if (value.op === "literal" || value.op === "unseen") return () => ({ ...value });
    const variable = this.temporary(value.type ?? (value.op === "variable" ? value.variable.type : undefined));
    this.step(this.declare(variable, value));
    return () => this.read(variable);
  }

  done(value: Expr): Expr {
    const { steps } = this;
    this.steps = undefined;
    return steps ? typed(this.block([...steps, value]), value.type) : value;
  }

  /** For code that runs only sometimes, or many times: what it holds stays inside it. */
  nested(make: (inner: Builder) => Expr): Expr {
    const inner = new Builder(this.owner, this.line);
    return inner.done(make(inner));
  }

  temporary(type?: Type): Variable {
    return { name: "", line: this.line, owner: this.owner, type };
  }

  literal(value?: Constant): Expr {
    return { op: "literal", value, line: this.line };
  }

  read(variable: Variable): Expr {
    return { op: "variable", variable, line: this.line };
  }

  assign(variable: Variable, value: Expr): Expr {
    return { op: "assign", variable, value, line: this.line };
  }

  declare(variable: Variable, value: Expr): Expr {
    return { op: "assign", variable, value, declares: true, line: this.line };
  }

  unseen(name: string): Expr {
    return { op: "unseen", name, line: this.line };
  }

  /** Hands values to code that we cannot see. */
  escape(name: string, values: Expr[]): Expr {
    return this.call(this.unseen(name), values);
  }

  compute(operator: string, ...operands: Expr[]): Expr {
    return { op: "compute", operator, operands, line: this.line };
  }

  record(entries: Entry[]): Expr {
    return { op: "record", entries, line: this.line };
  }

  list(values: Expr[] = []): Expr {
    return { op: "record", list: true, entries: values.map((value) => ({ key: ELEMENT, value })), line: this.line };
  }

  /** A set, a date or the like: a list of its contents, with a hidden key that keeps it apart from an array. */
  builtIn(kind: string, values: Expr[] = []): Expr {
    const entries = [...values.map((value) => ({ key: ELEMENT, value })), { key: "@@kind", value: this.literal(kind) }];
    return { op: "record", list: true, entries, line: this.line };
  }

  /** A new list of the elements of each of `lists`. */
  joined(lists: Expr[]): Expr {
    return { op: "record", list: true, entries: lists.map((spread) => ({ spread })), line: this.line };
  }

  get(object: Expr, key: Key): Expr {
    return { op: "get", object, key, line: this.line };
  }

  element(list: Expr, position?: number): Expr {
    return { op: "get", object: list, key: ELEMENT, position, line: this.line };
  }

  has(object: Expr, key: Key): Expr {
    return { op: "has", object, key, line: this.line };
  }

  set(object: Expr, key: Key, value?: Expr): Expr {
    return { op: "set", object, key, value, line: this.line };
  }

  add(list: Expr, value: Expr): Expr {
    return this.set(list, ELEMENT, value);
  }

  call(callee: Expr, args: Expr[]): Expr {
    return { op: "call", callee, args, line: this.line };
  }

  callMethod(object: Expr, key: Key, args: Expr[]): Expr {
    return { op: "call", callee: this.get(object, key), args, method: true, line: this.line };
  }

  /** The last of `uses` serves for all further arguments. */
  library(name: string, args: Expr[], uses: readonly Use[], traits: Partial<Library> = {}): Expr {
    const each = args.map((_, index) => uses[index] ?? uses.at(-1) ?? "value");
    return { gives: "primitive", ...traits, op: "library", name, args, uses: each, line: this.line };
  }

  block(body: Expr[], label?: object): Expr {
    return { op: "block", body, label, line: this.line };
  }

  branch(arms: Branch["arms"], written?: boolean): Expr {
    return { op: "branch", arms, written, line: this.line };
  }

  when(test: Expr, body: Expr, otherwise?: Expr): Expr {
    return this.branch(otherwise ? [{ test, body }, { body: otherwise }] : [{ test, body }]);
  }

  exit(label: object): Expr {
    return { op: "exit", label, line: this.line };
  }

  leave(op: "return" | "throw", value: Expr): Expr {
    return { op, value, line: this.line };
  }

  await(value: Expr): Expr {
    return { op: "await", value, line: this.line };
  }

  /** Runs `body` for each element of a collection. It can stop early by an exit from `label`. */
  each(list: Held, body: (inner: Builder, element: Held, label: object) => Expr, label: object = {}): Expr {
    const stop = this.when(this.compute("!", this.compute("more", list())), this.exit(label));
    const turn = this.nested((inner) => body(inner, inner.hold(inner.element(list())), label));
    return { op: "loop", label, body: this.block([stop, turn]), line: this.line };
  }

  /** A function that the source does not spell out. */
  closure(make: (inner: Builder, fn: Fn) => Expr, mode?: Fn["mode"]): Expr {
    const fn = newFunction(this.line);
    const inner = new Builder(fn, this.line);
    fn.mode = mode;
    fn.body = inner.done(make(inner, fn));
    return { op: "function", fn, line: this.line };
  }

  /** Adds a parameter to the function that `closure` is making. */
  parameter(rest?: boolean): Held {
    const variable = this.temporary();
    this.owner.params.push({ variable, rest, unnamed: true });
    return () => this.read(variable);
  }

  /** The promise of what `make` gives. */
  promise(make: (inner: Builder) => Expr): Expr {
    return this.call(this.closure(make, "async"), []);
  }
}
