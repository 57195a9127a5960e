/** Field names, from the state down to one of its parts. The empty path is the whole state. */
export type Path = readonly string[];

/** Upper bounds, from the source alone. Code that is not understood has the whole state as its footprint. */
export interface Footprints {
  /** For each invariant, the parts on which its answer may depend. */
  reads: Path[][];
  /** For each action, the parts that it may change. */
  writes: Path[][];
}

export const EVERYTHING: Path[] = [[]];

/** The parts that the invariant reads, if no action can change any of them. */
export function untouchedReads({ reads, writes }: Footprints, invariant: number): string[] | undefined {
  const read = reads[invariant] ?? EVERYTHING;
  // One that reads nothing is a probe for counting states, which a proof would cut short.
  if (read.length === 0) return undefined;
  if (writes.flat().some((written) => read.some((path) => overlap(path, written)))) return undefined;
  return [...new Set(read.map((path) => path.join(".") || "the state"))];
}

function overlap(a: Path, b: Path): boolean {
  return a.every((field, index) => index >= b.length || field === b[index]);
}
