import { basename } from "node:path";
import { PROTOCOL, sha256, type Terminal } from "../../skills/protocol.ts";
import { type RawJson, rawObject } from "../../skills/raw-json.ts";
import {
  type Answered,
  type Asked,
  applyEvent,
  LOG_VERSION,
  type RunState,
  startState,
} from "../../skills/run-state.ts";
import { endingOf } from "../../skills/verdicts.ts";
import { LogWriter } from "../../store/log/event-log.ts";
import type { SkillFolder } from "./skill-folder.ts";

/** A run whose lock is held. Its state changes only by an event that has been written. */
export class OpenRun {
  private constructor(
    readonly state: RunState,
    readonly log: LogWriter,
  ) {}

  static create({ dir, runs }: SkillFolder, id: string, digest: string, input?: RawJson): OpenRun {
    const log = new LogWriter(runs.path(id, "jsonl"));
    const skill = { name: basename(dir), digest };
    const start = { run_id: id, skill, input_digest: sha256(input ?? ""), log_version: LOG_VERSION };
    return new OpenRun(startState(log.append("run.started", rawObject(start, { input }))), log);
  }

  static open({ runs }: SkillFolder, id: string): OpenRun {
    const { state, contents } = runs.read(id);
    return new OpenRun(state, new LogWriter(runs.path(id, "jsonl"), contents));
  }

  record(type: string, values: object, raw: Record<string, RawJson | undefined> = {}): void {
    applyEvent(this.state, this.log.append(type, rawObject(values, raw)));
  }

  request(request: RawJson): void {
    const { runId, skill, answered } = this.state;
    const envelope = { protocol: PROTOCOL, run_id: runId, skill, sequence: answered.length + 1 };
    this.record("operation.requested", envelope, { request });
  }

  complete({ envelope: { sequence, request } }: Asked, result: RawJson): Answered {
    this.record("operation.completed", { sequence, request_id: request.id, result_digest: sha256(result) }, { result });
    return this.state.answered.at(-1) as Answered;
  }

  end(terminal: Terminal): void {
    const { status, reason, result } = endingOf(this.state, terminal);
    // Some are there already if a crash came between them and the closing event.
    for (const requirement of terminal.requirements.slice(this.state.requirementsLogged))
      this.record(requirement.passed ? "requirement.passed" : "requirement.failed", requirement);
    const values = status === "completed" ? { requirements: terminal.requirements.length } : { reason };
    this.record(`run.${status}`, values, { result });
  }
}
