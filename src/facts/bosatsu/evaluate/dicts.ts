import type { Global, TypeDefinition, Workspace } from "../core.ts";
import type { Evaluator } from "./evaluator.ts";
import { asItems } from "./predef.ts";
import { Data, type Value } from "./values.ts";

export type Entry = readonly [key: Value, value: Value];

/** Dicts by their contents. The shape of a dict's tree depends on the order of insertion, and no program can see it. */
export class Dicts {
  readonly type: TypeDefinition;

  constructor(
    private readonly workspace: Workspace,
    private readonly evaluator: Evaluator,
  ) {
    this.type = workspace.predef.exports.types.get("Dict") as TypeDefinition;
  }

  isDict(value: Value): boolean {
    return value instanceof Data && value.of.type === this.type;
  }

  /** In ascending order of key. */
  entriesOf(dict: Value): Entry[] {
    return asItems(this.call("items", dict), this.evaluator).map((pair) => (pair as Data).fields as Entry);
  }

  /** An empty one with the same order of keys. */
  cleared(dict: Value): Value {
    return this.call("clear_Dict", dict);
  }

  /** An empty one, ordered by a function of the Predef such as `cmp_Int`. */
  empty(comparison: string): Value {
    return this.call("empty_Dict", new Data(this.evaluator.basics.named("Order"), [this.predef(comparison)]));
  }

  filled(empty: Value, entries: readonly Entry[]): Value {
    return entries.reduce((dict, [key, value]) => this.call("add_key", dict, key, value), empty);
  }

  private predef(name: string): Value {
    return this.evaluator.valueOf(this.workspace.predef.exports.values.get(name) as Global);
  }

  private call(name: string, ...args: Value[]): Value {
    return this.evaluator.call(this.predef(name), args);
  }
}
