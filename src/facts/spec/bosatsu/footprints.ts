import { remembered } from "../../../model/memo.ts";
import { PREDEF } from "../../bosatsu/builtin/names.ts";
import type { Constructor, Expression, Global, Lambda, Local, Pattern } from "../../bosatsu/core.ts";
import { Closure, type Value } from "../../bosatsu/evaluate/values.ts";
import { EVERYTHING, type Path } from "../footprint.ts";

/** What is known of a value, in terms of a state that could be any state. */
type Term =
  /** Whatever it owes to the state has been noted as read. */
  | { kind: "unknown" }
  | { kind: "part"; path: Path }
  | { kind: "built"; of: Constructor; fields: Term[] }
  /** Some of these items and lists, in any number and order. */
  | { kind: "list"; items: Term[]; splices: Term[] }
  | { kind: "either"; options: Term[] }
  | { kind: "function"; lambda: Lambda; scope: Scope };

type Scope = Map<Local, Term>;

const UNKNOWN: Term = { kind: "unknown" };
const STATE: Term = { kind: "part", path: [] };
const MAX_STEPS = 50_000;

export function readsOf(invariant: Value): Path[] {
  return within((run) => {
    run.read(run.apply(run.termOf(invariant), [STATE]));
    return run.reads;
  });
}

export function writesOf(action: Value): Path[] {
  return within((run) =>
    run.successors(run.apply(run.termOf(action), [STATE])).flatMap((next) => run.changes(next, [])),
  );
}

function within(analyse: (run: SymbolicRun) => Path[]): Path[] {
  try {
    return analyse(new SymbolicRun());
  } catch (error) {
    if (error instanceof RangeError) return EVERYTHING;
    throw error;
  }
}

/** Follows every branch. Bosatsu is pure, so a part of the state that is only moved around is certainly unchanged. */
class SymbolicRun {
  readonly reads: Path[] = [];
  private readonly globals = new Map<Global, Term>();
  private readonly alreadyRead = new Set<Term>();
  private readonly running = new Set<Lambda>();
  private steps = 0;

  termOf(value: Value): Term {
    this.step();
    if (!(value instanceof Closure) || !value.code.source) return UNKNOWN;
    const { lambda, captures } = value.code.source;
    const scope: Scope = new Map(captures.map((local, index) => [local, this.termOf(value.captured[index] as Value)]));
    // A local def that calls itself could hand on what it captured, but that was made before there was a state.
    return { kind: "function", lambda, scope };
  }

  /** Notes that something may depend on all that the term holds. */
  read(term: Term): Term {
    if (this.alreadyRead.has(term)) return UNKNOWN;
    this.alreadyRead.add(term);
    if (term.kind === "part") this.reads.push(term.path);
    else if (term.kind === "built") this.readAll(term.fields);
    else if (term.kind === "list") this.readAll([...term.items, ...term.splices]);
    else if (term.kind === "either") this.readAll(term.options);
    else if (term.kind === "function") this.read(this.enter(term, []));
    return UNKNOWN;
  }

  apply(callee: Term, args: Term[]): Term {
    if (callee.kind !== "function" || this.running.has(callee.lambda)) return this.readAll([callee, ...args]);
    this.running.add(callee.lambda);
    const result = this.enter(callee, args);
    this.running.delete(callee.lambda);
    return result;
  }

  /** The states in what an action gives. */
  successors(term: Term): Term[] {
    this.step();
    if (term.kind === "either") return term.options.flatMap((option) => this.successors(option));
    if (term.kind === "list") return [...term.items, ...term.splices.flatMap((list) => this.successors(list))];
    if (term.kind !== "built" || term.of.type.package !== PREDEF) return [term];
    const [first, rest] = term.fields;
    if (!["List", "Option"].includes(term.of.type.name)) return [term];
    return [...(first ? [first] : []), ...(rest ? this.successors(rest) : [])];
  }

  /** Where the term, put at `path`, may differ from what the state has there. */
  changes(term: Term, path: Path): Path[] {
    this.step();
    if (term.kind === "either") return term.options.flatMap((option) => this.changes(option, path));
    if (term.kind === "part" && JSON.stringify(term.path) === JSON.stringify(path)) return [];
    if (term.kind !== "built" || term.of.type.constructors.length > 1) return [path];
    return term.of.fields.flatMap(({ name }, index) => this.changes(term.fields[index] as Term, [...path, name]));
  }

