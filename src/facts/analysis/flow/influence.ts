import { ELEMENT, type Library } from "../../form.ts";
import type { Doubts } from "../doubts.ts";
import type { Graph } from "../graph/build.ts";
import { allEqual } from "../graph/cursor.ts";
import { CONTROLS, PERHAPS, PERHAPS_CONTROLS, type Value } from "../graph/values.ts";
import { VARIES } from "../operators.ts";
import type { Feasibility } from "../witness/feasibility.ts";
import type { HiddenCode } from "../witness/hidden.ts";
import { isCarried } from "../witness/loops.ts";
import { pinnedAt } from "../witness/pins.ts";
import { Calls } from "./calls.ts";
import { type Dispatcher, NO_CONTEXT } from "./dispatch.ts";
import { intoCompute, intoHas, intoRecord, intoSet, isOverwritten, outOfObject, traceChange } from "./objects.ts";
import { Step } from "./step.ts";
import { type Outcome, type Reach, Summaries, type Summary } from "./summaries.ts";

const STEPS_PER_VALUE = 4;
const SPARE_STEPS = 250_000;

/** These hold an object instead of looking at it, so they see a change that is made to it later. */
const HOLDERS = new Set(["record", "closure", "phi", "shared", "class", "set", "store"]);

const COMPUTED = new Set(["compute", "phi", "call"]);
/** Equal computations from several arms are kept as one, under the gate of the first. */
const UNGATED = new Set(["compute", "record", "get", "join", "gate", "shared"]);

/** Follows what a value influences, forwards and through calls. It misses nothing, and says which paths are certain. */
export class Influence {
  private readonly summaries: Summaries;
  private readonly calls: Calls;

  constructor(
    private readonly graph: Graph,
    private readonly dispatcher: Dispatcher,
    private readonly doubts: Doubts,
    private readonly feasibility: Feasibility,
    private readonly hidden: HiddenCode,
  ) {
    this.summaries = new Summaries(graph.size * STEPS_PER_VALUE + SPARE_STEPS, (summary, reach) =>
      this.spread(summary, reach),
    );
    this.calls = new Calls(dispatcher, graph.survey);
  }

  /** What becomes of a value beyond its own function, whatever that function is called with. */
  of(value: Value): readonly Outcome[] {
    return this.summaries.complete(value, NO_CONTEXT).outcomes;
  }

  private spread(summary: Summary, reach: Reach): void {
    const { value, path, since } = reach;
    const { closed } = summary.context;
    if (reach.sure && reach.from && !this.isMoved(reach)) reach.sure = false;
    if (reach.change) traceChange(new Step(this.summaries, summary, reach, value, reach.sure), this.dispatcher);
    const { users } = value;
    const mayBeOverwritten = reach.sure && typeof path.first === "string" && users.length < 200;
    for (let index = 0; index < users.length; index += 2) {
      const [user, how] = [users[index] as Value, users[index + 1] as number];
      if (closed.size > 0 && isShutOut(user, how, value, closed)) continue;
      let { sure } = reach;
      if (how === PERHAPS || how === PERHAPS_CONTROLS) sure = false;
      else if (since > user.id && !user.inLoop && !HOLDERS.has(user.op)) sure = false;
      else if (mayBeOverwritten && isOverwritten(value, path.first, since, user)) sure = false;
      else if (sure) sure = this.isFeasible(reach, user, how);
      const step = new Step(this.summaries, summary, reach, user, sure);
      const isSeen = path.isWhole || (user.op === "set" && how === 1);
      if (isSeen && (this.hidden.mayTrap(user) || this.hidden.mayRunAt(user))) step.lose();
      if (how === CONTROLS || how === PERHAPS_CONTROLS) this.control(step);
      else this.use(step, how);
    }
  }

  /** Whether the value that influence has come to really changes with it, as `x - x` does not. */
  private isMoved(reach: Reach): boolean {
    const { value } = reach;
    if (value.op === "get" && !reach.change) return this.feasibility.knowledge.presumed(value) === VARIES;
    return !COMPUTED.has(value.op) || this.feasibility.canMove(reach, value);
  }

  /** Whether some input leads to this use. */
  private isFeasible(reach: Reach, user: Value, how: number): boolean {
    const { feasibility } = this;
    if (user.op === "result" && !feasibility.canMove(reach, user)) return false;
    const { value } = reach;
    const isLeftByLoop = value.op === "phi" && value.inLoop && !user.inLoop;
    if (isLeftByLoop && !feasibility.canMove(reach, value, true)) return false;
    const isMerge = user.op === "phi" || user.op === "result";
    const gate = !isMerge
      ? user.gate
      : user.gates
        ? user.gates[how]
        : user.inLoop
          ? gateInto(user, how, value)
          : undefined;
    // A value that a test has found to be one constant has no influence but by that test.
    if (how >= 0 && pinnedAt(value, gate)) return false;
    if (!isMerge && UNGATED.has(user.op)) return true;
    return feasibility.canPass(gate) && feasibility.canFollow(reach, gate);
  }

  /** The influence decides whether `at` happens, or which of its inputs it is. */
  private control(step: Step): void {
    const { at } = step;
    switch (at.op) {
      case "phi":
      case "result":
        // That a function is called decides nothing among its values.
        if (step.summary.start.op === "entry") return;
        if (at.op === "phi") step.if(!this.doubts.mayBeEqual(at) && !onlyStartsLoop(step)).flow();
        else step.if(!this.doubts.mayBeEqual(at) && choosesResult(step)).end("result");
        break;
      case "call":
      case "construct":
      case "get":
        this.calls.decided(step);
        break;
      case "set":
        intoSet(step, false);
        this.calls.decided(step);
        break;
      case "store":
        this.store(step, step.all.whole);
        break;
      case "throw":
        step.raise();
        break;
      case "write":
        step.end("store");
        break;
      case "yield":
        step.end("result");
        break;
      case "library":
      case "compute":
        if ((at.expr as Library | undefined)?.effect) step.end("effect");
        else step.if(false).raise();
        break;
      default:
        step.lose();
    }
  }

