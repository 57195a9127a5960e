import { createRequire } from "node:module";

/**
 * V8 accepts compiled code, Node's own included, only under the flags that it was made with. So each change is noted
 * with its opposite, where the launcher's copy of this module sees it too.
 */
const CHANGED = Symbol.for("trueup.engineFlags");
const shared = globalThis as { [CHANGED]?: { set(flags: string): void; opposites: Map<string, string | undefined> } };

/** After a flag that has no `opposite`, nothing more is loaded from a compiled cache or saved to one. */
export function setEngineFlag(flag: string, opposite?: string): void {
  // The first way is the quicker, and arrived in Node 20.16.
  const v8 = process.getBuiltinModule?.("node:v8") ?? createRequire(process.execPath)("node:v8");
  shared[CHANGED] ??= { set: v8.setFlagsFromString, opposites: new Map() };
  shared[CHANGED].set(flag);
  shared[CHANGED].opposites.set(flag, opposite);
}

/** For a run of seconds over trees, where V8 optimising in these ways takes a core for longer than it saves. */
export function optimiseLessEagerly(): void {
  setEngineFlag("--max-inlined-bytecode-size-cumulative=150", "--max-inlined-bytecode-size-cumulative=920");
  setEngineFlag("--no-turbo-inline-array-builtins", "--turbo-inline-array-builtins");
  setEngineFlag("--no-turbo-loop-peeling", "--turbo-loop-peeling");
}

export function canRestoreFlags(): boolean {
  return ![...(shared[CHANGED]?.opposites.values() ?? [])].includes(undefined);
}

/** Runs `work`, which must run no WebAssembly, under the flags that the process started with. */
export function withStartingFlags<Result>(work: () => Result): Result {
  const changed = shared[CHANGED];
  if (!changed || !canRestoreFlags()) return work();
  changed.set([...changed.opposites.values()].join(" "));
  try {
    return work();
  } finally {
    changed.set([...changed.opposites.keys()].join(" "));
  }
}
