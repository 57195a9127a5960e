import { isDeepStrictEqual } from "node:util";
import { isModelCall, type ModelRequest, withPrompt } from "../../agent/providers/registry.ts";
import type { HttpRequest, Recording } from "../../agent/recording.ts";
import type { Overrides } from "../../agent/redrive/prompts.ts";
import { type RedrivenRun, redriveRun } from "../../agent/redrive/run.ts";
import type { JudgeSettings } from "../../agent/settings.ts";
import type { AgentProject } from "./project.ts";
import type { LiveModel } from "./redrive-model.ts";
import type { Baseline, Probe } from "./redrive-probe.ts";
import { liveRequest } from "./start-live.ts";

/** What both ways of re-driving start from. */
export interface Drive {
  project: AgentProject;
  probe: Probe;
  /** All the scenario's trials. */
  baselines: readonly Baseline[];
  settings: JudgeSettings;
  overrides: Overrides;
  maxTurns?: number;
  model: LiveModel;
}

export interface Driven extends RedrivenRun {
  /** The new run, less its id and its trace. */
  recording: Recording;
  /** How many conversations ran on a prompt or tools from the record, in place of today's. */
  unseen: number;
}

/** trueup runs the loop itself. The agent is no longer running, so none of its tools can. */
export async function driveLoop({ project, probe, baselines, model, ...rig }: Drive): Promise<Driven> {
  const { today, nearest } = probe;
  const { recording } = nearest.run;
  // Kept, so that the agent can be started again from this run once it is accepted.
  model.exchanges.push(...recording.exchanges.filter(({ request }) => !isModelCall(request)));
  const unchanged = withPrompt(today, today.prompt);
  const redriven = await redriveRun(nearest, baselines, {
    ...rig,
    today,
    ask(like, prompt) {
      const http = like === today ? today.http : addressed(liveRequest(project, nearest.run, like.http), like, today);
      const request = withPrompt({ ...like, http }, prompt);
      // The agent's own bytes where they will do, since a change of spelling could be a change to a strict server.
      const isOwn =
        !today.prompt.continues && !today.prompt.settings.background && isDeepStrictEqual(request, unchanged);
      return model.ask(isOwn ? today.http : request);
    },
  });
  return { ...redriven, unseen: probe.unseen, recording: { ...recording, exchanges: model.exchanges } };
}

/** The agent may keep its key anywhere. For the server that it has just called, its own headers are the best guess. */
function addressed(request: HttpRequest, like: ModelRequest, today: ModelRequest): HttpRequest {
  const [url, todays] = [new URL(request.url), new URL(today.http.url)];
  if (url.origin !== todays.origin || like.provider !== today.provider) return request;
  const key = todays.searchParams.get("key");
  if (key) url.searchParams.set("key", key);
  return { ...request, url: url.href, headers: today.http.headers };
}
