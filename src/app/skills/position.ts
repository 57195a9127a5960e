import { PARTICULARS, type Particulars, particularsOf } from "../../skills/particulars.ts";
import type { Divergence, Envelope } from "../../skills/protocol.ts";
import type { Refusal } from "../../skills/responses.ts";
import { type RunState, type Status, statusOf, unsafeToRepeat } from "../../skills/run-state.ts";
import { UNPROVEN } from "../../skills/verdicts.ts";
import type { RunStore } from "./run-store.ts";

/** Where a run stands. */
export interface Position {
  run_id: string;
  status: Status;
  /** The request that has no answer, while the run is open. */
  request: Envelope | null;
  result: unknown;
  reason?: string;
  divergence?: Divergence;
  /** Why a response or a completion was refused. */
  error?: { code: string; message: string; hint: string };
  /** The commands that take the run on: one for each option of a question, and none once it has ended. */
  next: string[];
  /** From `status`: the run is open, and the sources are not those that it is bound to. */
  sources_changed?: boolean;
  [PARTICULARS]?: Particulars;
}

export interface Circumstances {
  refusal?: Refusal;
  divergence?: Divergence;
  /** Another process is at work on the run. */
  isRunning?: boolean;
}

const HINTS: Partial<Record<Refusal["reason"], string>> = {
  "digest-mismatch": "Restore the skill's sources, or add --accept-new-digest to go on with the edited program.",
  diverged: "Undo the edit, or put it behind a version marker, and then send this again.",
  "run-closed": "Start a new run.",
  "schema-invalid": "Correct the answer and send it again.",
  "not-answerable": "Check what the command has done, then resume the run with --retry, or cancel it.",
};

function nextCommands(state: RunState, status: Status, runs: RunStore, refusal?: Refusal): string[] {
  const flags = refusal?.reason === "digest-mismatch" ? ["--accept-new-digest"] : [];
  const line = (verb: string, ...rest: string[]): string =>
    runs.command(verb, state.runId, "--skill", runs.shown, ...flags, ...rest);
  if (state.ending) return [];
  if (refusal?.reason === "diverged")
    return [line("cancel"), runs.command("run", runs.shown, ...(state.input === "null" ? [] : ["--input", "FILE"]))];
  if (status === "running") return [line("status")];
  if (status !== "waiting" || !state.pending)
    return [
      unsafeToRepeat(state).length > 0
        ? line("resume", "--retry", "--sequence", String(state.answered.length + 1))
        : line("resume"),
    ];
  const { sequence, request } = state.pending.envelope;
  const respond = (...answer: string[]): string => line("respond", "--sequence", String(sequence), ...answer);
  if (request.kind !== "ask_user") return [respond("--result-json", "JSON")];
  const values = request.payload.options?.map(({ value }) => value) ?? [];
  return (values.length > 0 ? values : ["ANSWER"]).map((value) => respond("--value", value));
}

function errorOf({ ending }: RunState, refusal?: Refusal): Position["error"] {
  if (refusal)
    return { code: refusal.reason, message: refusal.detail, hint: HINTS[refusal.reason] ?? "Nothing was changed." };
  return ending?.status === "blocked" && ending.reason?.startsWith(`${UNPROVEN}:`)
    ? { code: UNPROVEN, message: "The program claimed to complete.", hint: "Meet the requirement in a new run." }
    : undefined;
}

export function positionOf(state: RunState, runs: RunStore, circumstances: Circumstances = {}): Position {
  const { ending, pending } = state;
  const { refusal, isRunning } = circumstances;
  const status = isRunning ? "running" : statusOf(state);
  const setback = status === "failed" && !ending ? state.setback : undefined;
  const reason = ending?.reason ?? setback?.reason;
  const divergence = circumstances.divergence ?? setback?.divergence;
  const error = errorOf(state, refusal);
  return {
    run_id: state.runId,
    status,
    request: (!ending && pending?.envelope) || null,
    result: JSON.parse(ending?.result ?? "null"),
    ...(reason !== undefined && { reason }),
    ...(divergence && { divergence }),
    ...(error && { error }),
    next: nextCommands(state, status, runs, refusal),
    [PARTICULARS]: particularsOf(state),
  };
}

/** Whether the exit code is 0. */
export function isGoingWell({ status, error }: Position): boolean {
  return !error && (status === "waiting" || status === "running" || status === "completed");
}
