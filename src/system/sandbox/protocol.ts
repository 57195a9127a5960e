import type { MessagePort } from "node:worker_threads";

/** Where sandboxed code gets its modules. It can see nothing else. */
export interface ModuleHost {
  /** The id of the module that a specifier names, or undefined if it is not available. */
  resolve(specifier: string, importer: string): ResolvedModule | undefined;
  /** The module as CommonJS, or why it cannot be had. */
  source(id: string): { code: string } | { problem: string };
}

export interface ResolvedModule {
  id: string;
  /** With these names of its exports, it is loaded only when one of them is first used. */
  lazyExports?: string[];
}

export type Outcome =
  /** `work` is what it took to parse and run, in units of about a microsecond. */
  | { ending: "returned"; value: string; work?: number }
  | { ending: "threw"; error: string }
  /** `needs` is a module that sealed code asked for. Load it, and try again. */
  | { ending: "stopped"; reason: string; needs?: string };

export interface Evaluation {
  /** Each is a script whose value is a string, or a promise of one. */
  scripts: string[];
  /** For each script. A unit is 10,000 jumps and calls, or about 0.4 ms. */
  fuel: number;
  /** The saved state that each script starts from. Without it, each goes on from the last. */
  from?: string;
}

export type Request = ({ kind: "evaluate" } & Evaluation) | { kind: "save"; name: string };

export type Question = { kind: "resolve"; specifier: string; importer: string } | { kind: "source"; id: string };

export interface Done {
  kind: "done";
  /** They end at the first that was stopped. */
  outcomes: Outcome[];
  /** Counted, in units of about a microsecond. */
  work: number;
  /** The engine itself gave way, so the worker must be replaced. */
  isBroken?: boolean;
}

export type Reply = Question | Done | { kind: "failed"; message: string };

/** What the engine lends to the code in guest/, and to no other. */
export interface Lent {
  /** Takes a `Question` and gives the answer, both as JSON. */
  ask(question: string): string;
  /** Evaluates a script under a file's name. */
  compile(code: string, name: string): unknown;
  /** Ends the run, whatever the code does next. */
  stop(reason: string, needs?: string): void;
}

export interface WorkerSetup {
  port: MessagePort;
  /** Indexed by `SIGNAL`. */
  signals: Int32Array;
  memoryMiB: number;
}

/** Messages sent to each side, and scripts begun. */
export const SIGNAL = { toWorker: 0, toHost: 1, progress: 2 } as const;

/** The saved state in which nothing has been loaded. */
export const START = "start";

/** 2020-01-01T00:00:00Z. */
export const FIXED_TIME = 1_577_836_800_000;

export const REASONS = {
  // One wording for fuel and for the clock, so that a report does not depend on which came first.
  time: "it did not finish within the time limit",
  memory: "it went over the memory limit",
  stack: "it recursed past the stack limit",
  pending: "it waits for a promise that never settles",
} as const;

/** What `__trueup.observe` saw of one call. */
export interface Observation {
  /** `unmade`: building the inputs threw, so there was no call. */
  ending: "returned" | "threw" | "unmade";
  result: string;
  /** The marks that instrumented code made in `__reached`. */
  reached: number[];
  effects?: string;
  touched?: number[];
  isOpaque?: boolean;
  readEnvironment?: boolean;
  /** The same call, made again in the state that it left, gave something else. */
  leftState?: boolean;
  /** A module's top level used a stand-in, the clock or randomness. */
  loadWasInexact?: boolean;
}
