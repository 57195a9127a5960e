import fs from "node:fs";
import * as z from "zod/mini";
import { TrueupError } from "../../model/errors.ts";
import { MAY_ROUND, PARTICULARS } from "../../skills/particulars.ts";
import type { Divergence } from "../../skills/protocol.ts";
import { compact, rawAt } from "../../skills/raw-json.ts";
import { type Status, statusOf } from "../../skills/run-state.ts";
import { invalidInput, operation } from "../operation.ts";
import { flag, name } from "../schemas.ts";
import { readManifest } from "./manifest.ts";
import { type Position, positionOf } from "./position.ts";
import { Replayer } from "./replayer.ts";
import type { RunStore, StoredRun } from "./run-store.ts";
import { openSkill } from "./skill-folder.ts";
import { changedDigest } from "./source-digest.ts";
import { runInSkill, skillFolder } from "./steer.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export interface ListedRun {
  run_id: string;
  status: Status | "unreadable";
  started_at?: string;
  /** The number of answered steps. */
  steps?: number;
  /** The id of the request that has no answer. */
  pending?: string;
  reason?: string;
}

export interface Inspection extends Position {
  events: { seq: number; type: string; at: string; data: unknown }[];
}

export interface ReplayResult extends Position {
  deterministic: boolean;
  steps: number;
  sources_changed: boolean;
  /** Why it is not deterministic. */
  problem?: string;
  divergence?: Divergence;
}

export interface PruneResult {
  pruned: string[];
  dry_run: boolean;
}

/** A log alone cannot tell a command that is running from one that was cut short. The lock can. */
async function currentPosition(runs: RunStore, id: string, { state }: StoredRun): Promise<Position> {
  if (statusOf(state) !== "interrupted") return positionOf(state, runs);
  const idle = await runs.ifIdle(id, () => runs.read(id));
  return positionOf((idle ?? { state }).state, runs, { isRunning: !idle });
}

async function listed(runs: RunStore, id: string): Promise<ListedRun[]> {
  try {
    const run = runs.readIfStarted(id);
    if (!run) return [];
    const { status, request, reason } = await currentPosition(runs, id, run);
    const [started_at, steps] = [run.contents.events[0]?.at, run.state.answered.length];
    return [{ run_id: id, status, started_at, steps, pending: request?.request.id, reason }];
  } catch (error) {
    if (!(error instanceof TrueupError)) throw error;
    return [{ run_id: id, status: "unreadable", reason: error.message }];
  }
}

/** Oldest first. */
async function allRuns(runs: RunStore): Promise<ListedRun[]> {
  const all: ListedRun[] = [];
  for (const id of runs.ids()) all.push(...(await listed(runs, id)));
  const startOf = ({ started_at = "" }: ListedRun): number => Date.parse(started_at) || 0;
  return all.sort((a, b) => startOf(a) - startOf(b));
}

function hasChanged(dir: string, { state }: StoredRun): boolean {
  try {
    return changedDigest(dir, readManifest(dir), state) !== undefined;
  } catch (error) {
    // The manifest could be read when the run began.
    if (error instanceof TrueupError) return true;
    throw error;
  }
}

export const skillStatus = operation({
  input: z.strictObject(runInSkill),
  readOnly: true,
  async run({ run, skill }, { cwd }): Promise<Position> {
    const { dir, runs } = openSkill(skill, cwd);
    const stored = runs.read(run);
    const position = await currentPosition(runs, run, stored);
    return !stored.state.ending && hasChanged(dir, stored) ? { ...position, sources_changed: true } : position;
  },
});

export const listSkillRuns = operation({
  input: z.strictObject({ skill: skillFolder }),
  readOnly: true,
  async run({ skill }, { cwd }): Promise<{ runs: ListedRun[] }> {
    const { dir, runs } = openSkill(skill, cwd);
    // "No runs" would mislead someone who is in the wrong folder.
    if (runs.ids().length === 0) readManifest(dir);
    return { runs: await allRuns(runs) };
  },
});

export const inspectSkillRun = operation({
  input: z.strictObject(runInSkill),
  readOnly: true,
  async run({ run, skill }, { cwd }): Promise<Inspection> {
    const { runs } = openSkill(skill, cwd);
    const stored = runs.read(run);
    const events = stored.contents.events.map(({ seq, type, at, data }) => ({ seq, type, at, data }));
    const position = await currentPosition(runs, run, stored);
    const eventTexts = stored.contents.events.map(({ line }) =>
      MAY_ROUND.test(line) ? rawAt(compact(line), "data") : undefined,
    );
    return { ...position, events, [PARTICULARS]: { ...position[PARTICULARS], eventTexts } };
  },
});

export const replaySkillRun = operation({
  input: z.strictObject(runInSkill),
  readOnly: true,
  async run({ run, skill }, { cwd }): Promise<ReplayResult> {
    const { dir, runs } = openSkill(skill, cwd);
    const stored = runs.read(run);
    const manifest = readManifest(dir);
    const mismatch = await new Replayer(dir, manifest).verify(stored.state);
    return {
      ...(await currentPosition(runs, run, stored)),
      deterministic: !mismatch,
      steps: stored.state.answered.length,
      sources_changed: changedDigest(dir, manifest, stored.state) !== undefined,
      problem: mismatch?.reason,
      divergence: mismatch?.divergence,
    };
  },
});

function durationMs(typed: string): number {
  if (!/^(?:0|(?:\d+(?:\.\d+)?[smhdw])+)$/.test(typed))
    throw invalidInput(`${typed} is not a length of time.`, "Write it like 30d, 720h or 1h30m.");
  const parts = [...typed.matchAll(/([\d.]+)([a-z])/g)];
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
}

export const pruneSkillRuns = operation({
  input: z.strictObject({
    skill: skillFolder,
    olderThan: name,
    keepLast: z._default(z.int().check(z.minimum(0)), 0),
    dryRun: flag,
  }),
  readOnly: false,
  async run({ skill, olderThan, keepLast, dryRun }, { cwd }): Promise<PruneResult> {
    const { runs } = openSkill(skill, cwd);
    const before = Date.now() - durationMs(olderThan);
    const ended = (await allRuns(runs))
      .filter(({ run_id, status }) => status !== "unreadable" && runs.read(run_id).state.ending)
      .map(({ run_id }) => run_id);
    const pruned = ended
      .slice(0, Math.max(0, ended.length - keepLast))
      .filter((id) => fs.statSync(runs.path(id, "jsonl")).mtimeMs <= before);
    if (!dryRun) for (const id of pruned) runs.remove(id);
    return { pruned, dry_run: dryRun };
  },
});
