import { type Observation, REASONS } from "../protocol.ts";
import { Describer } from "./describe.ts";
import { state, stop, world } from "./state.ts";

const MOST_EFFECTS = 200;
const MOST_YIELDS = 64;
const GENERATORS = ["[object Generator]", "[object AsyncGenerator]"];
const InternalError = world.InternalError as ErrorConstructor;
const { stringify } = JSON;

/** Errors that come from the sandbox, and not from the code, end the run even when the code catches them. */
export function caught(error: unknown): void {
  if (error instanceof InternalError) stop(error.message === "stack overflow" ? REASONS.stack : REASONS.memory);
  if (error instanceof ReferenceError && error.message.endsWith(" is not defined"))
    stop(`it needs ${error.message.split(" ")[0]?.replaceAll("'", "")}, which the sandbox does not have`);
}

/** Inputs stay as plain text, so a callback in them is found afterwards, and watched from there. */
function watched(value: unknown, onCall: (path: string, args: unknown[]) => void, path = "", depth = 0): unknown {
  if (typeof value === "function") {
    return (...args: unknown[]) => {
      onCall(path, args);
      return value(...args);
    };
  }
  if (typeof value !== "object" || value === null || depth > 4) return value;
  if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return value;
  const fields = value as Record<string, unknown>;
  for (const key of Object.keys(fields)) fields[key] = watched(fields[key], onCall, `${path}.${key}`, depth + 1);
  return value;
}

async function drained(generator: AsyncIterable<unknown>, describer: Describer): Promise<unknown[]> {
  const items: unknown[] = [];
  // What it returns at the end, and does with values that are sent in, is not seen.
  describer.isOpaque = true;
  for await (const item of generator) if (items.push(item) >= MOST_YIELDS) break;
  return items;
}

const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

type Call = (...inputs: unknown[]) => unknown;

async function ended(call: Call, inputs: unknown[], describer: Describer): Promise<["returned" | "threw", string]> {
  let result: unknown;
  try {
    result = call(...inputs);
    if (result instanceof Promise) result = await result;
    else if (isObject(result) && GENERATORS.includes(Object.prototype.toString.call(result)))
      result = await drained(result as AsyncIterable<unknown>, describer);
  } catch (error) {
    caught(error);
    return ["threw", describer.describe(error)];
  }
  return ["returned", describer.describe(result)];
}

/** Makes the inputs, calls with them, and gives an `Observation` as JSON. */
export async function observe(make: () => unknown[], call: Call, callsAgain: boolean): Promise<string> {
  state.isSealed = true;
  const loadWasInexact = state.hasGuessed || state.readEnvironment;
  state.readEnvironment = false;
  const describer = new Describer();
  const effects: string[] = [];
  const touched = new Set<number>();
  const record = (name: string, args: unknown[]): void => {
    if (effects.length >= MOST_EFFECTS) describer.isOpaque = true;
    else effects.push(`${name}(${args.map((arg) => describer.describe(arg)).join(", ")})`);
  };
  let inputs: unknown[];
  try {
    inputs = make().map((input, index) =>
      watched(input, (path, args) => {
        touched.add(index);
        record(`input ${index + 1}${path} was called with `, args);
      }),
    );
  } catch (error) {
    caught(error);
    return stringify({ ending: "unmade", result: describer.describe(error), reached: [] } satisfies Observation);
  }
  const pictures = (): string[] => inputs.map((input) => (isObject(input) ? new Describer().describe(input) : ""));
  const before = pictures();
  const reached = {};
  world.__reached = reached;
  state.record = record;
  const [ending, result] = await ended(call, inputs, describer);
  for (const [index, picture] of pictures().entries()) {
    if (picture === before[index]) continue;
    touched.add(index);
    effects.push(`input ${index + 1} became ${picture}`);
  }
  const observation: Observation = {
    ending,
    result,
    reached: Object.keys(reached).map(Number),
    effects: effects.join("; "),
    touched: [...touched],
    isOpaque: describer.isOpaque,
    readEnvironment: state.readEnvironment,
    loadWasInexact,
  };
  if (callsAgain) observation.leftState = (await ended(() => call(...make()), [], new Describer()))[1] !== result;
  return stringify(observation);
}
