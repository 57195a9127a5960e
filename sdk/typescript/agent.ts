// `trueup/agent`: lets a re-drive answer for a tool that runs inside the agent. See docs/agent-recording.md.
import { AsyncLocalStorage } from "node:async_hooks";

interface Reply {
  result?: unknown;
  error?: { name?: string; message: string };
}

/** Shared with the preload, which leaves a tool's own HTTP calls out of the run. */
const INSIDE_TOOL = Symbol.for("trueup.insideTool");
const shared = globalThis as { [INSIDE_TOOL]?: AsyncLocalStorage<boolean> };
shared[INSIDE_TOOL] ??= new AsyncLocalStorage();
const insideTool = shared[INSIDE_TOOL];

const ERROR_CLASSES = [TypeError, RangeError, SyntaxError, ReferenceError, URIError];
/** Frameworks pass a tool their own context after its arguments, and it differs on every run. */
const CONTEXT_KEYS = ["toolCallId", "abortSignal", "signal", "context", "configurable"];

/**
 * Under `trueup agent record`, the function runs and its result is stored. In a re-drive it never runs: the stored
 * result is returned, or the call fails. Anywhere else it just runs. Arguments and results must be JSON.
 */
export function tool<Args extends unknown[], Result>(
  name: string,
  run: (...args: Args) => Result,
): (...args: Args) => Promise<Awaited<Result>> {
  if (typeof name !== "string" || typeof run !== "function") throw new TypeError("Write: tool(name, function)");
  return async function (this: unknown, ...args): Promise<Awaited<Result>> {
    const capture = process.env.TRUEUP_CAPTURE;
    if (!capture || insideTool.getStore()) return await run.apply(this, args);
    const { address } = JSON.parse(capture) as { address: string };
    const asked = { channel: "function", tool: name, arguments: jsonOf(argumentsIn(args)) };
    const { call, reply } = await post(`${address}/call`, asked);
    if (reply !== undefined) return replayed(JSON.parse(reply)) as Awaited<Result>;
    const report = (outcome: Reply): Promise<unknown> => post(`${address}/reply`, { call, reply: jsonOf(outcome) });
    let result: Awaited<Result>;
    try {
      result = await insideTool.run(true, () => run.apply(this, args));
    } catch (error) {
      await report({
        error: error instanceof Error ? { name: error.name, message: error.message } : { message: String(error) },
      });
      throw error;
    }
    await report({ result });
    return result;
  };
}

/** `{ signal: "SIGKILL" }` and `{ context: "billing" }` are options of the tool's own, and must be compared. */
function isContext(arg: unknown): boolean {
  if (typeof arg !== "object" || arg === null) return false;
  const isPlain = Object.getPrototypeOf(arg) === Object.prototype;
  const isOption = (key: string): boolean =>
    isPlain && key !== "toolCallId" && ["string", "number"].includes(typeof Reflect.get(arg, key));
  return CONTEXT_KEYS.some((key) => key in arg && !isOption(key));
}

function argumentsIn(args: unknown[]): unknown {
  const own = isContext(args[1]) ? args.slice(0, 1) : args;
  return own.length > 1 ? own : (own[0] ?? {});
}

function jsonOf(value: unknown): string {
  return JSON.stringify(value, (_, item) =>
    typeof item === "bigint" ? String(item) : item instanceof Map || item instanceof Set ? [...item] : item,
  );
}

function replayed({ result, error }: Reply): unknown {
  if (!error) return result;
  const failure = new (ERROR_CLASSES.find(({ name }) => name === error.name) ?? Error)(error.message);
  if (error.name && failure.name !== error.name) failure.name = error.name;
  throw failure;
}

async function post(url: string, message: object): Promise<{ call?: number; reply?: string }> {
  const response = await fetch(url, { method: "POST", body: JSON.stringify(message) });
  return (await response.json()) as { call?: number; reply?: string };
}
