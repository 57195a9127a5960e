import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import type { Readable } from "node:stream";
import { errorMessage } from "../../model/errors.ts";
import { Interrupted, onCancellation } from "./cancellation.ts";
import { killTree } from "./kill-tree.ts";
import { OutputPipes } from "./output-pipes.ts";
import { Reaper } from "./reaper.ts";

/** How long to keep reading, after a command ends, from a background process that shares its output. */
const DRAIN_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const COULD_NOT_START = 127;

export interface ShellCommand {
  command: string;
  timeoutMs: number;
  /** Also kill what it leaves running when it ends. */
  killsLeftovers?: boolean;
  onStdout(chunk: Buffer): void;
  onStderr(chunk: Buffer): void;
}

export interface ShellExit {
  /** -1 after a signal or a timeout. */
  exitCode: number;
  timedOut: boolean;
}

function spawnShell(command: string, options: SpawnOptions): ChildProcess {
  if (process.platform !== "win32") return spawn("/bin/sh", ["-c", command], { ...options, detached: true });
  const hasSh = (process.env.PATH ?? "").split(delimiter).some((folder) => fs.existsSync(join(folder, "sh.exe")));
  return hasSh ? spawn("sh", ["-c", command], options) : spawn(command, { ...options, shell: true });
}

/** Runs commands with empty input, each in a process group of its own that ends with this process. */
export class Shell {
  private readonly reaper = new Reaper({ prefix: "trueup-shell-", onInterrupt: () => this.stop() });
  private readonly pipes = new OutputPipes(this.reaper.scratch);
  private readonly running = new Set<number>();
  /** Copied once: reading `process.env` is slow enough to show over thousands of commands. */
  private readonly env: NodeJS.ProcessEnv;
  private isStopped = false;
  private readonly withdraw = onCancellation(() => this.stop());

  constructor(
    private readonly cwd: string,
    variables: Record<string, string> = {},
  ) {
    this.env = { ...process.env, ...variables };
  }

  async run({ command, timeoutMs, killsLeftovers, onStdout, onStderr }: ShellCommand): Promise<ShellExit> {
    if (this.isStopped) throw new Interrupted();
    const pipes = this.pipes.openPair();
    let child: ChildProcess;
    try {
      const stdio: SpawnOptions["stdio"] = ["ignore", pipes?.[0].writeEnd ?? "pipe", pipes?.[1].writeEnd ?? "pipe"];
      child = spawnShell(command, { cwd: this.cwd, env: this.env, stdio, windowsHide: true });
      if (child.pid === undefined) await once(child, "spawn");
    } catch (error) {
      for (const { reader } of pipes ?? []) reader.destroy();
      onStderr(Buffer.from(`The command could not start: ${errorMessage(error)}\n`));
      return { exitCode: COULD_NOT_START, timedOut: false };
    } finally {
      for (const { writeEnd } of pipes ?? []) fs.closeSync(writeEnd);
    }
    const stdout = (pipes?.[0].reader ?? child.stdout) as Readable;
    const stderr = (pipes?.[1].reader ?? child.stderr) as Readable;
    if (killsLeftovers) child.once("exit", () => killTree(child.pid as number));
    const exit = await this.follow(child, timeoutMs, [stdout, onStdout], [stderr, onStderr]);
    if (this.isStopped) throw new Interrupted();
    return exit;
  }

  /** Kills what is running. Those calls, and later ones, throw `Interrupted`. */
  stop(): void {
    this.isStopped = true;
    for (const pid of this.running) killTree(pid);
  }

  close(): void {
    this.withdraw();
    this.stop();
    this.reaper.close();
  }

  private async follow(
    child: ChildProcess,
    timeoutMs: number,
    ...outputs: [Readable, (chunk: Buffer) => void][]
  ): Promise<ShellExit> {
    const pid = child.pid as number;
    this.reaper.watch(pid);
    this.running.add(pid);
    const failures: unknown[] = [];
    const closed = outputs.map(([stream, onData]) => {
      stream.on("error", (error) => failures.push(error));
      stream.on("data", (chunk: Buffer) => {
        try {
          onData(chunk);
        } catch (error) {
          stream.destroy(error as Error);
        }
      });
      return new Promise((done) => stream.on("close", done));
    });
    let timedOut = false;
    const timeOut = (): void => {
      timedOut = true;
      killTree(pid);
    };
    const deadline = setTimeout(timeOut, Math.min(timeoutMs, LONGEST_TIMER_MS));
    const [code] = await once(child, "exit");
    clearTimeout(deadline);
    this.running.delete(pid);
    this.reaper.release(pid);
    // After one more turn of the loop, so that output that is already in the pipe is read first.
    const drain = setTimeout(() => setImmediate(() => outputs.map(([stream]) => stream.destroy())), DRAIN_MS);
    await Promise.all(closed);
    clearTimeout(drain);
    if (failures.length > 0) throw failures[0];
    return { exitCode: timedOut ? -1 : (code ?? -1), timedOut };
  }
}
