import { remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import type { Analysis } from "../analysis/analysis.ts";
import { argumentFor } from "../analysis/fields/origins.ts";
import { CALLEE, isCall, type Unit, type Value } from "../analysis/graph/values.ts";
import type { Access, Accesses, State } from "../analysis/state/accesses.ts";
import { Debts } from "../analysis/state/debts.ts";
import { calleeName, stepAt } from "../analysis/trails.ts";
import type { Site } from "../site.ts";
import { type Finding, siteAt } from "./sites.ts";

const DEEPEST_HELPER = 3;
const MOST_CALLERS = 40;

/** A write of state, or a call of a helper that makes a blind one. */
interface Write {
  at: Value;
  state: State;
  values: Value[];
  helper: Judged | undefined;
  depth: number;
}

interface Judged extends Write {
  finding: Finding;
  /** The parameters that the written value depends on. */
  params: Value[];
  /** What it writes, or whether, comes from a read of the state. */
  isUpdate: boolean;
  callers: Judged[];
}

export function blindWrites(accesses: Accesses, analysis: Analysis): Site[] {
  const judge = new Judge(accesses, analysis);
  const all = [...accesses.writes.values()]
    .filter(({ at }) => at.unit.parent !== undefined)
    .map(({ at, state, value }) => judge.write({ at, state, values: [value as Value], helper: undefined, depth: 0 }));
  const most = all.length * 20 + 1000;
  for (const helper of all) {
    if (helper.finding.standing !== "holds" || helper.depth >= DEEPEST_HELPER || all.length > most) continue;
    helper.callers = judge.callsOf(helper).map((call) => judge.write(call));
    all.push(...helper.callers);
  }
  const updates = new Map<State["family"], Judged[]>();
  for (const write of all) if (write.isUpdate) remembered(updates, write.state.family, () => []).push(write);
  const updatesOf = (state: State) =>
    updates.get(state.family)?.filter((other) => accesses.relate(state, other.state) === "same") ?? [];
  return all.map((write) => {
    const { at, state } = write;
    const finding =
      write.finding.standing === "holds" ? withCallers(write, updatesOf(state), judge, analysis) : write.finding;
    return siteAt(at, "blind-write", state.name === undefined ? {} : { state: state.name }, finding);
  });
}

/** A setter is only as blind as what its callers give it. */
function withCallers(write: Judged, updates: readonly Judged[], judge: Judge, { heap }: Analysis): Finding {
  const { finding, callers, params, at } = write;
  const binding = at.place.unit;
  const isSeen =
    binding && !heap.calledFromOutside.has(binding) && heap.callers.get(binding)?.length === callers.length;
  const [first] = callers;
  const isAlwaysUpdate = first !== undefined && callers.every(({ isUpdate }) => isUpdate);
  if (isAlwaysUpdate && params.length > 0) {
    const summary = `It stores its argument, which every caller${isSeen ? "" : " that we see"} makes from a read of the state.`;
    return { standing: "unknown", summary, trail: [stepAt(at, "writes"), ...first.finding.trail] };
  }
  return { ...finding, interest: isAlwaysUpdate ? 12 : interestOf(write, updates, judge) };
}

const SETS = /(^|\.)#?_?(set|init|configure|load|register|use|with|store|put|save)(?![a-z])/;
const RESETS = /(^|\.)#?_?(reset|restart|clear|dispose|destroy|close|teardown)(?![a-z])/;

const isNamed = ({ at }: Write, name: RegExp): boolean => name.test(at.place.name ?? "");

/** A function that stores its argument, and is named for it or is used to update. Its callers decide what is lost. */
function isSetter(write: Judged, judge: Judge): boolean {
  const { at, values, params } = write;
  if (params.length === 0 || !values.every((value) => judge.isParameter(value))) return false;
  return isNamed(write, SETS) || at.unit.fn.role === "setter" || write.callers.some(({ isUpdate }) => isUpdate);
}

function interestOf(write: Judged, updates: readonly Judged[], judge: Judge): number {
  const { at, state, values, helper } = write;
  // The helper's own card says it.
  if (helper && !isSetter(helper, judge)) return 9;
  const isFlag = values.every(
    ({ op, constant }) => op === "literal" && (typeof constant === "boolean" || constant == null),
  );
  if (at.unit.fn.role === "setter" || at.unit.fn.role === "constructor" || isFlag) return 7;
  if (isSetter(write, judge)) return 8;
  // It puts the old value back, or starts a total that it goes on to build.
  if (updates.some((update) => update.at.place === at.place)) return 15;
  const isNamedForIt = isNamed(write, SETS) || isNamed(write, RESETS);
  // A lost update needs another writer that builds on the value.
  if (updates.length > 0) return isNamedForIt ? 40 : 78;
  if (values.every((value) => judge.isParameter(value))) return 8;
  if (judge.readsNearby(at, state).length > 0) return 18;
  if (state.sort === "cell" || state.sort === "named") return isNamedForIt ? 36 : 57;
  return isNamedForIt ? 12 : state.sort === "variable" ? 47 : 24;
}

class Judge {
  private readonly debts: Debts;
  private readonly readsByUnit: Map<Unit, Access[]>;
  private readonly writesByUnit: Map<Unit, Access[]>;

  constructor(
    private readonly accesses: Accesses,
    private readonly analysis: Analysis,
  ) {
    this.debts = new Debts(analysis, accesses);
    this.readsByUnit = groupBy(accesses.reads.values(), ({ at }) => at.unit);
    this.writesByUnit = groupBy(accesses.writes.values(), ({ at }) => at.unit);
  }

  write(write: Write): Judged {
    const { at, state, values, helper } = write;
    const name = state.name ?? "a cell";
    const writing = stepAt(at, helper ? `writes ${name} through ${calleeName(at)}` : `writes ${name}`);
    const judged = (
      standing: Finding["standing"],
      summary: string,
      trail = [writing],
      params: Value[] = [],
      isUpdate = false,
    ): Judged => ({
      ...write,
      finding: { standing, summary, trail },
      params,
      isUpdate,
      callers: [],
    });
    if (isConstructor(at.unit) && state.name?.startsWith("this."))
      return judged("fails", `It gives ${name} its first value.`);
    const { feasibility } = this.analysis;
    if (!feasibility.canPass(at.gate))
      return judged("unknown", `No input was found that leads to this write of ${name}.`);
    const value = this.debts.of(values, state, at.place.unit);
    if (value.read)
      return judged(
        "fails",
        `What is written comes from a read of ${name}.`,
        [stepAt(value.read, `reads ${name}`), writing],
        [],
        true,
      );
    const decision = this.debts.of(this.decidersOf(at), state, at.place.unit);
    if (decision.read)
      return judged(
        "fails",
        `A read of ${name} decides whether it is written.`,
        [stepAt(decision.read, `reads ${name}`), writing],
        [],
        true,
      );
    // For a cell, only a decision that comes from a read of it makes a write conditional.
    const condition = state.sort === "cell" ? undefined : conditionOf(at.gate);
    if (condition && !this.analysis.doubts.mayDecideNothing(condition.input(0)) && feasibility.canAvoid(condition)) {
      const isOneOfSeveral = (this.writesByUnit.get(at.unit) ?? []).some(
        (other) =>
          other.at.gate !== at.gate &&
          conditionOf(other.at.gate) &&
          this.accesses.relate(state, other.state) !== "different",
      );
      if (!isOneOfSeveral)
        return judged("fails", `${name} is written only on a condition.`, [
          stepAt(condition, "the condition"),
          writing,
        ]);
    }
    const doubt =
      value.doubt ??
      decision.doubt ??
      condition ??
      (state.sort === "cell" ? undefined : (at.gates?.[0] ?? this.checkBefore(at, state)));
    if (doubt)
      return judged("unknown", `The write of ${name} may depend on a read of it, or on a condition.`, [
        stepAt(doubt, "it may depend on this"),
        writing,
      ]);
    const isCallback = at.place.unit && at.unit !== at.place.unit && at.unit.fn.mode !== "deferred";
    const summary = `${isCallback ? "A callback in " : ""}${at.place.name ?? "A function"} overwrites ${name} with a value that owes nothing to a read of it.`;
    const trail = helper ? [writing, stepAt(helper.at, `writes ${name}`)] : [writing];
    return judged("holds", summary, trail, [...value.params, ...decision.params]);
  }

  /** The calls of the function that makes a write, as writes of their own. */
  callsOf(helper: Judged): Write[] {
    const { heap, dispatcher } = this.analysis;
    const { at, state, params, depth } = helper;
    const unit = at.place.unit ?? at.unit;
    // A callback that the function only registers is not run by calling the function.
    if (at.unit !== unit && at.unit.fn.mode !== "deferred") return [];
    const calls = (heap.callers.get(unit) ?? []).filter(
      (call) => call.place !== at.place && (!isCall(call) || dispatcher.only(call) === unit),
    );
    return calls.slice(0, MOST_CALLERS).flatMap((call) => {
      const values = params.map((param) => (call.op === "set" ? call.input(1) : argumentFor(call, param)));
      const holder = state.holder?.unit === unit ? argumentFor(call, state.holder) : undefined;
      if (call.unit.parent === undefined && state.sort !== "cell") return [];
      return {
        at: call,
        state: holder ? this.accesses.seenFrom(state, holder) : state,
        values: values.flatMap((value) => value ?? call.inputs.slice(CALLEE + 1)),
        helper,
        depth: depth + 1,
      };
    });
  }

  isParameter(value: Value): boolean {
    return this.accesses.resolved(value).op === "param";
  }

  readsNearby({ unit }: Value, state: State): Access[] {
    return (this.readsByUnit.get(unit) ?? []).filter((read) => this.accesses.relate(read.state, state) !== "different");
  }

  /** What decides whether a write happens, up to the start of its binding. */
  private decidersOf(write: Value): Value[] {
    const deciders: (Value | undefined)[] = [];
    for (let at: Value | undefined = write; at; at = at.unit.fn.name === undefined ? at.unit.maker : undefined) {
      deciders.push(at.gate, at.gates?.[0]);
      const runs = at.unit.fn.name === undefined ? (this.analysis.heap.callers.get(at.unit) ?? []) : [];
      for (const run of runs)
        if (run.place === write.place)
          deciders.push(run.gate, run.input(CALLEE).op === "phi" ? run.input(CALLEE).gates?.[0] : undefined);
    }
    return deciders.filter((decider) => decider !== undefined);
  }

  /** An earlier read of the state that may throw instead of letting the write happen. */
  private checkBefore(write: Value, state: State): Value | undefined {
    const { influence, heap } = this.analysis;
    const mayThrow = ({ at }: Access) => influence.of(at).some(({ kind, sure }) => kind === "throws" && sure);
    for (const earlier of write.unit.values) {
      if (earlier.id >= write.id) break;
      const units = heap.calleesOf(earlier).units;
      if (units.some(({ entry }) => this.readsNearby(entry, state).some(mayThrow))) return earlier;
    }
    return this.readsNearby(write, state).find((read) => read.at.id < write.id && mayThrow(read))?.at;
  }
}

/** A plain function with a capital letter and a `this` is one by convention. */
const isConstructor = ({ fn }: Unit) =>
  fn.role === "constructor" || (fn.role === undefined && !!fn.receiver && /(^|\.)[A-Z][^.]*$/.test(fn.name ?? ""));

/** The nearest test that a gate depends on. */
function conditionOf(gate: Value | undefined): Value | undefined {
  let at = gate;
  while (at?.op === "join") at = at.input(0);
  return at?.op === "gate" ? at : undefined;
}
