import { decode, encode, Unstorable } from "./codec.ts";
import { type Entry, isGenerator } from "./declaration.ts";
import type { Trouble } from "./protocol.ts";

/** What the sandbox offers to scripts. */
export const { __trueup: sandbox } = globalThis as unknown as { __trueup: Offered };

interface Offered {
  ready(id: string): Promise<string>;
  load(id: string): Record<string, unknown>;
  caught(error: unknown): void;
}

export interface Successor {
  value: unknown;
  text: string;
}

/** A result, or a promise of one only where the spec's code is asynchronous: promises are slow in QuickJS. */
export type Soon<Result> = Result | Promise<Result>;

class Misuse extends Error {}

let usedRandomness = false;
const { random } = Math;
Math.random = () => {
  usedRandomness = true;
  return random();
};

export function describeError(error: unknown): string {
  sandbox.caught(error);
  return error instanceof Error || typeof error !== "object" ? String(error) : JSON.stringify(error);
}

function troubleOf(error: unknown): Trouble {
  if (error instanceof Misuse) return { trouble: error.message };
  if (error instanceof Unstorable) return { trouble: `gave a state that holds ${error.message}` };
  return { trouble: `threw ${describeError(error).slice(0, 500)}` };
}

function guarded<Result>(call: () => Soon<Result>): Soon<Result | Trouble> {
  usedRandomness = false;
  try {
    const result = call();
    return result instanceof Promise ? result.catch(troubleOf) : result;
  } catch (error) {
    return troubleOf(error);
  }
}

function refuseRandomness(): void {
  if (usedRandomness) throw new Misuse("calls Math.random. To explore a choice, return an array of its outcomes");
}

const kindOf = (value: unknown): string =>
  value === null || value === undefined
    ? String(value)
    : Array.isArray(value)
      ? "an array"
      : typeof value === "object"
        ? "an object"
        : `a ${typeof value}`;

function asBoolean(answer: unknown): boolean {
  refuseRandomness();
  if (typeof answer !== "boolean") throw new Misuse(`gave ${kindOf(answer)}, where true or false was expected`);
  return answer;
}

export function holds({ body, owner }: Entry, state: unknown): Soon<boolean | Trouble> {
  return guarded(() => {
    const answer = body.call(owner, state);
    return answer instanceof Promise ? answer.then(asBoolean) : asBoolean(answer);
  });
}

/** `text` is that of `state` before the call, by which a change to it is noticed. */
export function successors({ guard, body, owner }: Entry, state: unknown, text: string): Soon<Successor[] | Trouble> {
  const act = (isEnabled: unknown): Soon<Successor[]> => {
    refuseRandomness();
    if (!isEnabled) return [];
    const result = body.call(owner, state);
    return result instanceof Promise
      ? result.then((given) => statesIn(given, state, text))
      : statesIn(result, state, text);
  };
  return guarded(() => {
    const isEnabled = guard ? guard.call(owner, state) : true;
    return isEnabled instanceof Promise ? isEnabled.then(act) : act(isEnabled);
  });
}

/** A generator may have gone on changing the object that it yielded. */
export function asYielded({ value, text }: Successor): Successor {
  return { value: encode(value) === text ? value : decode(text), text };
}

function statesIn(result: unknown, state: unknown, before: string): Successor[] {
  const isNone = (value: unknown) =>
    value === null || value === undefined || (value === false && typeof state !== "boolean");
  const found: Successor[] = [];
  const add = (value: unknown) => {
    if (typeof value !== typeof state || Array.isArray(value)) {
      throw new Misuse(`gave ${kindOf(value)} as the next state of ${kindOf(state)}`);
    }
    found.push({ value, text: encode(value) });
  };
  if (
    Array.isArray(result) ||
    (typeof (result as Iterator<unknown> | undefined)?.next === "function" && isGenerator(result))
  ) {
    for (const value of result) if (!isNone(value)) add(value);
  } else if (!isNone(result)) add(result);
  else if (result !== null) {
    const text = encode(state);
    if (text !== before && result === false)
      throw new Misuse("changed the state and gave false. Return the state, or null");
    if (text !== before) found.push({ value: state, text });
  }
  refuseRandomness();
  return found;
}
