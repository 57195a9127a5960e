import type { Location } from "../../../model/finding.ts";
import { remembered } from "../../../model/memo.ts";
import type { Binding, Branch, Expression, Global, Lambda, Local, Match, Pattern, Position } from "../core.ts";
import { constantGetter, dataGetter, externalGetter, listGetter, textGetter, updateGetter } from "./getters.ts";
import { Halt } from "./halt.ts";
import { everyFit, type Fits, firstFit } from "./pattern-search.ts";
import { isAmbiguous, type PatternScope } from "./patterns.ts";
import type { External, Host } from "./predef.ts";
import {
  type Body,
  CALL,
  Code,
  FORCE,
  type Getter,
  type Lazy,
  nativeCode,
  RETURN,
  SET,
  Step,
  slotGetter,
  TAIL_CALL,
  TEST,
} from "./steps.ts";
import { Closure, NOTHING, type Value, valueOfLiteral } from "./values.ts";

/** What the code of one package is compiled against. */
export interface Unit {
  host: Host;
  /** Absent for a built-in package. */
  file: string | undefined;
  link(global: Global): Lazy & { external?: External };
  /** Where branches note that they were taken, if anyone wants to know. */
  reached: Set<Branch> | undefined;
}

/** Larger functions cost more fuel, so that a unit of it bounds both time and allocation. */
const NODES_PER_UNIT = 16;

/** A jump whose target is the next step to be emitted. */
type LooseEnd = (target: Step) => void;

/** Turns one function, or one top-level value, into steps. */
export class Compiler implements PatternScope {
  readonly host: Host;
  /** The outer variables that it mentions, each with its place in a closure. */
  private readonly captures = new Map<Local, number>();
  private readonly slots = new Map<Local, number>();
  private frameSize = 1;
  private nodes = 0;
  private entry: Step | undefined;
  private looseEnds: LooseEnd[] = [];

  constructor(private readonly unit: Unit) {
    this.host = unit.host;
  }

  compileValue(value: Expression): Body {
    this.finish(value);
    return { entry: this.entry as Step, frameSize: this.frameSize, cost: Math.ceil(this.nodes / NODES_PER_UNIT) };
  }

  /** `self` is the variable by which a local `def` calls itself. */
  compileFunction({ params, body }: Lambda, self?: Local): Body {
    if (self) this.slots.set(self, 0);
    this.frameSize += params.length;
    for (const [index, { pattern }] of params.entries()) this.destructure(pattern, index + 1);
    return this.compileValue(body);
  }

  slotOf(local: Local): number {
    return remembered(this.slots, local, () => this.frameSize++);
  }

  private emit(op: number, at: Position, operands: ConstructorParameters<typeof Step>[2]): Step {
    const { file } = this.unit;
    const location: Location | undefined = file === undefined ? undefined : { file, line: at.line };
    const step = new Step(op, location, operands);
    this.entry ??= step;
    for (const tie of this.looseEnds) tie(step);
    this.looseEnds = op === RETURN || op === TAIL_CALL ? [] : [(target) => Object.assign(step, { next: target })];
    return step;
  }

  /** Goes on if it passes. Gives the jump that is taken if it fails. */
  private emitTest(at: Position, test: Step["test"]): LooseEnd {
    const step = this.emit(TEST, at, { test });
    return (target) => Object.assign(step, { otherwise: target });
  }

  /** Emits steps that return the expression's value or, given a slot, leave it there. */
  private finish(expression: Expression, slot?: number): void {
    const { at } = expression;
    this.nodes++;
    if (expression.kind === "match") this.match(expression, slot);
    else if (expression.kind === "block") {
      for (const binding of expression.bindings) this.bind(binding);
      this.finish(expression.result, slot);
    } else if (expression.kind === "call" && !this.externalOf(expression)) {
      const operands = { get: this.getter(expression.callee), args: expression.args.map((arg) => this.getter(arg)) };
      this.emit(slot === undefined ? TAIL_CALL : CALL, at, { ...operands, slot });
    } else this.emit(slot === undefined ? RETURN : SET, at, { get: this.getter(expression), slot });
  }

  private inSlot(expression: Expression): number {
    const known = expression.kind === "local" ? this.slots.get(expression.local) : undefined;
    const slot = known ?? this.frameSize++;
    if (known === undefined) this.finish(expression, slot);
    return slot;
  }

  private externalOf({ callee, args }: Expression & { kind: "call" }): External | undefined {
    const external = callee.kind === "global" ? this.unit.link(callee.global).external : undefined;
    return external?.length === args.length ? external : undefined;
  }

