import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { basename, join } from "node:path";
import { SHIPPED_SKILLS } from "../../hosts/guide.ts";
import { errorCode, TrueupError } from "../../model/errors.ts";
import { isJsonObject, spelled } from "../../model/json.ts";
import { command } from "../../model/wording.ts";
import { applyEvent, ImpossibleEvent, LOG_VERSION, type RunState, startState } from "../../skills/run-state.ts";
import { withLock } from "../../store/lock.ts";
import { damagedLog, type LogContents, readLog } from "../../store/log/event-log.ts";
import { confinedPath } from "../../store/workspace/layout.ts";
import { writeAtomically } from "../../system/atomic-write.ts";
import { ownEntry } from "../../system/confinement.ts";
import { ifPossible, ifPresent } from "../../system/files.ts";
import { isSkill, skillFolderHint } from "./nearby.ts";

const RUN_ID = /^\w[\w-]*$/;
/** Long enough to outwait another reader's look at the lock. */
const PROBE_WAIT_MS = 60;

export interface StoredRun {
  state: RunState;
  contents: LogContents;
}

export function newRunId(): string {
  return `run_${Math.floor(Date.now() / 1000)}_${randomBytes(5).toString("hex")}`;
}

/** The runs of one skill, laid out as Yield does. */
export class RunStore {
  /**
   * `root` is a real path that holds the state folder, and `shown` is the skill's folder as commands name it. `flags`
   * lead those commands to the repository, where the name alone does not.
   */
  constructor(
    readonly root: string,
    readonly shown: string,
    private readonly flags: readonly string[] = [],
  ) {}

  /** A line of `trueup skill …`, to be printed. */
  command(...words: string[]): string {
    return command(...this.flags, "skill", ...words);
  }

  path(id: string, extension: "jsonl" | "lock" | "cancel"): string {
    return this.own("runs", `${id}.${extension}`);
  }

  blobFolder(id: string): string {
    return this.own("blobs", id);
  }

  /** For journals, which hold the run's answers. Here, what a crash leaves is removed by the next supervisor. */
  scratchFolder(id: string): string {
    return this.own("scratch", id);
  }

  /** Logs hold answers and the output of commands, so they keep themselves out of git. */
  prepare(): void {
    const ignore = confinedPath(this.root, ".yield/.gitignore");
    if (!fs.existsSync(ignore)) writeAtomically(ignore, "*\n");
  }

  ids(): string[] {
    const files = ifPresent(() => fs.readdirSync(confinedPath(this.root, ".yield/runs"))) ?? [];
    const ids = files.filter((file) => file.endsWith(".jsonl")).map((file) => basename(file, ".jsonl"));
    return ids.filter((id) => RUN_ID.test(id)).sort();
  }

  require(id: string): void {
    if (!RUN_ID.test(id) || !fs.existsSync(this.path(id, "jsonl"))) throw this.unknown(`has no run ${id}`);
  }

  /** Undefined if the run was killed before its first event was whole. */
  readIfStarted(id: string): StoredRun | undefined {
    this.require(id);
    const path = this.path(id, "jsonl");
    const contents = readLog(path);
    let state: RunState | undefined;
    for (const event of contents.events) {
      try {
        if (state) applyEvent(state, event);
        else if (event.type === "run.started") {
          requireReadable(path, event.data);
          state = startState(event);
        }
      } catch (error) {
        throw error instanceof ImpossibleEvent ? damagedLog(path, `event ${event.seq}`, error.message) : error;
      }
    }
    if (state && state.runId !== id)
      throw damagedLog(path, "event 1", `this is the log of ${state.runId}, under another name`);
    return state && { state, contents };
  }

  read(id: string): StoredRun {
    const run = this.readIfStarted(id);
    if (!run) throw this.unknown(`has a run ${id} that never started`);
    return run;
  }

  locked<Result>(id: string, work: () => Result | Promise<Result>, waitMs?: number): Promise<Result> {
    return withLock(this.path(id, "lock"), work, waitMs);
  }

  /** After the state folder was deleted under a supervisor, takes the new lock. Returns what releases it. */
  reclaim(id: string): () => void {
    this.prepare();
    let release = (): void => {};
    const released = new Promise<void>((done) => {
      release = done;
    });
    // It is refused if the old lock file survived, and that one is ours already.
    this.locked(id, () => released, 0).catch(() => {});
    return release;
  }

  /** Runs `work` under the lock, unless a supervisor is at work on the run. */
  async ifIdle<Result>(id: string, work: () => Result): Promise<Result | undefined> {
    // Without a lock file there is no holder, and a reader should not make one.
    const isWritable = ifPossible(() => fs.accessSync(this.path(id, "lock"), fs.constants.W_OK) ?? true);
    if (!isWritable) return work();
    try {
      return await this.locked(id, work, PROBE_WAIT_MS);
    } catch (error) {
      if (errorCode(error) === "locked") return undefined;
      throw error;
    }
  }

  remove(id: string): void {
    const paths = [this.path(id, "cancel"), this.path(id, "lock"), this.path(id, "jsonl")];
    for (const path of [this.blobFolder(id), this.scratchFolder(id), ...paths])
      fs.rmSync(path, { recursive: true, force: true });
  }

  /** Not a link even within the skill, since these are emptied and deleted. */
  private own(folder: string, name: string): string {
    return ownEntry(join(ownEntry(join(confinedPath(this.root, ".yield"), folder)), name));
  }

  private unknown(problem: string): TrueupError {
    const list = this.command("list", "--skill", this.shown);
    return new TrueupError({
      code: "unknown-run",
      message: `The skill in ${this.shown} ${problem}.`,
      hint:
        isSkill(this.root) || SHIPPED_SKILLS.includes(this.shown)
          ? `Name the skill's folder with --skill. To see its runs: ${list}`
          : skillFolderHint(this.root),
    });
  }
}

export function requireReadable(path: string, start: unknown): void {
  const version = isJsonObject(start) ? Number(spelled(start.log_version ?? 0)) : 0;
  if (version <= LOG_VERSION) return;
  throw new TrueupError({
    code: "newer-format",
    message: `${path} has format ${version}, and this trueup reads up to ${LOG_VERSION}.`,
    hint: "Upgrade: npm install --global trueup@latest",
  });
}
