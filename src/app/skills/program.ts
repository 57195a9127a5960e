import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorMessage, TrueupError } from "../../model/errors.ts";
import { parsedJson } from "../../model/json.ts";
import { MAX_MB, MB } from "../../model/limits.ts";
import { splitPlainOutput } from "../../skills/plain-output.ts";
import { type ProgramFailure, type ProgramOutput, readOutput } from "../../skills/program-output.ts";
import { type Answered, journalText, type RunState, responseText } from "../../skills/run-state.ts";
import { makeFolder, naming } from "../../system/atomic-write.ts";
import { ifPresent } from "../../system/files.ts";
import { onCancellation, throwIfCancelled } from "../../system/processes/cancellation.ts";
import { killTree } from "../../system/processes/kill-tree.ts";
import { HAS_PROCESS_GROUPS, Reaper } from "../../system/processes/reaper.ts";
import { launchPlan } from "./launch/plan.ts";
import type { Manifest } from "./manifest.ts";

export type Step = ProgramOutput | ProgramFailure;

const STEP_MINUTES = 5;
const EXIT_WAIT_MS = 1000;
const STDERR_TAIL = 2000;
const TOO_MUCH = `The program printed more than ${MAX_MB.skillOutput} MB for one step.`;

/** One process of a skill's program. With our SDKs it serves many steps, and with any other, one. */
export class Program {
  /** It has spoken the stream protocol, so it is waiting for a response. */
  isStreaming = false;
  private readonly steps: Step[] = [];
  private wake: (() => void) | undefined;
  private partialLine = "";
  /** What it printed before we knew which protocol it speaks. */
  private undecided = "";
  private heldLineEnd = "";
  private stderrTail = "";
  private readonly closed: Promise<void>;

