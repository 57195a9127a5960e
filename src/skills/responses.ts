import { isDeepStrictEqual } from "node:util";
import { needsResponse } from "./protocol.ts";
import type { RawJson } from "./raw-json.ts";
import type { RunState } from "./run-state.ts";
import { misfit } from "./schema.ts";

export interface Response {
  sequence: number;
  status: "completed" | "failed";
  result: RawJson;
  /** Only a whole envelope names these. */
  runId?: string;
  requestId?: string;
}

export interface Refusal {
  reason:
    | "digest-mismatch"
    | "diverged"
    | "run-closed"
    | "wrong-run"
    | "no-pending-operation"
    | "duplicate-response"
    | "stale-response"
    | "wrong-request"
    | "not-answerable"
    | "schema-invalid";
  detail: string;
}

function sameJson(a: RawJson, b: RawJson): boolean {
  if (a === b) return true;
  // Two integers beyond 2^53 can parse alike, so their digits are compared too.
  const longDigits = (json: RawJson): string[] => json.match(/\d{16,}/g)?.sort() ?? [];
  return isDeepStrictEqual([JSON.parse(a), longDigits(a)], [JSON.parse(b), longDigits(b)]);
}

/** Whether the log holds this very response already. */
export function isRepeat(state: RunState, { sequence, status, result, runId, requestId }: Response): boolean {
  const [asked, recorded] =
    status === "failed"
      ? [state.pending, state.ending?.failedWith]
      : [state.answered[sequence - 1], state.answered[sequence - 1]?.result];
  if (asked?.envelope.sequence !== sequence || recorded === undefined) return false;
  const { request } = asked.envelope;
  const isAddressed = (runId ?? state.runId) === state.runId && (requestId ?? request.id) === request.id;
  return isAddressed && needsResponse(request) && sameJson(recorded, result);
}

export function closedRefusal({ ending }: RunState): Refusal | undefined {
  return ending && { reason: "run-closed", detail: `The run has ended as ${ending.status}.` };
}

/** A retry that is sent twice must not run whichever command was interrupted next. */
export function staleRetry({ answered }: RunState, sequence?: number): Refusal | undefined {
  const current = answered.length + 1;
  return sequence === undefined || sequence === current
    ? undefined
    : { reason: "stale-response", detail: `The retry is for step ${sequence}, and the run is at step ${current}.` };
}

/** Why a response that is not a repeat cannot be recorded. Undefined if it can. */
export function refusalOf(state: RunState, response: Response): Refusal | undefined {
  const { sequence, runId = state.runId } = response;
  if (state.ending) return closedRefusal(state);
  if (runId !== state.runId)
    return { reason: "wrong-run", detail: `The response is for ${runId}, not ${state.runId}.` };
  const earlier = state.answered[sequence - 1]?.envelope.request;
  if (earlier) return { reason: "duplicate-response", detail: `Step ${sequence} (${earlier.id}) has another answer.` };
  if (!state.pending) return { reason: "no-pending-operation", detail: "The run is not waiting for an answer." };
  const { request, sequence: awaited } = state.pending.envelope;
  if (sequence !== awaited)
    return { reason: "stale-response", detail: `The run is at step ${awaited} (${request.id}), not ${sequence}.` };
  if ((response.requestId ?? request.id) !== request.id)
    return { reason: "wrong-request", detail: `Step ${sequence} is ${request.id}, not ${response.requestId}.` };
  if (!needsResponse(request)) {
    const detail = `Step ${sequence} (${request.id}) is observed by trueup, so no response can supply its result.`;
    return { reason: "not-answerable", detail };
  }
  const problem = response.status === "completed" ? misfit(request, JSON.parse(response.result)) : undefined;
  return problem === undefined
    ? undefined
    : { reason: "schema-invalid", detail: `The answer to ${request.id} does not fit. ${problem}` };
}
