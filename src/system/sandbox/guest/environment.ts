import { FIXED_TIME } from "../protocol.ts";
import { state, world } from "./state.ts";
import { installStandIns } from "./unavailable.ts";

const CONSOLE = "log info warn error debug trace dir table group groupCollapsed groupEnd time timeEnd count assert";

function fromEnvironment<Value>(value: Value): Value {
  state.readEnvironment = true;
  return value;
}

function fixRandomness(): void {
  let seed = 1;
  Math.random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return fromEnvironment(seed / 2_147_483_647);
  };
}

function fixClock(): void {
  Date.now = () => fromEnvironment(FIXED_TIME);
  world.performance = { now: () => fromEnvironment(0) };
  const fixed = new Proxy(Date, {
    apply: (real) => fromEnvironment(real()),
    construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [real.now()], target),
  });
  Date.prototype.constructor = fixed;
  world.Date = fixed;
}

/** QuickJS has no locales, so these answer differently from Node. */
function watchLocales(): void {
  for (const { prototype } of [Number, Date, String]) {
    const methods = prototype as unknown as Record<string, () => unknown>;
    const names = Object.getOwnPropertyNames(prototype).filter((name) => /^toLocale.*String|^localeCompare/.test(name));
    for (const name of names) {
      methods[name] = new Proxy(methods[name] as () => unknown, {
        apply: (real, self, args) => fromEnvironment(Reflect.apply(real, self, args)),
      });
    }
  }
}

export function installEnvironment(): void {
  fixRandomness();
  fixClock();
  watchLocales();
  installStandIns(world);
  world.global = world;
  world.queueMicrotask = (job: () => void) => void Promise.resolve().then(job);
  world.console = Object.fromEntries(
    CONSOLE.split(" ").map((name) => [name, (...args: unknown[]) => state.record?.(`console.${name}`, args)]),
  );
}
