import fs from "node:fs";
import { resolve } from "node:path";
import type { Inquiry } from "../../skills/inquiry.ts";
import { inquiryOf, needsResponse, type Observation, type Request } from "../../skills/protocol.ts";
import type { RawJson } from "../../skills/raw-json.ts";
import type { Asked } from "../../skills/run-state.ts";
import { misfit, schemaProblem } from "../../skills/schema.ts";
import { Interrupted, onCancellation, throwIfCancelled } from "../../system/processes/cancellation.ts";
import { onTermination } from "../../system/processes/termination.ts";
import { invalidInput } from "../operation.ts";
import { Commands, type StubCommand } from "./commands.ts";
import { Inquirer } from "./inquiries/inquirer.ts";
import type { Manifest } from "./manifest.ts";
import type { OpenRun } from "./open-run.ts";
import { Program, type Step } from "./program.ts";
import { Replayer } from "./replayer.ts";
import { repositoryAround, type SkillFolder } from "./skill-folder.ts";

const CANCEL_POLL_MS = 100;

/** For tests of a skill. Where one gives undefined, the real thing is done. */
export interface Stubs {
  /** Parallel commands have the ids `ID[0]`, `ID[1]` and so on. */
  stubCommand?: StubCommand;
  stubInquiry?: (id: string, inquiry: Inquiry) => object | undefined;
}

/** Takes a run forward until it needs an answer, ends, or cannot go on. */
export class Supervisor {
  private readonly commands: Commands;
  private readonly inquirer: Inquirer;
  private readonly scratch: string;
  private program: Program | undefined;
  private isCancelled = false;

  constructor(
    private readonly skill: SkillFolder,
    private readonly manifest: Manifest,
    private readonly run: OpenRun,
    private readonly stubs: Stubs = {},
  ) {
    this.scratch = skill.runs.scratchFolder(run.state.runId);
    const blobFolder = (): string => skill.runs.blobFolder(run.state.runId);
    const { dir, runs } = skill;
    const { project: logged } = run.state;
    const project = logged === undefined ? (repositoryAround(dir) ?? dir) : resolve(runs.root, logged);
    this.commands = new Commands({
      dir,
      project,
      isYield: manifest.isYield,
      blobFolder,
      stubCommand: stubs.stubCommand,
    });
    this.inquirer = new Inquirer(project);
  }

  /** This runs a pending command, so the caller must have settled that it may run again. */
  async advance(): Promise<void> {
    const marker = this.skill.runs.path(this.run.state.runId, "cancel");
    const watch = setInterval(() => fs.existsSync(marker) && this.cancel(), CANCEL_POLL_MS);
    const removeScratch = (): void => fs.rmSync(this.scratch, { recursive: true, force: true });
    const withdraw = onTermination(removeScratch);
    // As after Ctrl-C, the run is left to be resumed.
    const stopListening = onCancellation(() => this.cancel());
    try {
      while (!this.isCancelled && (await this.takeStep()));
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
    } finally {
      clearInterval(watch);
      stopListening();
      this.commands.close();
      await this.stopProgram();
      withdraw();
      removeScratch();
    }
    throwIfCancelled();
  }

  private cancel(): void {
    this.isCancelled = true;
    this.commands.stop();
    this.inquirer.stop();
    this.program?.abandon("The run was cancelled.");
  }

  /** False when there is no more to do. */
  private async takeStep(): Promise<boolean> {
    const { state, log } = this.run;
    const { pending } = state;
    if (state.ending || (pending && needsResponse(pending.envelope.request))) return false;
    if (!pending) {
      this.program ??= await Program.start(this.skill.dir, this.manifest, state, this.scratch);
      const step = await this.program.next();
      if (!this.program.isStreaming) await this.stopProgram();
      return !this.isCancelled && this.accept(step);
    }
    // A command must never have run without the log saying that it may have.
    if (pending.envelope.request.kind !== "observe") log.sync();
    const answered = this.run.complete(pending, await this.perform(pending));
    this.program?.send(answered);
    return true;
  }

  private async accept(step: Step): Promise<boolean> {
    const unusable = step.type === "request" ? schemaProblem(step.request) : undefined;
    const judged: Step = unusable === undefined ? step : { type: "failure", reason: unusable };
    const mismatch = await new Replayer(this.skill.dir, this.manifest).judge(this.run.state, judged);
    if (mismatch?.divergence) this.run.record("replay.diverged", mismatch.divergence);
    else if (mismatch) this.run.record("execution.failed", mismatch);
    else if (step.type === "request") this.run.request(step.requestText);
    else if (step.type === "terminal") this.run.end(step);
    return !mismatch;
  }

  private async perform({ envelope: { sequence, request } }: Asked): Promise<RawJson> {
    const inquiry = inquiryOf(request);
    if (inquiry)
      return JSON.stringify(this.stubs.stubInquiry?.(request.id, inquiry) ?? (await this.inquirer.ask(inquiry)));
    if (request.kind === "observe") return this.observe(request, request.payload);
    if (request.kind === "run_command") return JSON.stringify(await this.commands.run(request.id, request.payload));
    if (request.kind !== "run_commands") throw new Error(`Only a response can answer ${request.kind}.`);
    const { finished } = this.run.state;
    const { commands, limit } = request.payload;
    const jobs = commands.map((spec, index) => async () => {
      if (finished.has(index)) return;
      const result = await this.commands.run(`${request.id}[${index}]`, spec);
      this.run.record("command.completed", { sequence, index, result });
    });
    await this.commands.inParallel(jobs, limit);
    return `[${commands.map((_, index) => finished.get(index)).join(",")}]`;
  }

  private observe(request: Request, observation: Observation): RawJson {
    if (observation.what === "version") return String(observation.latest);
    if (observation.what === "time") return JSON.stringify(new Date().toISOString());
    if (observation.what === "random") return String(Math.random());
    const { input } = this.run.state;
    const problem = misfit(request, JSON.parse(input));
    if (problem === undefined) return input;
    const reason = `${input === "null" ? "The skill needs input." : "The input does not fit."} ${problem}`;
    this.run.record("run.failed", { reason });
    const again = this.skill.runs.command("run", this.skill.runs.shown, "--input", "FILE");
    throw invalidInput(reason, `Write JSON that fits ${JSON.stringify(request.output_schema)}, and run: ${again}`);
  }

  private async stopProgram(): Promise<void> {
    const { program } = this;
    this.program = undefined;
    await program?.stop();
  }
}
