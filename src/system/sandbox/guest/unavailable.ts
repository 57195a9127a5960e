import { state, stop } from "./state.ts";

const FILES = "files";
const NETWORK = "the network";
const PROCESS = "the process";
const TIMERS = "a timer";

function table(groups: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(groups).flatMap(([what, names]) => names.split(" ").map((name) => [name, what])));
}

const IO_MODULES = table({
  [FILES]: "fs sqlite",
  [NETWORK]: "net http https http2 dgram dns tls",
  [PROCESS]: "process child_process cluster worker_threads os readline tty inspector v8 vm",
  [TIMERS]: "timers",
});

const IO_GLOBALS = table({
  [NETWORK]: "fetch WebSocket XMLHttpRequest EventSource",
  [PROCESS]: "process",
  [TIMERS]: "setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate",
});

/** Node has these and QuickJS does not. Were they left undefined, code that tests for them would go another way. */
const MISSING_GLOBALS =
  "AbortController AbortSignal Atomics Blob BroadcastChannel Buffer CustomEvent DOMException Event EventTarget File " +
  "FormData Headers Intl MessageChannel ReadableStream Request Response TextDecoder TextEncoder TransformStream URL " +
  "URLSearchParams WebAssembly WritableStream atob btoa crypto navigator structuredClone";

/** What a module's top level may do with a stand-in: hold its members, also call them, or nothing. */
type Leeway = "members" | "calls" | "none";

const standIns = new WeakSet<object>();

export function isStandIn(value: object): boolean {
  return standIns.has(value);
}

/** Stops the run when it is used, so that only the functions that need it are lost. */
function standIn(name: string, reach: string | undefined, leeway: Leeway, isModule = false): object {
  const refuse = (used: string): never =>
    stop(reach ? `it reaches for ${reach} (${used})` : `it needs ${used}, which the sandbox does not have`);
  const guess = (used: string, isAllowed: boolean): object => {
    if (!isAllowed || state.loading === 0) return refuse(used);
    state.hasGuessed = true;
    return standIn(used, reach, leeway);
  };
  const call = (): object => guess(name, leeway === "calls");
  const proxy = new Proxy(function standsIn() {}.bind(undefined), {
    get(_, key) {
      if (isModule && key === "__esModule") return true;
      if (isModule && key === "default") return standIn(name, reach, leeway);
      if (typeof key === "symbol") return refuse(name);
      return guess(`${name}.${key}`, leeway !== "none");
    },
    apply: call,
    construct: call,
    set: () => Boolean(call()),
    has: () => refuse(name),
    ownKeys() {
      guess(name, leeway !== "none");
      return [];
    },
  });
  standIns.add(proxy);
  return proxy;
}

export function unavailableModule(specifier: string): object {
  const reach = IO_MODULES.get(specifier.replace(/^node:|\/.*/g, ""));
  return standIn(specifier, reach, reach ? "members" : "calls", true);
}

export function unavailableValue(name: string): object {
  return standIn(name, undefined, "calls");
}

export function installStandIns(world: Record<string, unknown>): void {
  for (const [name, reach] of IO_GLOBALS) world[name] = standIn(name, reach, "none");
  for (const name of MISSING_GLOBALS.split(" ")) world[name] = unavailableValue(name);
}
