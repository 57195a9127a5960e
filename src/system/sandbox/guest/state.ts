// Everything in this folder runs inside QuickJS, before the project's code.
import type { Lent } from "../protocol.ts";

export const world = globalThis as unknown as Record<string, unknown>;

export const lent = world.__lent as Lent;
delete world.__lent;

export const state = {
  /** How many modules are running their top level. */
  loading: 0,
  /** While sealed, a module that is not loaded yet stops the run. */
  isSealed: false,
  /** A module's top level used something unavailable, and went on with a stand-in. */
  hasGuessed: false,
  /** The clock, randomness or the locale was read. */
  readEnvironment: false,
  /** Where prints go during an observed call. */
  record: undefined as ((name: string, args: unknown[]) => void) | undefined,
};

export function stop(reason: string, needs?: string): never {
  if (needs === undefined) lent.stop(reason);
  else lent.stop(reason, needs);
  throw new Error(reason);
}
