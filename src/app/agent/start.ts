import fs from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { isSecretVariable } from "../../agent/capture/secrets.ts";
import type { InputPiece, Recording } from "../../agent/recording.ts";
import { TrueupError } from "../../model/errors.ts";
import { type RunHeading, RunWriter } from "../../store/runs/run-writer.ts";
import { confinedPath } from "../../store/workspace/layout.ts";
import { FOLDER_PREFIX, UNCAPTURED_FILE } from "../../system/capture/address.ts";
import { agentEnvironment } from "../../system/capture/agent-environment.ts";
import { AgentInput } from "../../system/capture/agent-input.ts";
import { type AgentOutput, AgentProcess, type Exit } from "../../system/capture/agent-process.ts";
import { baseUrlsFor } from "../../system/capture/base-urls.ts";
import { CaptureProxy } from "../../system/capture/proxy.ts";
import { type Variables, variablesFor } from "../../system/capture/variables.ts";
import { readText } from "../../system/files.ts";
import { onCancellation, throwIfCancelled } from "../../system/processes/cancellation.ts";
import { Reaper } from "../../system/processes/reaper.ts";
import { type AgentProject, scrubberFor } from "./project.ts";
import { type Policy, Traffic } from "./start-traffic.ts";

export interface Launch {
  /** A recorded run, or just a command. */
  agent: Pick<Recording, "command" | "cwd" | "baseUrls" | "keyVariables">;
  policy: Policy;
  input: Readable | readonly InputPiece[];
  output: AgentOutput;
  /** Where to store this run. */
  store?: { folder: string } & Pick<RunHeading, "id" | "redriveOf">;
  /** Called on Ctrl-C and its like, once the run is on the disk. */
  onInterrupt?(): void;
}

export interface Ending {
  exit: Exit;
  /** Why trueup killed the agent. */
  stoppedBy?: "policy" | "timeout";
  /** The end of its output, if that was hidden. */
  output: string;
  input: InputPiece[];
}

/** SDKs refuse to start without a key. */
const STAND_IN_KEY = "trueup-stand-in-key";
const USUAL_KEYS = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"];
/** How long a re-driven agent may go without a call, unless the config sets a timeout. */
export const IDLE_SECONDS = 120;

/** Runs an agent behind the proxy until it ends or the policy stops it. Nothing that it started is left running. */
export async function startAgent(project: AgentProject, launch: Launch): Promise<Ending> {
  throwIfCancelled();
  const { agent, policy, store } = launch;
  const cwd = agentFolder(project, agent.cwd);
  const own = variablesFor(project.root, cwd);
  const keys = policy.isLive ? {} : keysFor(agent, own);
  const variables = { ...own, ...keys };
  const scrubber = scrubberFor(project, variables);
  const bases = baseUrlsFor(own, agent.baseUrls);
  const baseUrls = Object.fromEntries(
    bases.filter(({ source }) => source !== "default").map(({ name, url }) => [name, url]),
  );
  const command = agent.command.map((word) =>
    word.replace(/\[REDACTED:(\w+)\]/g, (mark, name) =>
      isSecretVariable(name) ? (variables[name] ?? STAND_IN_KEY) : mark,
    ),
  );

  const writer = store && new RunWriter(store.folder, { ...store, command, cwd: agent.cwd, baseUrls }, scrubber);
  let child: AgentProcess | undefined;
  let input: AgentInput | undefined;
  let deadline: NodeJS.Timeout | undefined;
  let stoppedBy: Ending["stoppedBy"];
  const failures: unknown[] = [];
  const stop = (reason: Ending["stoppedBy"] = "policy"): void => {
    stoppedBy ??= reason;
    child?.kill();
  };
  const onAnswered = (): void => {
    input?.callAnswered();
    if (project.config.timeout === undefined) deadline?.refresh();
  };
  const traffic = new Traffic({ project, policy, scrubber, bases, writer, onAnswered, stop });
  const proxy = new CaptureProxy({
    request: async (proxied) => (stoppedBy ? { kind: "hold" } : traffic.request(proxied)),
    message: async (topic, text) => (stoppedBy ? undefined : traffic.message(topic, text)),
    stray: (target) => policy.isLive || stoppedBy || traffic.uncaptured(target),
    failed: (error) => {
      failures.push(error instanceof RangeError ? tooLarge() : error);
      stop();
    },
  });
  const finish = (exit?: Exit): void => {
    clearTimeout(deadline);
    proxy.close();
    input?.close();
    writer?.close({ input: input?.pieces, exit, keyVariables: scrubber.keyVariables() });
  };

  const onInterrupt = (): void => {
    stop();
    finish();
    launch.onInterrupt?.();
  };
  const reaper = new Reaper({ prefix: FOLDER_PREFIX, onInterrupt });
  const folder = reaper.scratch;
  try {
    await proxy.listen();
    const env = agentEnvironment({ address: proxy.address, folder, isLive: policy.isLive }, bases, keys);
    child = await AgentProcess.start(command, cwd, env, launch.output);
    reaper.watch(child.pid);
    input = new AgentInput(child.input);
    if (launch.input instanceof Readable) input.passOn(launch.input);
    else input.replay(launch.input, () => proxy.isWaiting);
    const timeOut = (): unknown =>
      project.config.timeout === undefined && proxy.isWaiting ? deadline?.refresh() : stop("timeout");
    if (!policy.isLive)
      deadline = setTimeout(timeOut, Math.min((project.config.timeout ?? IDLE_SECONDS) * 1000, 2 ** 31 - 1));
    const exit = await child.exited.finally(onCancellation(() => stop()));
    reaper.release(child.pid);
    throwIfCancelled();
    finish(stoppedBy ? undefined : exit);
    if (failures.length > 0) throw failures[0];
    const ending = { exit, stoppedBy, output: scrubber.text(child.outputTail), input: input.pieces };
    child = undefined;
    for (const target of new Set(readText(join(folder, UNCAPTURED_FILE))?.match(/.+/g))) traffic.uncaptured(target);
    return ending;
  } finally {
    reaper.close();
    finish();
  }
}

/** A string with millions of escapes, or JSON nested thousands deep, exhausts the stack. */
function tooLarge(): TrueupError {
  return new TrueupError({
    code: "too-large",
    message: "The agent sent or received a body that is too large or too deeply nested to be read.",
    hint: "List its address under agent.skipUrls in .trueup/config.yaml, or make that call inside tool().",
  });
}

export function agentFolder({ root }: AgentProject, cwd: string): string {
  const folder = confinedPath(root, cwd);
  if (fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new TrueupError({
    code: "cannot-start",
    message: `The agent was recorded in ${cwd}, and that folder is gone.`,
    hint: "Restore the folder, or record the agent again.",
  });
}

/** Only the variables that were set then: an agent may choose its provider by which key it finds. */
function keysFor({ keyVariables = USUAL_KEYS }: Launch["agent"], own: Variables): Variables {
  return Object.fromEntries(keyVariables.filter(isSecretVariable).map((name) => [name, own[name] || STAND_IN_KEY]));
}
