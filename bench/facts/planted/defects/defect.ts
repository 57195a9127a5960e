import type { Plot } from "../plot.ts";

/** A scenario with a sound and a faulty version. The sound one is also used as a look-alike. */
export interface Defect {
  id: string;
  /** The kinds of finding that state it. The first is its family. */
  kinds: [string, ...string[]];
  /** Whether its parts lie in several files. */
  isSpread?: true;
  /** Gives the field or parameter at fault, if the defect is about one. */
  // biome-ignore lint/suspicious/noConfusingVoidType: most scenarios end without a return
  write(plot: Plot): { field?: string; param?: string } | void;
}
