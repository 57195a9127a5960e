import fs from "node:fs";
import { inspect, types } from "node:util";
import { abort, reserveStdout } from "./channel.ts";
import { Context } from "./context.ts";
import type { Journal } from "./protocol.ts";
import { Replay } from "./replay.ts";

/** Throw it where no context is at hand. Prefer `ctx.blocked`, which cannot be caught. */
export class Blocked extends Error {
  get reason(): string {
    return this.message;
  }
}

/** Throw it where no context is at hand. Prefer `ctx.refused`, which cannot be caught. */
export class Refused extends Error {
  get reason(): string {
    return this.message;
  }
}

const STRAGGLER_WAIT_MS = 2000;

// On import, because a program may print before it defines its skill.
if (process.env.YIELD_JOURNAL) reserveStdout();

function readJournal(): Journal {
  const path = process.env.YIELD_JOURNAL;
  if (!path) abort(2, "This program is a skill. Start it with: trueup skill run DIR");
  try {
    const journal = JSON.parse(fs.readFileSync(path, "utf8"));
    return { ...journal, entries: journal.entries ?? [] };
  } catch (error) {
    abort(2, `The journal ${path} cannot be read: ${error}`);
  }
}

/** Runs a skill and ends the process. What the program returns, or its promise gives, is the run's result. */
export function defineSkill(program: (ctx: Context) => unknown): void {
  const replay = new Replay(readJournal());
  const ctx = new Context(replay);
  let whenIdle = (): never => abort(1, "The skill awaits a promise that never settles.");
  const complete = (result: unknown): void => {
    if (types.isGeneratorObject(result))
      abort(1, "A skill is a plain or an async function. A generator's body never ran.");
    // Work that was not awaited may still hold an approval, so it is given time to show itself.
    replay.hasReturned = true;
    whenIdle = () => replay.finish({ status: "completed", result });
    setTimeout(whenIdle, STRAGGLER_WAIT_MS).unref();
  };
  const stop = (error: unknown): never => {
    if (error instanceof Blocked) ctx.blocked(error.reason);
    if (error instanceof Refused) ctx.refused(error.reason);
    abort(1, inspect(error));
  };
  process.on("beforeExit", () => whenIdle());
  // Not at once: the rest of the module, with any constants declared below this call, is evaluated first.
  Promise.resolve(ctx).then(program).then(complete).catch(stop);
}