  private constructor(
    private readonly child: ChildProcess,
    private readonly reaper: Reaper,
    private readonly token: string,
  ) {
    reaper.watch(child.pid as number);
    child.on("exit", () => reaper.release(child.pid as number));
    child.stdin?.on("error", () => {});
    child.stdout?.setEncoding("utf8").on("data", (text: string) => this.onStdout(text));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-STDERR_TAIL);
      passOn(text);
    });
    // Something that the program left running may hold its output open.
    child.on("exit", () => setTimeout(() => setImmediate(() => this.stopReading()), EXIT_WAIT_MS).unref());
    this.closed = new Promise((done) => child.on("close", done)).then(() => this.deliver(this.lastStep()));
  }

  /** The journal goes in a new folder inside `parent`. */
  static async start(dir: string, manifest: Manifest, state: RunState, parent = tmpdir()): Promise<Program> {
    const plan = await launchPlan(dir, manifest);
    const [file = "", ...args] = plan.argv;
    makeFolder(parent, { disposable: true });
    let program: Program | undefined;
    const reaper = new Reaper({ prefix: "trueup-step-", parent, onInterrupt: () => program?.kill() });
    const { scratch } = reaper;
    const token = `trueup-${randomBytes(12).toString("hex")}:`;
    const env = {
      ...process.env,
      ...plan.env,
      YIELD_JOURNAL: join(scratch, "journal.json"),
      YIELD_SUPERVISOR_VERSION: manifest.yield_version,
      TRUEUP_STREAM: manifest.isYield ? undefined : token,
    };
    let stdout: number | "pipe" = "pipe";
    try {
      naming(env.YIELD_JOURNAL, () => fs.writeFileSync(env.YIELD_JOURNAL, journalText(state)));
      // A file, because a program that exits straight after a large write to a pipe loses the end of it.
      if (manifest.isYield) stdout = fs.openSync(join(scratch, "stdout"), "a");
    } catch (error) {
      reaper.close();
      throw error;
    }
    try {
      const stdin = manifest.isYield ? "ignore" : "pipe";
      // In a group of its own: if Ctrl-C reached it first, its children could no longer be found.
      const options = { cwd: dir, env, detached: HAS_PROCESS_GROUPS, windowsHide: true };
      const child = spawn(file, args, { ...options, stdio: [stdin, stdout, "pipe"] });
      if (child.pid === undefined) await once(child, "spawn");
      program = new Program(child, reaper, token);
      return program;
    } catch (error) {
      reaper.close();
      throw new TrueupError({
        code: "cannot-launch",
        message: `The skill's program could not start: ${errorMessage(error)}.`,
        hint: `Install ${file}, or correct "run" in ${join(dir, "skill.json")}.`,
      });
    } finally {
      if (stdout !== "pipe") fs.closeSync(stdout);
    }
  }

  async next(): Promise<Step> {
    if (this.steps.length === 0) {
      const reason = `The program gave no output for ${STEP_MINUTES} minutes.`;
      const deadline = setTimeout(() => this.abandon(reason), STEP_MINUTES * 60_000);
      const woken = new Promise<void>((wake) => {
        this.wake = wake;
      });
      const withdraw = onCancellation(() => this.abandon("The call was cancelled."));
      await woken;
      withdraw();
      clearTimeout(deadline);
    }
    throwIfCancelled();
    return this.steps.shift() as Step;
  }

  send(answered: Answered): void {
    this.child.stdin?.write(`${responseText(answered)}\n`);
  }

  abandon(reason: string): void {
    this.deliver({ type: "failure", reason });
    this.kill();
    this.stopReading();
  }

  /** The end of its input tells the program to exit. */
  async stop(): Promise<void> {
    this.child.stdin?.destroy();
    const deadline = setTimeout(() => this.abandon("The program did not exit."), EXIT_WAIT_MS);
    await this.closed;
    clearTimeout(deadline);
    this.reaper.close();
  }

  private kill(): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid !== undefined && exitCode === null && signalCode === null) killTree(pid);
  }

  private stopReading(): void {
    this.child.stdout?.destroy();
    this.child.stderr?.destroy();
  }

  private deliver(step: Step): void {
    this.steps.push(step);
    this.wake?.();
  }

  private onStdout(text: string): void {
    const [first, ...others] = text.split("\n");
    const lines = [this.partialLine + first, ...others];
    this.partialLine = lines.pop() ?? "";
    for (const line of lines) this.onLine(line);
    if (this.undecided.length + this.partialLine.length > MAX_MB.skillOutput * MB) this.abandon(TOO_MUCH);
  }

  private onLine(line: string): void {
    if (line.startsWith(this.token)) {
      passOn(this.undecided.slice(0, -1));
      this.isStreaming = true;
      // The line end before a token is the SDK's, not the author's.
      this.undecided = this.heldLineEnd = "";
      const json = line.slice(this.token.length);
      this.deliver(readOutput(json, parsedJson(json)));
    } else if (this.isStreaming) {
      passOn(this.heldLineEnd + line);
      this.heldLineEnd = "\n";
    } else this.undecided += `${line}\n`;
  }

  private lastStep(): Step {
    const { stdout, exitCode, signalCode } = this.child;
    const file = join(this.reaper.scratch, "stdout");
    if ((ifPresent(() => fs.statSync(file).size) ?? 0) > MAX_MB.skillOutput * MB)
      return { type: "failure", reason: TOO_MUCH };
    const printed = stdout
      ? this.undecided + this.heldLineEnd + this.partialLine
      : (ifPresent(() => fs.readFileSync(file, "utf8")) ?? "");
    const { output, rest } = splitPlainOutput(printed);
    passOn(rest);
    if (exitCode === 0 && !this.isStreaming) return output;
    const how = signalCode ? `was killed by ${signalCode}` : `exited with code ${exitCode}`;
    return { type: "failure", reason: `The program ${how} before its end.\n${this.stderrTail}`.trimEnd() };
  }
}

/** Our stdout is for positions, so what a program prints goes to stderr. */
function passOn(text: string): void {
  if (text === "") return;
  // A reader of stderr that has gone must not stop the run in the middle of a command.
  if (process.stderr.listenerCount("error") === 0) process.stderr.on("error", () => {});
  process.stderr.write(text);
}
