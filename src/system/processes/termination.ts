const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const cleanups = new Set<() => void>();

function forget(cleanup: () => void): void {
  cleanups.delete(cleanup);
  if (cleanups.size === 0) for (const signal of SIGNALS) process.off(signal, onSignal);
}

function onSignal(signal: NodeJS.Signals): void {
  for (const cleanup of cleanups) {
    cleanup();
    forget(cleanup);
  }
  // Die of the signal, as without this handler, unless a program that embeds us handles it too.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}

/** Calls `cleanup` on Ctrl-C and its like, before this process dies. Returns a function that withdraws it. */
export function onTermination(cleanup: () => void): () => void {
  if (cleanups.size === 0) for (const signal of SIGNALS) process.on(signal, onSignal);
  cleanups.add(cleanup);
  return () => forget(cleanup);
}
