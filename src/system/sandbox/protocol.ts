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
  { ending: "returned"; value: string } | { ending: "threw"; error: string } | { ending: "stopped"; reason: string };

export interface Evaluation {
  /** Each is a script whose value is a string, or a promise of one. */
  scripts: string[];
  /** For each script. A unit is 10,000 jumps and calls, or about a third of a millisecond. */
  fuel: number;
  /** The saved state that each script starts from. Without it, each goes on from the last. */
  from?: string;
}

export type Request = ({ kind: "evaluate" } & Evaluation) | { kind: "save"; name: string };

export type Question = { kind: "resolve"; specifier: string; importer: string } | { kind: "source"; id: string };

export type Reply =
  Question | { kind: "done"; outcomes: Outcome[]; work: number } | { kind: "failed"; message: string };

export interface WorkerSetup {
  port: MessagePort;
  /** Indexed by `SIGNAL`. */
  signals: Int32Array;
  memoryMiB: number;
}

/** Messages sent to each side, and scripts begun. */
export const SIGNAL = { toWorker: 0, toHost: 1, progress: 2 } as const;

/** One wording for fuel and for the clock, so that a report does not depend on which came first. */
export const DID_NOT_FINISH = "it did not finish within the limit";
