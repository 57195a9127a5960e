import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../../../model/errors.ts";
import { excerpt } from "../../../model/wording.ts";
import { ScenarioFailure } from "../../../skills/authoring/playback.ts";
import { readTail } from "../../../system/bounded-read.ts";
import { ifPossible } from "../../../system/files.ts";
import { cancellationSignal, onCancellation, throwIfCancelled } from "../../../system/processes/cancellation.ts";
import { killTree } from "../../../system/processes/kill-tree.ts";
import { HAS_PROCESS_GROUPS, Reaper } from "../../../system/processes/reaper.ts";

const TIMEOUT_SECONDS = 600;
/** For all of the teardown after Ctrl-C, together. */
const HURRIED_MS = 10_000;
const SHOWN_BYTES = 1000;

/** Runs one scenario's hooks in the skill's folder. Ctrl-C or cancelling still runs its teardown, and then kills what the hooks left. */
export class HookRunner {
  private count = 0;
  /** Made for the first hook. */
  private reaper: Reaper | undefined;
  private running: number | undefined;
  /** The process groups in which a hook has left something, such as a server. */
  private readonly groups = new Set<number>();
  private readonly options;

  /** `teardown` holds the hooks that are still to run. */
  constructor(
    skill: string,
    private readonly teardown: string[][],
  ) {
    const env = { ...process.env, YIELD_FIXTURE: "1" };
    this.options = { cwd: skill, env, detached: HAS_PROCESS_GROUPS, windowsHide: true };
    if (teardown.length > 0) this.started();
  }

  /** Runs every teardown hook, and gives the failures. */
  async finish(): Promise<unknown[]> {
    const failures: unknown[] = [];
    for (; this.teardown.length > 0; this.teardown.shift())
      await this.run("teardown", this.teardown.slice(0, 1)).catch((error) => failures.push(error));
    if (cancellationSignal()?.aborted) for (const group of this.groups) killTree(group);
    for (const group of this.groups) this.reaper?.release(group);
    this.reaper?.close();
    return failures;
  }

  /** Throws a `ScenarioFailure` at the first that fails. */
  async run(stage: string, hooks: readonly string[][], input = ""): Promise<void> {
    for (const argv of hooks) {
      // A file, not a pipe: a server that `setup` leaves running would hold a pipe open.
      const outputFile = join(this.started().scratch, `hook-${this.count++}.txt`);
      const isTeardown = stage === "teardown";
      if (!isTeardown) throwIfCancelled();
      const withdraw = isTeardown ? undefined : onCancellation(() => this.killRunning());
      const fault = await this.faultOf(argv, input, outputFile).finally(withdraw);
      if (!isTeardown) throwIfCancelled();
      if (fault === undefined) continue;
      const output = readTail(outputFile, SHOWN_BYTES).toString();
      throw new ScenarioFailure(`The ${stage} hook \`${excerpt(argv.join(" "), 120)}\` ${fault}.\n${output}`.trim());
    }
  }

  private started(): Reaper {
    this.reaper ??= new Reaper({ prefix: "trueup-test-", onInterrupt: () => this.finishInHaste() });
    return this.reaper;
  }

  private killRunning(): void {
    if (this.running !== undefined) killTree(this.running);
  }

  private finishInHaste(): void {
    this.killRunning();
    const deadline = Date.now() + HURRIED_MS;
    for (const [program = "", ...args] of this.teardown.splice(0)) {
      const timeout = deadline - Date.now();
      if (timeout <= 0) break;
      const { pid } = spawnSync(program, args, { ...this.options, stdio: "ignore", timeout, killSignal: "SIGKILL" });
      // Zero for one that could not start.
      if (pid && HAS_PROCESS_GROUPS) killTree(pid);
    }
    for (const group of this.groups) killTree(group);
  }

  private async follow(child: ChildProcess): Promise<unknown[]> {
    const { pid } = child;
    if (pid === undefined) return once(child, "exit");
    this.running = pid;
    this.started().watch(pid);
    const ending = await once(child, "exit");
    this.running = undefined;
    // The number of an empty group may soon be a stranger's.
    if (HAS_PROCESS_GROUPS && ifPossible(() => process.kill(-pid, 0))) this.groups.add(pid);
    else this.started().release(pid);
    return ending;
  }

  private async faultOf(
    [program = "", ...args]: string[],
    input: string,
    outputFile: string,
  ): Promise<string | undefined> {
    const output = fs.openSync(outputFile, "w");
    let deadline: NodeJS.Timeout | undefined;
    let timedOut = false;
    try {
      const child = spawn(program, args, { ...this.options, stdio: ["pipe", output, output] });
      // A hook need not read its input.
      child.stdin?.on("error", () => {}).end(input);
      deadline = setTimeout(() => {
        timedOut = true;
        if (child.pid !== undefined) killTree(child.pid);
      }, TIMEOUT_SECONDS * 1000);
      const [code, signal] = await this.follow(child);
      if (timedOut) return `took over ${TIMEOUT_SECONDS} seconds`;
      return code === 0 ? undefined : `ended with ${signal ?? `exit code ${code}`}`;
    } catch (error) {
      return `could not start (${errorMessage(error)})`;
    } finally {
      clearTimeout(deadline);
      fs.closeSync(output);
    }
  }
}
