import { type ChildProcess, fork } from "node:child_process";
import { TrueupError } from "../../model/errors.ts";
import { assetPath } from "../../system/assets.ts";
import type { QuestionName } from "./questions.ts";

export interface Job {
  name: QuestionName;
  input: unknown;
  cwd: string;
}

export type Reply = { json: string } | { error: { code: string; message: string; hint: string } };

/**
 * A process that answers one question at a time. Analysis is synchronous, and may run long or out of memory. Here it
 * holds up neither the server nor another lane, and it can be ended.
 */
export class Lane {
  private child: ChildProcess | undefined;
  private last: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(private readonly limitSeconds: number) {}

  /** The answer as JSON. A job that nobody waits for when its turn comes is not started. */
  ask(job: Job, isWanted: () => boolean = () => true): Promise<string | undefined> {
    const answer = this.last.then(() => (isWanted() && !this.isClosed ? this.run(job) : undefined));
    this.last = answer.catch(() => {});
    return answer;
  }

  close(): void {
    this.isClosed = true;
    this.child?.kill("SIGKILL");
  }

  private started(): ChildProcess {
    const child = fork(assetPath("workers/ui.js"), { execArgv: [], stdio: ["ignore", "ignore", "ignore", "ipc"] });
    const forget = (): void => {
      if (this.child === child) this.child = undefined;
    };
    return child.on("exit", forget).on("error", forget);
  }

  private run(job: Job): Promise<string> {
    this.child ??= this.started();
    const { child } = this;
    return new Promise((resolve, reject) => {
      const settle = (reply: Reply): void => {
        clearTimeout(timer);
        child.off("message", settle).off("exit", onEnd).off("error", onEnd);
        if ("json" in reply) resolve(reply.json);
        else reject(new TrueupError(reply.error));
      };
      const abandon = (code: string, message: string): void => {
        this.child = undefined;
        child.kill("SIGKILL");
        settle({ error: { code, message, hint: "Try a smaller input, or use the command line." } });
      };
      const onEnd = (): void => abandon("analysis-stopped", "The analysis stopped, perhaps for lack of memory.");
      const timer = setTimeout(
        () => abandon("timeout", `The analysis was stopped after ${this.limitSeconds} seconds.`),
        this.limitSeconds * 1000,
      );
      child.on("message", settle).on("exit", onEnd).on("error", onEnd).send(job);
    });
  }
}
