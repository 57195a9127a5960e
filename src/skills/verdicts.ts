import { isDeepStrictEqual } from "node:util";
import { type Divergence, type ProgramOutput, sameRequest, type Terminal } from "./protocol.ts";
import type { Ending, RunState } from "./run-state.ts";

export const UNPROVEN = "completion-unproven";

/** How the run ends. A program's word that it completed is not taken over a failed requirement. */
export function endingOf(state: RunState, { status, result, reason, requirements }: Terminal): Ending {
  if (status !== "completed") return { status: status === "refused" ? "refused" : "blocked", reason };
  const claim = requirements.find(({ passed }) => !passed)?.claim ?? state.failedClaim;
  return claim === undefined
    ? { status, result }
    : { status: "blocked", reason: `${UNPROVEN}: the requirement "${claim}" failed` };
}

function describeEnding({ status, result, reason }: Ending): string {
  return `${status} (${result ?? reason})`;
}

function sameEnding(logged: Ending, now: Ending): boolean {
  // Yield words the reason of an unproven completion, and of a failed requirement, in its own way.
  const sameReason = logged.reason?.includes(now.reason?.startsWith(UNPROVEN) ? "" : (now.reason ?? "")) ?? true;
  const sameResult = isDeepStrictEqual(JSON.parse(logged.result ?? "null"), JSON.parse(now.result ?? "null"));
  return logged.status === now.status && sameReason && sameResult;
}

/** How what a program does after replaying a run's answers differs from the log. Undefined if they agree. */
export function divergenceOf(state: RunState, output: ProgramOutput): Divergence | undefined {
  const { answered, pending, ending } = state;
  const next = answered.length + 1;
  const loggedAt = (sequence: number) =>
    (sequence === next ? pending : answered[sequence - 1])?.envelope.request ?? null;
  if (output.type === "diverged")
    return { ...output.divergence, expected: loggedAt(output.divergence.sequence) ?? output.divergence.expected };

  const got = output.type === "request" ? output.request : null;
  const differs = (detail: string, sequence = next): Divergence => ({
    sequence,
    detail,
    expected: loggedAt(sequence),
    got,
  });
  // The program chose neither to be cancelled nor to fail, so those endings say nothing of its next step.
  const ownEnding = ending?.status === "cancelled" || ending?.status === "failed" ? undefined : ending;
  if (output.type === "terminal") {
    if (pending) return differs("The program now ends before this step.");
    const now = endingOf(state, output);
    return ownEnding && !sameEnding(ownEnding, now)
      ? differs(`The run ended ${describeEnding(ownEnding)}, but the program now ends ${describeEnding(now)}.`)
      : undefined;
  }
  if (output.sequence < next) return differs("The program asks again for a step that is answered.", output.sequence);
  if (output.sequence > next) return differs("The program went past this step without its answer.");
  if (ownEnding) return differs(`The run ended ${ownEnding.status} here, but the program now goes on.`);
  return pending && !sameRequest(pending.envelope.request, output.request)
    ? differs("The program now asks for something else.")
    : undefined;
}

/** The run as it was when the request with this sequence was pending. */
export function rewound(state: RunState, sequence: number): RunState {
  const { answered } = state;
  return { ...state, answered: answered.slice(0, sequence - 1), pending: answered[sequence - 1], ending: undefined };
}
