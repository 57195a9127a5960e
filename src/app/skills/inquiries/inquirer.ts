import { spawn } from "node:child_process";
import { TrueupError } from "../../../model/errors.ts";
import { failedReport, type Inquiry, type Report } from "../../../skills/inquiry.ts";
import { assetPath } from "../../../system/assets.ts";
import { Interrupted } from "../../../system/processes/cancellation.ts";
import { killTree } from "../../../system/processes/kill-tree.ts";
import { HAS_PROCESS_GROUPS } from "../../../system/processes/reaper.ts";
import { onTermination } from "../../../system/processes/termination.ts";

const STDERR_TAIL = 1000;

/** Answers each inquiry in a process of its own: `respond` then loads no analysis, and `cancel` can stop one. */
export class Inquirer {
  private kill: (() => void) | undefined;
  private isStopped = false;

  constructor(private readonly project: string) {}

  async ask(inquiry: Inquiry): Promise<Report> {
    const child = spawn(process.execPath, [assetPath("workers/inquiry.js"), this.project], {
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      // Ctrl-C at a terminal must not reach it first, or its death would be logged as its answer.
      detached: HAS_PROCESS_GROUPS,
      windowsHide: true,
    });
    let report: Report | undefined;
    let stderr = "";
    this.kill = () => child.pid !== undefined && child.exitCode === null && killTree(child.pid);
    const withdraw = onTermination(() => this.stop());
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-STDERR_TAIL);
    });
    child.on("error", ({ message }) => {
      stderr += message;
    });
    child.on("message", (message) => {
      report = message as Report;
      child.disconnect();
    });
    child.send?.(inquiry);
    await new Promise((done) => child.on(child.pid === undefined ? "error" : "exit", done));
    child.stderr?.destroy();
    withdraw();
    this.kill = undefined;
    if (this.isStopped) throw new Interrupted();
    const message = `trueup stopped before it had an answer. ${stderr}`.trim();
    return (
      report ?? failedReport(new TrueupError({ code: "no-answer", message, hint: "Run trueup check to see why." }))
    );
  }

  stop(): void {
    this.isStopped = true;
    this.kill?.();
  }
}
