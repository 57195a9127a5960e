import { createRequire } from "node:module";
import { inspect, isDeepStrictEqual } from "node:util";
import { abort, Channel, leave } from "./channel.ts";
import type { Journal, Request, Requirement, Response, Terminal } from "./protocol.ts";

const compact = (value: unknown): string => JSON.stringify(value) ?? "";

function sha256(text: string): string {
  // On first use, because loading it costs a fifth of a Node start and many programs never need it.
  const { createHash }: typeof import("node:crypto") = createRequire(process.execPath)("node:crypto");
  return `sha256:${createHash("sha256").update(text).digest("hex")}`;
}

function digestOf({ kind, id, payload, output_schema }: Request): string {
  return sha256([kind, id, compact(payload), compact(output_schema)].join("\0"));
}

/** What two requests must share to be the same one, as JSON would carry it. */
function essence({ kind, id, payload, output_schema }: Request): unknown {
  return JSON.parse(compact([kind, id, payload, output_schema]));
}

/** Runs SDK code whose errors must not reach a `catch` in the program, which would then go on without the step. */
export function uncatchable<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    abort(1, inspect(error));
  }
}

/** Answers requests from the journal while it lasts, and from the supervisor after that. */
export class Replay {
  readonly #journal: Journal;
  readonly #channel = new Channel();
  readonly #requirements: Requirement[] = [];
  #answered = 0;
  /** The program has returned, and only work that it did not await is still running. */
  hasReturned = false;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** What an earlier execution asked for at this point, if one came this far. */
  get recorded(): Request | undefined {
    const { entries, pending } = this.#journal;
    return this.#answered === entries.length ? (pending ?? undefined) : entries[this.#answered]?.request;
  }

  step(request: Request): unknown {
    if (typeof request.id !== "string" || request.id === "") throw new TypeError("A step needs an id.");
    if (this.hasReturned)
      throw new Error(`The step ${request.id} came after the skill returned. Await the code that takes it.`);
    const entry = this.#journal.entries[this.#answered];
    if (entry && !isDeepStrictEqual(essence(entry.request), essence(request))) this.#diverge(entry.request, request);
    const response = entry?.response ?? this.#ask(request);
    if (response.status !== "completed") abort(1, `The step ${request.id} failed, so the skill cannot go on.`);
    this.#answered += 1;
    return response.result;
  }

  require(passed: boolean, claim: string, evidence: unknown): void {
    const evidence_digest = evidence === undefined ? undefined : sha256(compact(evidence));
    this.#requirements.push({ claim, passed, evidence_digest });
    if (!passed) this.finish({ status: "requirement_failed", reason: claim });
  }

  finish(terminal: Terminal): never {
    const unused = this.#journal.entries[this.#answered];
    if (unused) this.#diverge(unused.request, undefined);
    this.#channel.send({ type: "terminal", terminal, requirements: this.#requirements });
    leave(0);
  }

  #ask(request: Request): Response {
    const { run_id, skill } = this.#journal;
    const sequence = this.#answered + 1;
    this.#channel.send({ type: "request", envelope: { protocol: "yield.v1", run_id, skill, sequence, request } });
    const response: Response = JSON.parse(this.#channel.receive() ?? leave(0));
    if (response.sequence !== sequence || response.request_id !== request.id) {
      abort(2, `The supervisor answered another request than ${request.id} (sequence ${sequence}).`);
    }
    return response;
  }

  #diverge(expected: Request, got: Request | undefined): never {
    const divergence = {
      sequence: this.#answered + 1,
      expected_digest: digestOf(expected),
      got_digest: got ? digestOf(got) : sha256(""),
      detail: got
        ? `the program asks for ${got.kind} ${got.id}, which differs from the recorded ${expected.kind} ${expected.id}`
        : `the program ended before the recorded ${expected.kind} ${expected.id}`,
      expected,
      got,
    };
    this.#channel.send({ type: "diverged", divergence });
    leave(0);
  }
}
