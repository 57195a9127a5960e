import type { TypeDefinition, Workspace } from "../core.ts";
import type { Evaluator } from "./evaluator.ts";
import { asItems } from "./predef.ts";
import { Data, type Value } from "./values.ts";

export type Entry = readonly [key: Value, value: Value];

/** Dicts by their contents. The shape of a dict's tree depends on the order of insertion, and no program can see it. */
export class Dicts {
  readonly type: TypeDefinition;

  constructor(
    workspace: Workspace,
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

  empty(order: Value): Value {
    return this.call("empty_Dict", order);
  }

  filled(empty: Value, entries: readonly Entry[]): Value {
    return entries.reduce((dict, [key, value]) => this.call("add_key", dict, key, value), empty);
  }

  private call(name: string, ...args: Value[]): Value {
    return this.evaluator.call(this.evaluator.predef(name), args);
  }
}
