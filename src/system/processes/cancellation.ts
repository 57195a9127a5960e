import { AsyncLocalStorage } from "node:async_hooks";
import { setMaxListeners } from "node:events";

/** The work was stopped while a command ran, so how the command ended says nothing about it. */
export class Interrupted extends Error {}

/** Not a parameter, since every layer between a front door and a child process would have to pass it on. */
const current = new AsyncLocalStorage<AbortSignal>();

/** Runs one of a server's calls. When `signal` aborts, what the call has started is stopped, and the other calls go on. */
export function cancellable<Result>(signal: AbortSignal, work: () => Result): Result {
  // A check may wait on many commands at once.
  setMaxListeners(0, signal);
  return current.run(signal, work);
}

export function cancellationSignal(): AbortSignal | undefined {
  return current.getStore();
}

export function throwIfCancelled(): void {
  if (current.getStore()?.aborted) throw new Interrupted("The call was cancelled.");
}

/** Calls `stop` when this call is cancelled, or at once if it has been. Returns a function that withdraws it. */
export function onCancellation(stop: () => void): () => void {
  const signal = current.getStore();
  if (signal?.aborted) stop();
  else signal?.addEventListener("abort", stop);
  return () => signal?.removeEventListener("abort", stop);
}
