import type { Readable } from "node:stream";
import * as z from "zod/mini";
import { isModelCall } from "../../agent/providers/registry.ts";
import type { InputPiece, Recording } from "../../agent/recording.ts";
import { TrueupError } from "../../model/errors.ts";
import { counted } from "../../model/wording.ts";
import { markMeantFor, publish } from "../../store/runs/publishing.ts";
import { newRunFolder } from "../../store/runs/run-folders.ts";
import { requireSlug } from "../../store/workspace/slugs.ts";
import { type AgentOutput, portableProgram } from "../../system/capture/agent-process.ts";
import { pathWithin } from "../../system/confinement.ts";
import { type Environment, operation } from "../operation.ts";
import { type RunSummary, summaryOf } from "./list.ts";
import { type AgentProject, openProject } from "./project.ts";
import { openRun, placeOf, requireComplete } from "./runs.ts";
import { newRunId, removeRun } from "./save-runs.ts";
import { type Ending, startAgent } from "./start.ts";
import { endingText } from "./start-modes.ts";
import type { Policy } from "./start-traffic.ts";

/** What a front door with a terminal lends the agent. Without it, the agent has no input and is not heard. */
export interface AgentTerminal {
  input?: Readable;
  output?: AgentOutput;
  /** `path` is where the incomplete run is. */
  onInterrupt?(path: string): void;
}

export interface Recorded {
  /** The first trial's. */
  run_id: string;
  /** The agent exited with 0 each time. */
  ok: boolean;
  runs: RunSummary[];
  warnings: string[];
}

export const agentRecord = operation({
  input: z.strictObject({
    command: z.array(z.string()).check(z.minLength(1)),
    name: z.optional(z.string()),
    trials: z.optional(z.int().check(z.minimum(1), z.maximum(1000))),
  }),
  readOnly: false,
  async run({ command, name, trials = 1 }, environment: Environment & AgentTerminal): Promise<Recorded> {
    const project = await openProject(environment);
    const scenario = name === undefined ? undefined : requireSlug(name, "");
    const [program = "", ...args] = command;
    const agent = {
      command: [portableProgram(program, project.cwd), ...args],
      cwd: pathWithin(project.root, project.cwd) ?? "",
    };
    const runs: RunSummary[] = [];
    const warnings = new Set<string>();
    let input: Readable | InputPiece[] = environment.input ?? [];
    while (runs.length < trials && runs.every(({ exit_code }) => exit_code === 0)) {
      const id = newRunId();
      const destination = newRunFolder(project.root, id, scenario);
      // Until it is whole and rid of its keys, it stays where git does not look.
      const store = { id, folder: newRunFolder(project.root, id) };
      if (scenario !== undefined) markMeantFor(store.folder, scenario);
      const ending: Ending = await startAgent(project, {
        agent,
        policy: recordingPolicy(warnings),
        input,
        output: environment.output ?? "hidden",
        store,
        onInterrupt: () => environment.onInterrupt?.(placeOf(project, store.folder).path),
      }).catch((error) => {
        if (error instanceof TrueupError && error.code !== "lost-log") removeRun(project, store);
        throw error;
      });
      const run = openRun(project, store.folder);
      if (!run.recording.exchanges.some(({ request }) => isModelCall(request))) {
        removeRun(project, run);
        throw noModelTraffic(project, run.recording, ending);
      }
      requireComplete(run);
      for (const { request, failure } of run.recording.exchanges)
        if (failure?.by === "network")
          warnings.add(`The connection to ${new URL(request.url).host} failed (${failure.reason}).`);
      if (scenario !== undefined) publish(project.root, store.folder, destination);
      runs.push(summaryOf({ ...run, ...placeOf(project, destination) }));
      // Each trial hears what the first did.
      if (runs.length === 1) input = ending.input;
    }
    const ok = runs.every(({ exit_code }) => exit_code === 0);
    return { run_id: (runs[0] as RunSummary).run_id, ok, runs, warnings: [...warnings] };
  },
});

function recordingPolicy(warnings: Set<string>): Policy {
  return {
    isLive: true,
    request: () => ({ kind: "forward" }),
    tool: () => ({ kind: "run" }),
    uncaptured(target) {
      warnings.add(`A connection to ${target} could not be captured, so a re-drive will refuse it.`);
      return "go on";
    },
  };
}

function noModelTraffic(project: AgentProject, { exchanges }: Recording, ending: Ending): TrueupError {
  const [first] = exchanges;
  const seen = first
    ? `It made ${counted(exchanges.length, "other request")}, starting with ${first.request.method} ${first.request.url}.`
    : "No request of any kind reached trueup.";
  const otherwise = first
    ? "trueup reads OpenAI chat and Responses, Anthropic Messages and Gemini. Use one of those APIs, or a compatible one."
    : "Outside Node and Python, the agent must take its model's address from OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL. A container must be given those, and the host's network.";
  return new TrueupError({
    code: "no-model-traffic",
    message: `The agent ${endingText(project, ending)} without calling a model, so nothing was recorded. ${seen}`,
    hint: ending.exit.code === 0 ? otherwise : "Mend what made it fail, such as a missing key, and record it again.",
  });
}
