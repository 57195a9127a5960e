import { basename } from "node:path";
import * as z from "zod/mini";
import { trajectoryOf } from "../../agent/providers/recorded.ts";
import { isModelCall } from "../../agent/providers/registry.ts";
import type { Conversation } from "../../agent/trajectory.ts";
import { TrueupError } from "../../model/errors.ts";
import { compareText } from "../../model/order.ts";
import { allRunFolders } from "../../store/runs/run-folders.ts";
import { operation } from "../operation.ts";
import { findRuns } from "./find-runs.ts";
import { type AgentProject, openProject } from "./project.ts";
import { openRun, placeOf, type StoredRun } from "./runs.ts";

export interface RunSummary {
  run_id: string;
  scenario: string | null;
  path: string;
  status: "complete" | "incomplete" | "damaged";
  /** What is wrong with a damaged run, of which nothing below is known. */
  problem?: string;
  started_at?: string;
  redrive_of?: string;
  command?: string[];
  exit_code?: number | null;
  model_calls?: number;
  other_requests?: number;
  /** Those that `tool()` or the MCP wrapper saw. */
  wrapped_calls?: number;
}

export interface ShownRun extends RunSummary {
  requests: { method: string; url: string; is_model: boolean; status: number | null; failure?: string }[];
  wrapped: { channel: string; tool: string; error?: string }[];
  conversations: Conversation[];
  gaps: string[];
}

export function summaryOf({ id, scenario, path, recording }: StoredRun): RunSummary {
  const modelCalls = recording.exchanges.filter(({ request }) => isModelCall(request)).length;
  return {
    run_id: id,
    scenario: scenario ?? null,
    path,
    status: recording.exit && !recording.gaps?.length ? "complete" : "incomplete",
    started_at: recording.startedAt,
    redrive_of: recording.redriveOf,
    command: recording.command,
    exit_code: recording.exit?.code ?? null,
    model_calls: modelCalls,
    other_requests: recording.exchanges.length - modelCalls,
    wrapped_calls: recording.toolUses.length,
  };
}

function summaryAt(project: AgentProject, folder: string): RunSummary {
  try {
    return summaryOf(openRun(project, folder));
  } catch (error) {
    if (!(error instanceof TrueupError)) throw error;
    const { path, scenario = null } = placeOf(project, folder);
    return { run_id: basename(folder), scenario, path, status: "damaged", problem: error.message };
  }
}

export const agentList = operation({
  input: z.strictObject({}),
  readOnly: true,
  async run(_, environment): Promise<{ runs: RunSummary[] }> {
    const project = await openProject(environment);
    const order = ({ scenario, started_at }: RunSummary): string =>
      `${scenario === null ? 1 : 0}${scenario}\0${started_at}`;
    const runs = allRunFolders(project.root).map((folder) => summaryAt(project, folder));
    return { runs: runs.sort((a, b) => compareText(order(a), order(b))) };
  },
});

export const agentShow = operation({
  input: z.strictObject({ run: z.string().check(z.minLength(1)) }),
  readOnly: true,
  async run({ run }, environment): Promise<{ runs: ShownRun[] }> {
    const runs = findRuns(await openProject(environment), run).map((stored) => {
      const { exchanges, toolUses } = stored.recording;
      const { conversations, gaps } = trajectoryOf(stored.recording);
      const requests = exchanges.map(({ request, response, failure }) => ({
        method: request.method,
        url: request.url,
        is_model: isModelCall(request),
        status: response?.status ?? null,
        failure: failure?.reason,
      }));
      const wrapped = toolUses.map(({ channel, tool, error }) => ({ channel, tool, error }));
      return { ...summaryOf(stored), requests, wrapped, conversations, gaps };
    });
    return { runs };
  },
});
