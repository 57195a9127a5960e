import type { Infer, Schema } from "./infer.ts";
import type { CommandResult, Request } from "./protocol.ts";
import { type Replay, uncatchable } from "./replay.ts";
import type { CheckOptions, DriftOptions, PathOptions, Report, Verdict } from "./report.ts";

export interface Option<Value extends string = string> {
  value: Value;
  label?: string;
}

export interface Command {
  /** Run by the shell, in the skill's folder. */
  command: string;
  /** 600 unless given. */
  timeoutSeconds?: number;
  /** Safe to run again, unasked, when a crash hid whether it had finished. */
  repeatable?: boolean;
}

export interface CommandOptions extends Omit<Command, "command"> {
  /** How many more times to run it while its exit code is not 0. */
  retries?: number;
}

function commandPayload({ command, timeoutSeconds = 0, repeatable, ...unknown }: Command): object {
  uncatchable(() => {
    // Types are not checked at launch, and a misspelt timeout would be no timeout.
    const [key] = Object.keys(unknown);
    if (key) throw new TypeError(`A command has no option "${key}". It has timeoutSeconds, repeatable and retries.`);
    if (typeof command !== "string") throw new TypeError("A command is one string, which the shell runs.");
  });
  return {
    command,
    timeout_seconds: timeoutSeconds > 0 ? Math.ceil(timeoutSeconds) : undefined,
    repeatable: repeatable || undefined,
  };
}

const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function";

/**
 * A skill's steps. The program runs again from the top whenever a run resumes, so whatever can differ between two
 * executions must come through here. No method throws: when the run has to wait or end, the process exits.
 */
export class Context {
  readonly #replay: Replay;
  readonly #versions = new Map<string, number>();

  constructor(replay: Replay) {
    this.#replay = replay;
  }

  /** Asks the human. With options, the answer is one of their values. */
  askUser<const Value extends string = string>(
    id: string,
    question: string,
    options?: readonly (Value | Option<Value>)[],
  ): Value;
  askUser(id: string, question: string, options?: readonly (string | Option)[]): string {
    return uncatchable(() => {
      const choices = options?.length
        ? options.map((each) => (typeof each === "string" ? { value: each } : each))
        : undefined;
      const output_schema = {
        type: "object",
        required: ["value"],
        additionalProperties: false,
        properties: { value: { type: "string", enum: choices?.map(({ value }) => value) } },
      };
      const payload = { question, options: choices };
      return this.#step<{ value: string }>({ id, kind: "ask_user", payload, output_schema }).value;
    });
  }

  /** Hands work to the coding agent. The supervisor accepts only a result that fits the schema. */
  agentTask<const S extends Schema>(id: string, instruction: string, context: unknown, schema: S): Infer<S>;
  agentTask<Result = unknown>(id: string, instruction: string, context?: unknown, schema?: Schema): Result;
  agentTask(id: string, instruction: string, context?: unknown, schema?: Schema): unknown {
    return this.#step({ id, kind: "agent_task", payload: { instruction, context }, output_schema: schema });
  }

  /** Has the supervisor run a command. A number is the timeout in seconds. Retries are the steps `id#2`, `id#3`… */
  runCommand(id: string, command: string, options?: number | CommandOptions): CommandResult {
    const { retries = 0, ...rest } = typeof options === "number" ? { timeoutSeconds: options } : (options ?? {});
    const payload = commandPayload({ ...rest, command });
    for (let attempt = 1; ; attempt++) {
      const stepId = attempt === 1 ? id : `${id}#${attempt}`;
      const result = this.#step<CommandResult>({ id: stepId, kind: "run_command", payload });
      if (result.exit_code === 0 || !(attempt <= retries)) return result;
    }
  }

