import fs from "node:fs";
import { MAX_MB } from "../../model/limits.ts";
import { commandsOf } from "../../skills/protocol.ts";
import type { RawJson } from "../../skills/raw-json.ts";
import { closedRefusal, isRepeat, type Refusal, type Response, refusalOf, staleRetry } from "../../skills/responses.ts";
import { type Asked, LOG_VERSION, type RunState, statusOf, unsafeToRepeat } from "../../skills/run-state.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { readFound } from "../../system/bounded-read.ts";
import { ifPresent } from "../../system/files.ts";
import { invalidInput } from "../operation.ts";
import { type Manifest, readManifest } from "./manifest.ts";
import { OpenRun } from "./open-run.ts";
import { type Circumstances, type Position, positionOf } from "./position.ts";
import { Replayer } from "./replayer.ts";
import { newRunId } from "./run-store.ts";
import type { SkillFolder } from "./skill-folder.ts";
import { changedDigest, sourceDigest } from "./source-digest.ts";
import { type Stubs, Supervisor } from "./supervisor.ts";

export interface Continuation {
  response?: Response;
  /** The response is `{"value": …}` made from plain text, which only a question takes. */
  isPlainValue?: boolean;
  retry?: boolean;
  /** The step that `retry` is meant for. */
  retrySequence?: number;
  acceptNewDigest?: boolean;
  stubs?: Stubs;
  lockWaitMs?: number;
}

type Work = (run: OpenRun) => Promise<Circumstances | undefined>;

/** The log is on disk before a position is returned, so whatever the position acknowledges is never lost. */
async function withRun(skill: SkillFolder, run: OpenRun, work: Work): Promise<Position> {
  try {
    const circumstances = await work(run);
    if (circumstances?.refusal) run.record("response.rejected", circumstances.refusal);
    settleCancellation(skill, run);
    return positionOf(run.state, skill.runs, circumstances);
  } finally {
    run.close();
  }
}

function reopen(skill: SkillFolder, id: string, work: Work, lockWaitMs?: number): Promise<Position> {
  skill.runs.require(id);
  const afterCancellation: Work = (run) => {
    settleCancellation(skill, run);
    return work(run);
  };
  return skill.runs.locked(id, () => withRun(skill, OpenRun.open(skill, id), afterCancellation), lockWaitMs);
}

/** `cancel` cannot write to a log while a supervisor holds it, so it leaves a file that any holder acts on. */
function settleCancellation({ runs }: SkillFolder, run: OpenRun): void {
  const marker = runs.path(run.state.runId, "cancel");
  const reason = ifPresent(() => readFound(marker, MAX_MB.otherFile).toString());
  if (reason === undefined) return;
  if (!run.state.ending) run.record("run.cancelled", { reason });
  fs.rmSync(marker, { force: true });
}

export async function startRun(skill: SkillFolder, input?: RawJson, stubs?: Stubs): Promise<Position> {
  const manifest = readManifest(skill.dir);
  const digest = sourceDigest(skill.dir, manifest);
  const id = newRunId();
  skill.runs.prepare();
  let run: OpenRun | undefined;
  try {
    return await skill.runs.locked(id, () => {
      run = OpenRun.create(skill, id, digest, input);
      return withRun(skill, run, async (created) => {
        await new Supervisor(skill, manifest, created, stubs).advance();
        return undefined;
      });
    });
  } catch (error) {
    // A program that could not even be launched leaves no run to resume.
    if (!run?.state.pending && !run?.state.answered.length) skill.runs.remove(id);
    throw error;
  }
}

/** Refuses changed sources, unless they are accepted and still do all that the log says. */
async function refuseSources(
  { dir }: SkillFolder,
  manifest: Manifest,
  state: RunState,
  isAccepted = false,
): Promise<Circumstances | undefined> {
  if (!isAccepted)
    return { refusal: { reason: "digest-mismatch", detail: "The skill's sources have changed since the run began." } };
  const mismatch = await new Replayer(dir, manifest).verify(state);
  return mismatch && { refusal: { reason: "diverged", detail: mismatch.reason }, divergence: mismatch.divergence };
}

function refuseResponse(state: RunState, response: Response, isPlainValue = false): Refusal | undefined {
  const asked = state.pending?.envelope;
  if (isPlainValue && asked?.sequence === response.sequence && asked.request.kind === "agent_task")
    throw invalidInput(`Step ${response.sequence} is a task, and a value answers a question.`, "Use --result-json.");
  return refusalOf(state, response);
}

function recordResponse(run: OpenRun, { sequence, result, status }: Response): void {
  const asked = run.state.pending as Asked;
  const { id } = asked.envelope.request;
  if (status === "completed") run.complete(asked, result);
  else run.record("run.failed", { reason: `${id} failed: ${result}`, sequence, request_id: id }, { result });
}

/** Records a response, if there is one, and takes the run on from wherever it stopped. */
export function continueRun(skill: SkillFolder, id: string, continuation: Continuation): Promise<Position> {
  const { response, isPlainValue, retry, retrySequence, acceptNewDigest, stubs, lockWaitMs } = continuation;
  const work: Work = async (run) => {
    const { state } = run;
    const isRepeated = response !== undefined && isRepeat(state, response);
    const fresh = isRepeated ? undefined : response;
    if (state.ending) return { refusal: fresh && refusalOf(state, fresh) };
    // A repeat only finishes what a crash kept the first attempt from doing.
    if (isRepeated && (state.pending || statusOf(state) !== "interrupted")) return undefined;

    const manifest = readManifest(skill.dir);
    const to = changedDigest(skill.dir, manifest, state);
    const unbound = to && (await refuseSources(skill, manifest, state, acceptNewDigest));
    if (unbound) return unbound;
    const refusal = (fresh && refuseResponse(state, fresh, isPlainValue)) ?? staleRetry(state, retrySequence);
    if (refusal) return { refusal };
    if (to) run.record("digest.migrated", { from: state.digest, to, log_version: LOG_VERSION });
    if (fresh) recordResponse(run, fresh);
    if (state.pending && commandsOf(state.pending.envelope.request).length > 0) {
      if (!retry && unsafeToRepeat(state).length > 0) return undefined;
      run.record("operation.retried", { sequence: state.pending.envelope.sequence, asked: retry === true });
    }
    await new Supervisor(skill, manifest, run, stubs).advance();
    return undefined;
  };
  return reopen(skill, id, work, lockWaitMs);
}

export function cancelRun(skill: SkillFolder, id: string, reason: string, lockWaitMs?: number): Promise<Position> {
  if (!skill.runs.read(id).state.ending) writeAtomically(skill.runs.path(id, "cancel"), reason);
  const work: Work = async ({ state }) =>
    state.ending?.status === "cancelled" ? undefined : { refusal: closedRefusal(state) };
  return reopen(skill, id, work, lockWaitMs);
}
