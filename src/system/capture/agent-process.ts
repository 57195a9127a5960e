import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { basename, delimiter, isAbsolute, resolve } from "node:path";
import type { Writable } from "node:stream";
import spawn from "cross-spawn";
import { errorMessage, TrueupError } from "../../model/errors.ts";
import { ifPossible } from "../files.ts";
import { killTree } from "../processes/kill-tree.ts";
import type { Variables } from "./variables.ts";

/** `hidden` keeps only the end of it, to explain a failure. */
export type AgentOutput = "inherit" | "stderr" | "hidden";

export interface Exit {
  code: number | null;
  signal: string | null;
}

const TAIL_CHARACTERS = 2000;
const DRAIN_MS = 200;
const IS_WINDOWS = process.platform === "win32";

/** Node gives a child a socket for its input, which Linux cannot open as /dev/stdin. This puts a real pipe between. */
const REAL_PIPE = ["/bin/bash", "--norc", "-p", "-c", 'exec "$@" < <(exec cat 2>/dev/null)', "trueup"];

/** An agent, in a process group of its own, with whatever it starts. */
export class AgentProcess {
  readonly exited: Promise<Exit>;
  outputTail = "";

  private constructor(private readonly child: ChildProcess) {
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding("utf8").on("data", (text: string) => {
        this.outputTail = (this.outputTail + text).slice(-TAIL_CHARACTERS);
      });
    // An agent need not read its input.
    this.input.on("error", () => {});
    this.exited = this.followed();
  }

  static async start(
    command: readonly string[],
    cwd: string,
    env: Variables,
    output: AgentOutput,
  ): Promise<AgentProcess> {
    const [name = "", ...rest] = command;
    const program = locatedProgram(name, cwd);
    const needsPipe = process.platform === "linux" && fs.existsSync("/bin/bash");
    const [file = "", ...args] = [...(needsPipe ? REAL_PIPE : []), program, ...rest];
    const [stdout, stderr] = ({ inherit: [1, 2], stderr: [2, 2], hidden: ["pipe", "pipe"] } as const)[output];
    try {
      const child = spawn(file, args, { cwd, env, stdio: ["pipe", stdout, stderr], detached: !IS_WINDOWS });
      if (child.pid === undefined) await once(child, "spawn");
      return new AgentProcess(child);
    } catch (error) {
      throw cannotStart(name, errorMessage(error));
    }
  }

  get pid(): number {
    return this.child.pid as number;
  }

  get input(): Writable {
    return this.child.stdin as Writable;
  }

  kill(): void {
    killTree(this.pid);
  }

  private async followed(): Promise<Exit> {
    const closed = new Promise((done) => this.child.on("close", done));
    const [code, signal] = await once(this.child, "exit").catch((error) => {
      throw cannotStart(this.child.spawnfile, errorMessage(error));
    });
    // What it left running has no proxy to talk to any more.
    this.kill();
    const drain = setTimeout(() => [this.child.stdout, this.child.stderr].map((stream) => stream?.destroy()), DRAIN_MS);
    await closed;
    clearTimeout(drain);
    return { code, signal };
  }
}

function isProgram(path: string): boolean {
  const isFile = ifPossible(() => {
    fs.accessSync(path, fs.constants.X_OK);
    return fs.statSync(path).isFile();
  });
  return isFile === true;
}

function onPath(name: string, cwd: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(cwd, folder, name)).find(isProgram);
}

/** A program's bare name where that finds the same file, since another machine keeps it elsewhere. */
export function portableProgram(program: string, cwd: string): string {
  return isAbsolute(program) && onPath(basename(program), cwd) === program ? basename(program) : program;
}

function locatedProgram(program: string, cwd: string): string {
  const isPath = /[\\/]/.test(program);
  if (IS_WINDOWS && !isAbsolute(program)) return program;
  if (isPath ? isProgram(resolve(cwd, program)) : onPath(program, cwd)) return program;
  const exists = isPath && fs.existsSync(resolve(cwd, program));
  if (!exists && isAbsolute(program) && onPath(basename(program), cwd)) return basename(program);
  throw cannotStart(program, exists ? "it is not executable" : "there is no such program");
}

function cannotStart(program: string, reason: string): TrueupError {
  return new TrueupError({
    code: "cannot-start",
    message: `Could not start ${program}: ${reason}.`,
    hint: program.includes(" ")
      ? "Give the command's words one by one, without quotes around them all, or use: sh -c 'COMMAND'"
      : "Check the agent's command, and the PATH.",
  });
}