  /** Emits the steps that the expression needs, and gives what is left to do after them. */
  private getter(expression: Expression): Getter {
    const all = (expressions: Expression[]) => expressions.map((each) => this.getter(each));
    this.nodes++;
    switch (expression.kind) {
      case "literal":
        return constantGetter(valueOfLiteral(expression.literal));
      case "local":
        return this.variable(expression.local);
      case "global": {
        const lazy = this.unit.link(expression.global);
        if (lazy.value instanceof Closure && lazy.value.code === lazy.code) return constantGetter(lazy.value);
        return slotGetter(this.emit(FORCE, expression.at, { lazy, slot: this.frameSize++ }).slot);
      }
      case "constructor": {
        const { of } = expression;
        const code = nativeCode(of.name, of.fields.length, (args) => dataGetter(of, args));
        return constantGetter(new Closure(code, NOTHING));
      }
      case "construct": {
        const { of, args, base } = expression;
        if (!base) return dataGetter(of, all(args as Expression[]));
        const given = args.map((arg) => arg && this.getter(arg));
        return updateGetter(of, given, this.getter(base));
      }
      case "lambda":
        return this.closure(expression);
      case "list": {
        const items = expression.items.map(({ value, splice }) => ({ get: this.getter(value), splice }));
        return listGetter(items, this.host);
      }
      case "interpolation": {
        const parts = expression.parts.map((part) =>
          typeof part === "string"
            ? { get: constantGetter(part), isChar: false }
            : { get: this.getter(part.value), isChar: part.type === "Char" },
        );
        return textGetter(parts, this.host);
      }
      case "call": {
        const external = this.externalOf(expression);
        return external ? externalGetter(external, all(expression.args)) : slotGetter(this.inSlot(expression));
      }
      default:
        return slotGetter(this.inSlot(expression));
    }
  }

  private variable(local: Local): Getter {
    const slot = this.slots.get(local);
    if (slot !== undefined) return slotGetter(slot);
    const index = remembered(this.captures, local, () => this.captures.size);
    return (frame) => (frame[0] as Closure).captured[index] as Value;
  }

  private closure(lambda: Lambda, self?: Local): Getter {
    const inner = new Compiler(this.unit);
    const body = inner.compileFunction(lambda, self);
    const source = { lambda, file: this.unit.file, captures: [...inner.captures.keys()] };
    const code = new Code(lambda.name ?? "lambda", lambda.params.length, () => body, source);
    const captured = source.captures.map((local) => this.variable(local));
    if (captured.length === 0) return constantGetter(new Closure(code, NOTHING));
    return (frame) =>
      new Closure(
        code,
        captured.map((get) => get(frame)),
      );
  }

  private bind({ at, pattern, value, isDef }: Binding): void {
    if (isDef && pattern.kind === "bind" && value.kind === "lambda") {
      this.emit(SET, at, { get: this.closure(value, pattern.local), slot: this.slotOf(pattern.local) });
    } else this.destructure(pattern, this.inSlot(value));
  }

  private destructure(pattern: Pattern, slot: number): void {
    if (this.fitsAnything(pattern, slot)) return;
    const matches = firstFit(pattern, this);
    this.emit(SET, pattern.at, {
      slot,
      get: (frame) => (matches(frame[slot] as Value, frame) ? (frame[slot] as Value) : noBranchFits()),
    });
  }

  /** If so, its name becomes another name for the slot. */
  private fitsAnything(pattern: Pattern, slot: number): boolean {
    if (pattern.kind !== "bind" || pattern.inner) return pattern.kind === "wildcard";
    this.slots.set(pattern.local, slot);
    return true;
  }

  private match({ at, subject, branches }: Match, slot: number | undefined): void {
    const from = this.inSlot(subject);
    const finished: LooseEnd[] = [];
    for (const branch of branches) {
      const failures = this.enter(branch, from);
      const { reached } = this.unit;
      if (reached) failures.push(this.emitTest(branch.at, () => Boolean(reached.add(branch))));
      this.finish(branch.body, slot);
      finished.push(...this.looseEnds);
      this.looseEnds = failures;
    }
    if (this.looseEnds.length > 0) this.emit(RETURN, at, { get: noBranchFits });
    this.looseEnds = finished;
  }

  /** Emits the branch's tests. Gives the jumps to the next branch. */
  private enter({ at, pattern, guard }: Branch, from: number): LooseEnd[] {
    if (guard && isAmbiguous(pattern)) {
      const search = everyFit(pattern, this);
      const slot = this.frameSize++;
      this.emit(SET, at, { slot, get: (frame) => search(frame[from] as Value, frame) as unknown as Value });
      const resumed = this.emit(TEST, at, { test: (frame) => !(frame[slot] as unknown as Fits).next().done });
      this.guard(guard)(resumed);
      return [(target) => Object.assign(resumed, { otherwise: target })];
    }
    const failures: LooseEnd[] = [];
    if (!this.fitsAnything(pattern, from)) {
      const matches = firstFit(pattern, this);
      failures.push(this.emitTest(at, (frame) => matches(frame[from] as Value, frame)));
    }
    return guard ? [...failures, this.guard(guard)] : failures;
  }

  private guard(condition: Expression): LooseEnd {
    const get = this.getter(condition);
    const isTrue = firstFit({ kind: "constructor", at: condition.at, of: this.host.basics.true.of, fields: [] }, this);
    return this.emitTest(condition.at, (frame) => isTrue(get(frame), frame));
  }
}

function noBranchFits(): never {
  throw new Halt("invalid", "a value fits none of its patterns");
}
