import { TrueupError } from "../../model/errors.ts";
import type { Envelope } from "../../skills/protocol.ts";
import { makeFolder } from "../../system/atomic-write.ts";
import { withScratch } from "../../system/processes/reaper.ts";
import { continueRun, startRun } from "./lifecycle.ts";
import { readManifest } from "./manifest.ts";
import type { Position } from "./position.ts";
import { Replayer } from "./replayer.ts";
import { openSkill } from "./skill-folder.ts";
import type { Stubs } from "./supervisor.ts";

export type { Position } from "./position.ts";

export interface Drive extends Stubs {
  dir: string;
  /** Where the run is started, which decides the repository that it is for. By default, the current folder. */
  cwd?: string;
  input?: unknown;
  /** Its `.yield/runs/` gets the log. By default, a temporary folder that is removed afterwards. */
  stateDir?: string;
  /** The result for a question or an agent task. */
  answer(request: Envelope): Promise<unknown>;
}

/** Runs a skill to its end, as `run` and `respond` would. A refused answer throws, with the refusal as its code. */
export function driveSkill({ dir, cwd = process.cwd(), input, stateDir, answer, ...stubs }: Drive): Promise<Position> {
  const drive = async (state: string): Promise<Position> => {
    makeFolder(state, { disposable: true });
    const skill = openSkill(dir, cwd, state);
    let position = await startRun(skill, input === undefined ? undefined : JSON.stringify(input), stubs);
    while (position.status === "waiting" && position.request) {
      if (position.error) throw new TrueupError(position.error);
      const { request } = position;
      const result = JSON.stringify((await answer(request)) ?? null);
      position = await continueRun(skill, position.run_id, {
        response: { sequence: request.sequence, status: "completed", result },
        stubs,
      });
    }
    // The steps after the last answer have run only once so far, and a later `replay` would run them again.
    const isOwnEnding = ["completed", "blocked", "refused"].includes(position.status);
    const mismatch =
      isOwnEnding &&
      (await new Replayer(skill.dir, readManifest(skill.dir)).verify(skill.runs.read(position.run_id).state));
    if (!mismatch) return position;
    const hint =
      "Take the time, randomness and anything else that can vary from the context: now, random or a command.";
    throw new TrueupError({ code: "diverged", message: `The run cannot be replayed. ${mismatch.reason}`, hint });
  };
  return stateDir === undefined ? withScratch("trueup-run-", drive) : drive(stateDir);
}