  private use(step: Step, index: number): void {
    const { at, path, reach } = step;
    const isValueItself = path.isWhole || path.buried;
    switch (at.op) {
      case "phi":
        step.if(isCertainOption(at, index, reach)).flow(path, at, reach.since);
        break;
      case "shared":
        step.flow(path, at, reach.since);
        break;
      case "choice":
        if (isValueItself) step.if(path.isWhole && !this.doubts.mayDecideNothing(at)).flow();
        break;
      case "gate":
      case "join":
      case "cell":
      case "read":
        step.if(at.op !== "cell" || index === 0).flow();
        if (at.op === "cell") step.if(index === 1).end("store");
        break;
      case "compute":
        intoCompute(step);
        break;
      case "record":
        intoRecord(step, index);
        break;
      case "closure":
        this.calls.captured(step, index);
        break;
      case "class":
        step.flow(step.all.buried);
        break;
      case "get":
        if (index === 0) outOfObject(step);
        else step.if(path.isWhole).flow();
        if (index === 0) this.calls.intoAccessor(step, false);
        break;
      case "has":
        if (index === 0) intoHas(step);
        else step.if(path.isWhole).flow();
        break;
      case "set": {
        // A setter takes the place of the field.
        const stores = step.if((index === 1 || path.isWhole) && this.dispatcher.of(at).units.length === 0);
        if (index === 1 || (isValueItself && !reach.change)) intoSet(stores, index === 1);
        if (index < 2) this.calls.intoAccessor(step, index === 1);
        break;
      }
      case "call":
      case "construct":
        this.calls.asInput(step, index);
        break;
      case "library":
        this.library(step, at.expr as Library, index);
        break;
      case "store":
        this.store(step, path);
        break;
      case "write":
        step.end("store");
        break;
      case "throw":
        step.hurl(path);
        break;
      case "yield":
        step.end("result", step.under(ELEMENT));
        break;
      case "result":
        step.end("result", path);
        break;
      default:
        step.lose();
    }
  }

  private store(step: Step, path: Reach["path"]): void {
    const { survey } = this.graph;
    const variable = step.at.variable as NonNullable<Value["variable"]>;
    const shared = survey.usage(variable).shared as Value;
    if (survey.isGlobal(variable)) step.end("store");
    else if (shared.unit === step.at.unit) step.if(false).flow(path, shared);
    else step.end("assigned", path, shared);
  }

  private library(step: Step, { uses, effect, throws, mayThrow, gives, selects }: Library, index: number): void {
    const { path } = step;
    const use = uses[index] ?? "deep";
    const isDeep = use === "deep" || use === "sent" || use === "served";
    if (gives === "list" && (use === "elements" || use === "values") && path.rest && typeof path.first !== "object") {
      step.if(!selects).flow(step.under(ELEMENT, path.rest));
      if (use === "elements" && uses.length === 1) return;
    }
    // Serialising a function does not run it.
    const isLookedUp = use === "elements" && gives === "primitive" && path.rest?.isWhole === true;
    const isHidden = !path.isWhole && !effect && isDeep && this.hidden.serialisesItself(step.at.input(index));
    const seen = step.if(
      path.isWhole || isLookedUp || (isDeep && !isHidden && (use === "served" || typeof path.first !== "object")),
    );
    if (path.first === "toJSON") step.lose();
    seen.flow();
    if (effect) seen.end("effect");
    if (throws || mayThrow || step.at.catcher) seen.if(throws === true).raise();
  }
}

/** Whether the caller's constant arguments keep this use from happening. */
function isShutOut(user: Value, how: number, used: Value, closed: ReadonlySet<Value>): boolean {
  if (user.op === "phi" || user.op === "result") {
    return how >= 0 ? closed.has(user.gates?.[how] as Value) : closed.has(used);
  }
  return closed.has(UNGATED.has(user.op) ? user : (user.gate as Value));
}

/** What must pass for a value to enter a phi that has no gates of its own. */
function gateInto(phi: Value, how: number, value: Value): Value | undefined {
  return !value.inLoop && how === 1 && isCarried(phi) ? phi.gate?.input(1) : value.gate;
}

function isCertainOption(phi: Value, index: number, { value, since }: Reach): boolean {
  if (phi.key === undefined) return true;
  const wasAssignedByCall = (value.op === "shared" || value.op === "captured") && since > 0 && since < phi.id;
  return wasAssignedByCall || (phi.key === "assigned" && index === 0);
}

function lastChoice(reach: Reach): Reach | undefined {
  let choice: Reach | undefined = reach;
  while (choice && choice.value.op !== "choice") choice = choice.from;
  return choice;
}

/** A test before a loop chooses nothing inside it. What it does choose is where the ways meet again. */
const onlyStartsLoop = ({ reach, at }: Step) => at.inLoop && lastChoice(reach)?.value.inLoop === false;

/** False if every return after the deciding test gives the same value. */
function choosesResult({ reach, at: result }: Step): boolean {
  const choice = lastChoice(reach);
  if (!choice || choice.value.inLoop || choice.value.inputs.length === 0) return true;
  const { id } = choice.value;
  return !allEqual(result.inputs.filter((_, index) => (result.gates?.[index]?.id ?? 0) > id));
}
