import type { Fields } from "./yaml-fields.ts";

export interface FactsConfig {
  /** The program. By default, the whole repository. */
  paths: string[];
  /** Methods that read and write state, such as `store.get` or `Db.save`. */
  state: { read: string[]; write: string[] };
  /** Files of declared flows and layers. */
  flows: string[];
  /** Modules whose invariants must hold. */
  specs: string[];
}

export function factsConfigIn(fields: Fields): FactsConfig {
  fields.expectKeys(["paths", "state", "flows", "specs"], "refused");
  const state = fields.section("state").expectKeys(["read", "write"], "refused");
  return {
    paths: fields.texts("paths"),
    state: { read: state.texts("read"), write: state.texts("write") },
    flows: fields.texts("flows"),
    specs: fields.texts("specs"),
  };
}