  private step(): void {
    if (++this.steps > MAX_STEPS) throw new RangeError("Too much code to follow.");
  }

  private readAll(terms: readonly Term[]): Term {
    for (const term of terms) this.read(term);
    return UNKNOWN;
  }

  private enter({ lambda, scope: outer }: Term & { kind: "function" }, args: Term[]): Term {
    const scope = new Map(outer);
    for (const [index, { pattern }] of lambda.params.entries()) this.bind(pattern, args[index] ?? UNKNOWN, scope);
    return this.evaluate(lambda.body, scope);
  }

  private evaluate(expression: Expression, scope: Scope): Term {
    const of = (part: Expression) => this.evaluate(part, scope);
    this.step();
    switch (expression.kind) {
      case "literal":
      case "constructor":
        return UNKNOWN;
      case "local":
        return scope.get(expression.local) ?? UNKNOWN;
      case "global": {
        const { global } = expression;
        const { value } = global;
        const isCode = value?.kind === "lambda" || value?.kind === "global";
        return isCode ? remembered(this.globals, global, () => this.evaluate(value, new Map())) : UNKNOWN;
      }
      case "lambda":
        return { kind: "function", lambda: expression, scope };
      case "construct": {
        const base = expression.base ? of(expression.base) : UNKNOWN;
        const fields = expression.args.map((arg, index) => (arg ? of(arg) : this.field(base, expression.of, index)));
        return { kind: "built", of: expression.of, fields };
      }
      case "call":
        return this.call(expression.callee, expression.args.map(of), scope);
      case "block":
        for (const { pattern, value } of expression.bindings) this.bind(pattern, of(value), scope);
        return of(expression.result);
      case "match": {
        const subject = of(expression.subject);
        const options = expression.branches.map(({ pattern, guard, body }) => {
          this.bind(pattern, subject, scope);
          if (guard) this.read(of(guard));
          return of(body);
        });
        return { kind: "either", options };
      }
      case "list": {
        const parts = (splices: boolean) => expression.items.filter(({ splice }) => splice === splices);
        const terms = (splices: boolean) => parts(splices).map(({ value }) => of(value));
        return { kind: "list", items: terms(false), splices: terms(true) };
      }
      case "interpolation":
        return this.readAll(expression.parts.flatMap((part) => (typeof part === "string" ? [] : [of(part.value)])));
    }
  }

  /** Comprehensions are known by name, because following their recursion would lose sight of the items. */
  private call(callee: Expression, args: Term[], scope: Scope): Term {
    const name = callee.kind === "global" && callee.global.package === PREDEF ? callee.global.name : undefined;
    const [list, each] = args;
    if ((name !== "map_List" && name !== "flat_map_List") || !list || !each) {
      return this.apply(this.evaluate(callee, scope), args);
    }
    const made = [this.apply(each, [this.read(list)])];
    return name === "map_List"
      ? { kind: "list", items: made, splices: [] }
      : { kind: "list", items: [], splices: made };
  }

  /** A variable that is left unbound is unknown. */
  private bind(pattern: Pattern, term: Term, scope: Scope): void {
    if (pattern.kind === "bind") {
      scope.set(pattern.local, term);
      if (pattern.inner) this.bind(pattern.inner, term, scope);
    } else if (pattern.kind === "constructor" && pattern.of.type.constructors.length === 1) {
      for (const [index, field] of pattern.fields.entries())
        this.bind(field, this.field(term, pattern.of, index), scope);
    } else if (pattern.kind !== "wildcard") this.read(term);
  }

  private field(term: Term, of: Constructor, index: number): Term {
    this.step();
    if (term.kind === "either") {
      return { kind: "either", options: term.options.map((option) => this.field(option, of, index)) };
    }
    if (term.kind === "built" && term.of === of) return term.fields[index] as Term;
    if (term.kind !== "part" || of.type.constructors.length > 1) return this.read(term);
    return { kind: "part", path: [...term.path, of.fields[index]?.name as string] };
  }
}
