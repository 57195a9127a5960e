import { type Found, type Miss, Playback } from "../../agent/capture/playback.ts";
import { isModelCall } from "../../agent/providers/registry.ts";
import type { HttpRequest, HttpResponse } from "../../agent/recording.ts";
import { TrueupError } from "../../model/errors.ts";
import { newRunFolder } from "../../store/runs/run-folders.ts";
import type { AgentOutput } from "../../system/capture/agent-process.ts";
import type { AgentProject } from "./project.ts";
import { openRun, recordAgain, type StoredRun } from "./runs.ts";
import { newRunId } from "./save-runs.ts";
import { type Ending, IDLE_SECONDS, type Launch, startAgent } from "./start.ts";
import { jsonOutcome, type Policy, type RequestDecision } from "./start-traffic.ts";

/** MCP requests that only describe a server. They go to the real one, since today's tools are what is being tested. */
const DESCRIBING =
  /^(?:initialize|server\/discover|(?:tools|prompts|resources|resources\/templates)\/list|prompts\/get)$/;
const REFUSAL = {
  error: { code: -32000, message: "trueup did not execute this call, since the recorded run lacks it." },
};

/** Model requests go to `onModel`. All else is answered from the record, or refused and added to `misses`. */
function modelOnly(playback: Playback, misses: Miss[], onModel: Policy["request"]): Policy {
  // Repeating an answer executes nothing, and is what a read would give.
  const answerIn = <Answer>(found: Found<Answer>): Answer | undefined => {
    if (!found.miss) return found.answer;
    if (!found.usedUp) misses.push(found.miss);
    return found.usedUp;
  };
  return {
    isLive: false,
    request(live, stored) {
      if (isModelCall(live)) return onModel(live, stored);
      return { kind: "answer", outcome: answerIn(playback.request(stored())) ?? jsonOutcome(400, REFUSAL) };
    },
    tool(use, isProtocol) {
      if (isProtocol && DESCRIBING.test(use.tool)) return { kind: "run" };
      return { kind: "answer", reply: answerIn(playback.tool(use, isProtocol))?.reply ?? JSON.stringify(REFUSAL) };
    },
    uncaptured(call) {
      misses.push({ kind: "uncaptured", call });
      return "go on";
    },
  };
}

/** Starts a recorded run's command again, with the input that it had. */
export function restartAgent(
  project: AgentProject,
  run: StoredRun,
  launch: Pick<Launch, "policy" | "output" | "store">,
): Promise<Ending> {
  const { recording } = run;
  if (recording.command.length > 0)
    return startAgent(project, { ...launch, agent: recording, input: recording.input ?? [] });
  const message = `Run ${run.id} holds no command to start.`;
  throw new TrueupError({ code: "cannot-start", message, hint: `Record it again with: ${recordAgain(run)}` });
}

/** Such as "exited with code 1". */
export function endingText({ config }: AgentProject, { exit, stoppedBy }: Ending): string {
  if (stoppedBy === "timeout")
    return config.timeout === undefined
      ? `made no call for ${IDLE_SECONDS} s`
      : `ran past its timeout of ${config.timeout} s`;
  return exit.signal === null ? `exited with code ${exit.code}` : `was killed by ${exit.signal}`;
}

export interface FirstRequest {
  /** With its real address and headers, but no key if only the record names its host. */
  request: HttpRequest;
  /** As a record would hold it. */
  stored: HttpRequest;
  misses: Miss[];
}

/** Starts the agent, and kills it at its first model request, which is never sent. */
export async function firstModelRequest(project: AgentProject, run: StoredRun): Promise<FirstRequest> {
  const misses: Miss[] = [];
  let first: FirstRequest | undefined;
  const policy = modelOnly(new Playback(run.recording, project.config.ignore), misses, (request, stored) => {
    first = { request, stored: stored(), misses };
    return { kind: "stop" };
  });
  const ending = await restartAgent(project, run, { policy, output: "hidden" });
  if (first) return first;
  const refused = misses[0] ? ` The record had no answer to ${misses[0].call}.` : "";
  const output =
    ending.output.trim() && `\nIts output ended with:\n${ending.output.trim().split("\n").slice(-12).join("\n")}`;
  throw new TrueupError({
    code: "no-model-request",
    message: `The agent of run ${run.id} ${endingText(project, ending)} before its first model request.${refused}${output}`,
    hint: `Mend the agent, or record it again with: ${recordAgain(run)}`,
  });
}

export interface DriveOptions {
  /** Makes each model request. After "stop", the agent is killed without a response. */
  ask(request: HttpRequest): Promise<HttpResponse | "stop">;
  /** Model requests in the whole run. */
  maxTurns?: number;
  output?: AgentOutput;
}

export interface Driven {
  /** The new run. It is incomplete if the agent was stopped. */
  run: StoredRun;
  misses: Miss[];
  isCapped: boolean;
  ending: Ending;
}

/** Runs the agent's own loop with the model live, and everything else from the record. */
export async function driveAgent(project: AgentProject, run: StoredRun, options: DriveOptions): Promise<Driven> {
  const { ask, maxTurns = Number.POSITIVE_INFINITY, output = "hidden" } = options;
  const misses: Miss[] = [];
  let turns = 0;
  const onModel = async (request: HttpRequest): Promise<RequestDecision> => {
    const response = ++turns > maxTurns ? "stop" : await ask(request);
    return response === "stop" ? { kind: "stop" } : { kind: "answer", outcome: { response } };
  };
  const policy = modelOnly(new Playback(run.recording, project.config.ignore), misses, onModel);
  const id = newRunId();
  const store = { id, folder: newRunFolder(project.root, id), redriveOf: run.id };
  const ending = await restartAgent(project, run, { policy, output, store });
  return { run: openRun(project, store.folder), misses, isCapped: turns > maxTurns, ending };
}
