import { remembered } from "../../../model/memo.ts";
import type { Dispatcher } from "../flow/dispatch.ts";
import type { Survey } from "../graph/survey.ts";
import type { Unit, Value } from "../graph/values.ts";
import type { Changes } from "../heap/changes.ts";
import type { Heap } from "../heap/heap.ts";
import { type Folded, VARIES } from "../operators.ts";
import type { Results } from "../results.ts";
import { copiedFrom, type Elements, elementsOf } from "./copies.ts";
import type { Knowledge } from "./formula.ts";

const LARGEST_HELPER = 24;
const PLAIN = new Set(["entry", "param", "result", "compute", "choice", "gate", "join", "phi", "load", "call"]);
const CHANGING = new Set(["call", "construct", "set", "store", "write", "yield", "lost", "join"]);

/** What values seem to be. It is used only to doubt a witness, so it need not be certain. */
export class Presumptions implements Knowledge {
  private readonly constants = new Map<Value, Folded>();
  private readonly repeats = new Map<Unit, Map<Value, Value>>();
  private readonly originals = new Map<Value, Value | undefined>();

  constructor(
    private readonly survey: Survey,
    private readonly heap: Heap,
    private readonly changes: Changes,
    private readonly dispatcher: Dispatcher,
    private readonly results: Results,
  ) {}

  presumed(value: Value): Folded {
    if (value.op === "load") return this.results.constantOf(value);
    if (value.op !== "get") return VARIES;
    return remembered(this.constants, value, () => {
      const things = this.heap.thingsOf(value.input(0));
      const isOwn = things.every((thing) => !thing.escape && (thing.kind === "instance" || thing.kind === "record"));
      // What one caller passes says nothing about a parameter.
      if (!isOwn || !isFixedObject(value.input(0))) return VARIES;
      const stored = things.map((thing) => this.changes.everStored(thing, value.key));
      const [first] = stored[0] ?? [];
      const isSame = (each: Value) => each.op === "literal" && Object.is(each.constant, first?.constant);
      return first && stored.every((all) => all.length > 0 && all.every(isSame)) ? first.constant : VARIES;
    });
  }

  helperOf(call: Value): Unit | undefined {
    const unit = this.dispatcher.only(call);
    const isPlain = unit && unit.values.length <= LARGEST_HELPER && unit.values.every(({ op }) => PLAIN.has(op));
    return isPlain && !unit.fn.mode && !unit.values.some(({ inLoop }) => inLoop) ? unit : undefined;
  }

  originalOf(value: Value): Value | undefined {
    if (value.op !== "get" && value.op !== "call") return undefined;
    return remembered(this.originals, value, () => copiedFrom(value, this.dispatcher));
  }

  elementsOf(list: Value): Elements | undefined {
    return elementsOf(list, this.survey);
  }

  canonical(value: Value): Value {
    if (value.op !== "get" && value.op !== "load") return value;
    return remembered(this.repeats, value.unit, () => repeatedReads(value.unit)).get(value) ?? value;
  }
}

const isFixedObject = (object: Value): boolean =>
  object.op === "get" ? isFixedObject(object.input(0)) : ["load", "record", "receiver"].includes(object.op);

/** For each read that repeats an earlier one, with nothing between that could change it: the earlier one. */
function repeatedReads({ values }: Unit): Map<Value, Value> {
  const repeats = new Map<Value, Value>();
  const seen = new Map<unknown, Map<unknown, Value>>();
  for (const value of values) {
    if (CHANGING.has(value.op) || value.key === "await") seen.clear();
    const isNamed = value.op === "get" && value.key !== undefined && value.key !== "[]" && !value.gates;
    if (!isNamed && value.op !== "load") continue;
    const owner = isNamed ? (repeats.get(value.input(0)) ?? value.input(0)) : value.variable;
    const first = remembered(
      remembered(seen, owner, () => new Map<unknown, Value>()),
      value.key,
      () => value,
    );
    if (first !== value) repeats.set(value, first);
  }
  return repeats;
}