  /** Runs commands side by side, at most `limit` at once. The results are in the order of the commands. */
  runCommands<const Commands extends readonly (string | Command)[]>(
    id: string,
    commands: Commands,
    options?: { limit?: number },
  ): { -readonly [Index in keyof Commands]: CommandResult } {
    const payloads = uncatchable(() =>
      commands.map((each) => commandPayload(typeof each === "string" ? { command: each } : each)),
    );
    return this.#step({
      id,
      kind: "run_commands",
      payload: { commands: payloads, limit: options?.limit || undefined },
    });
  }

  /** The JSON given with `--input`, or null. Input that does not fit the schema stops the run. */
  input<const S extends Schema>(schema: S): Infer<S>;
  input<Input = unknown>(schema?: Schema): Input;
  input(schema?: Schema): unknown {
    return this.#step({ id: "input", kind: "observe", payload: { what: "input" }, output_schema: schema });
  }

  /** The time at which the run first came here. */
  now(): Date {
    return new Date(this.#step<string>({ id: "now", kind: "observe", payload: { what: "time" } }));
  }

  /** A number from 0 up to but not including 1, the same on every replay. */
  random(): number {
    return this.#step({ id: "random", kind: "observe", payload: { what: "random" } });
  }

  /**
   * Marks an edit to the skill. A run that passed this point before the marker existed gets 0; any other gets the
   * `latest` of the time when it first came here.
   */
  version(id: string, latest: number): number {
    // Asked again further on, a marker must not switch an old run to the new code halfway.
    const version = this.#versions.get(id) ?? this.#firstVersion(id, latest);
    this.#versions.set(id, version);
    return version;
  }

  #firstVersion(id: string, latest: number): number {
    const { recorded } = this.#replay;
    if (!recorded) return this.#step({ id, kind: "observe", payload: { what: "version", latest } });
    const isMarker = recorded.kind === "observe" && recorded.id === id && "latest" in recorded.payload;
    return isMarker ? this.#step(recorded) : 0;
  }

  /** Has the supervisor run `trueup check` in the repository that the run is for. */
  check(id: string, options?: CheckOptions): Report {
    const { evidenceOf, ...rest } = options ?? {};
    uncatchable(() => {
      if ("evidence_of" in rest) throw new TypeError('A check has no option "evidence_of". It has evidenceOf.');
    });

    return this.#step({ id, kind: "observe", payload: { ...rest, what: "check", evidence_of: evidenceOf } });
  }

  /** The links that have drifted. Unlike `check`, it runs no evidence, so none excuses a link. */
  drift(id: string, options?: DriftOptions): Report {
    return this.#step({ id, kind: "observe", payload: { ...options, what: "drift" } });
  }

  /** Judges claims, or those in a file of the repository. It is `ok` if each is supported. */
  verifyClaims(id: string, claims: readonly unknown[] | string, options?: PathOptions): Report {
    return this.#step({ id, kind: "observe", payload: { ...options, what: "claims", claims } });
  }

  /** How the working tree's facts differ from those of a git ref. It is `ok` if there is a difference to read. */
  factDiff(id: string, since: string, options?: PathOptions): Report {
    return this.#step({ id, kind: "observe", payload: { ...options, what: "fact_diff", since } });
  }

  /** Ends the run as blocked unless `check` passes. */
  requireCheck(id: string, options?: CheckOptions): void {
    this.require(this.check(id, options).ok, `${id}: check passes`);
  }

  /** Ends the run as blocked if a link has drifted, or there is no link to judge. */
  requireNoDrift(id: string, options?: DriftOptions): void {
    this.require(this.drift(id, options).ok, `${id}: there is no drift`);
  }

  /** Ends the run as blocked unless the claim gets this verdict. */
  requireClaim(id: string, claim: object, verdict: Verdict = "supported"): void {
    const { checked, error, verdicts } = this.verifyClaims(id, [claim]);
    this.require(checked > 0 && !error && verdicts[0]?.verdict === verdict, `${id}: the claim is ${verdict}`);
  }

  /** Calls `attempt` with 1, 2… until it gives something other than undefined, at most `attempts` times. */
  retry<Result>(attempts: number, attempt: (count: number) => Promise<Result | undefined>): Promise<Result | undefined>;
  retry<Result>(attempts: number, attempt: (count: number) => Result | undefined): Result | undefined;
  retry(attempts: number, attempt: (count: number) => unknown): unknown {
    const from = (count: number): unknown => {
      if (!(count <= attempts)) return undefined;
      const settle = (result: unknown): unknown => (result === undefined ? from(count + 1) : result);
      const result = attempt(count);
      return isPromise(result) ? result.then(settle) : settle(result);
    };
    return from(1);
  }

  /** Records a claim. If it does not hold, the run ends here as blocked. */
  require(ok: boolean, claim: string, evidence?: unknown): void {
    uncatchable(() => {
      // Types are not checked at launch, and a promise or a function would count as true.
      if (isPromise(ok) || typeof ok === "function") throw new TypeError(`Await or call the condition of: ${claim}`);
      if (Object.hasOwn(Object(ok), "exit_code"))
        throw new TypeError(`Compare the command's exit_code with 0 in: ${claim}`);
      if (Object.hasOwn(Object(ok), "ok")) throw new TypeError(`Give the report's ok in: ${claim}`);
      if (Array.isArray(ok) && ok.some((each) => each === false || each?.exit_code))
        throw new TypeError(`A list counts as true. Use every() in: ${claim}`);
      if (typeof claim !== "string" || claim === "") throw new TypeError("A requirement needs a claim.");
      this.#replay.require(Boolean(ok), claim, evidence);
    });
  }

  /** Ends the run: it cannot go on. */
  blocked(reason: string): never {
    return uncatchable(() => this.#replay.finish({ status: "blocked", reason }));
  }

  /** Ends the run: it must not go on. */
  refused(reason: string): never {
    return uncatchable(() => this.#replay.finish({ status: "refused", reason }));
  }

  #step<Result>(request: Request): Result {
    return uncatchable(() => this.#replay.step(request) as Result);
  }
}
