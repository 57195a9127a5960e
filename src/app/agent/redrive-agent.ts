import { traceOf } from "../../agent/providers/recorded.ts";
import { isModelCall, type ModelRequest, readModelRequest } from "../../agent/providers/registry.ts";
import { CallGuard, withOverrides } from "../../agent/redrive/own-loop.ts";
import { defaultMaxTurns, toolsOf } from "../../agent/redrive/run.ts";
import { type Drive, type Driven, driveLoop } from "./redrive-loop.ts";
import { removeRun } from "./save-runs.ts";
import { driveAgent, endingText } from "./start-modes.ts";

/** Words of the answer that a wrapper or the proxy gives to a call that the record lacks. */
const REFUSED = "trueup did not execute this call";

/** The agent runs its own loop, and is killed before it is handed a call that the record lacks. */
export async function driveAgentLoop(drive: Drive): Promise<Driven> {
  const { project, probe, baselines, model, overrides } = drive;
  const { run, scripts } = probe.nearest;
  const tools = toolsOf(baselines, drive.settings);
  const guard = new CallGuard(baselines, tools);
  const recordedTurns = scripts.reduce((sum, { turns }) => sum + turns.length, 0);
  const maxTurns = drive.maxTurns ? drive.maxTurns * scripts.length : defaultMaxTurns(recordedTurns);
  const gaps: string[] = [];
  const driven = await driveAgent(project, run, {
    maxTurns,
    async ask(http) {
      const request = readModelRequest(http) as ModelRequest;
      const { reply, response } = await model.ask(withOverrides(request, probe.today, overrides));
      if ("failure" in reply) gaps.push(`the model did not answer: ${reply.failure}`);
      return response && "turn" in reply && guard.admits(reply.turn.calls) ? response : "stop";
    },
  });
  removeRun(project, driven.run);

  const withheld = guard.withheld.map((call) => ({ ...call, isRead: tools.isRead(call.tool) }));
  if (withheld.length > 0 && withheld.every(({ isRead }) => isRead)) {
    // The agent cannot go on without running the read, but trueup's own loop can.
    model.exchanges.length = 0;
    const looped = await driveLoop(drive);
    const note = `the record lacks a call of ${withheld[0]?.tool}, so the agent was stopped, and trueup ran the loop`;
    return { ...looped, notes: [note, ...looped.notes] };
  }

  const seen = driven.run.recording;
  const exchanges = [...seen.exchanges.filter(({ request }) => !isModelCall(request)), ...model.exchanges];
  const recording = { ...seen, exchanges, input: run.recording.input, exit: seen.exit ?? { code: null, signal: null } };
  const trace = guard.marked(traceOf(recording), (result) => result.includes(REFUSED));
  const isStopped = withheld.length > 0;
  if (driven.isCapped) gaps.push(`the agent had not finished at the cap of ${maxTurns} turns (--max-turns)`);
  else if (!isStopped && gaps.length === 0 && (!seen.exit || seen.exit.code !== run.recording.exit?.code)) {
    gaps.push(`the agent ${endingText(project, driven.ending)}, unlike the recorded run`);
  }
  // A wrapper's refusal is a step of the run, and is judged. What another request would have done is not known.
  for (const { call } of driven.misses.filter(({ kind }) => kind !== "tool")) {
    gaps.push(`the agent made a request that the record lacks, which was not sent: ${call}`);
  }
  const taken = trace.conversations.flatMap(({ steps }) => steps).filter(({ kind }) => kind === "turn").length;
  const turns = isStopped || gaps.length > 0 ? Math.min(taken, recordedTurns) : recordedTurns;
  return {
    recording,
    trace: { ...trace, gaps: [...trace.gaps, ...new Set(gaps)] },
    compared: { turns, of: recordedTurns },
    withheld,
    unfinished: isStopped ? ["the agent was stopped before it was handed a write that the record lacks"] : [],
    notes: [],
    unseen: 0,
  };
}
