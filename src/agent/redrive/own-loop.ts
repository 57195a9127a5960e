import type { Call, Prompt } from "../providers/provider.ts";
import { asSent, type ModelRequest, withPrompt } from "../providers/registry.ts";
import type { TracedTrajectory } from "../providers/trace.ts";
import type { HttpRequest } from "../recording.ts";
import type { Step } from "../trajectory.ts";
import { AnswerBook, answerSheet, type Tools } from "./answers.ts";
import { NOT_EXECUTED } from "./context.ts";
import { Changes, type Overrides, overridden } from "./prompts.ts";
import type { Trial } from "./run.ts";
import type { Script } from "./script.ts";

/** One of the agent's own requests with `--model` and `--prompt-file` applied, and all else as it was. */
export function withOverrides(request: ModelRequest, first: ModelRequest, overrides: Overrides): HttpRequest {
  if (request.provider !== first.provider) return request.http;
  const isMain = new Changes(first, first, {}).reach(request);
  const { prompt } = request;
  const changed = overridden<Prompt>(prompt, { model: overrides.model, system: isMain ? overrides.system : undefined });
  if (changed.model === prompt.model && changed.system === prompt.system) return request.http;
  const conversation = prompt.continues?.conversation;
  const settings = { ...prompt.settings, ...(conversation && { conversation }) };
  return withPrompt(request, { ...changed, settings, messages: asSent(request) });
}

/** Decides which of the model's calls the agent's own loop may be handed. */
export class CallGuard {
  readonly withheld: Pick<Call, "tool" | "arguments">[] = [];
  private readonly answers: AnswerBook;

  constructor(
    trials: readonly Trial[],
    private readonly tools: Tools,
  ) {
    // Which conversation a request belongs to is known only afterwards, so each trial is one list of answers.
    const sheets = trials.map(({ scripts }) =>
      answerSheet({ ...(scripts[0] as Script), turns: scripts.flatMap(({ turns }) => turns) }, tools),
    );
    this.answers = new AnswerBook(sheets, tools);
  }

  /** False if the record lacks one of the calls. */
  admits(calls: readonly Call[]): boolean {
    const lacking = calls.filter((call) => !call.hosted && !this.answers.answer(call));
    this.withheld.push(...lacking.map(({ tool, arguments: given }) => ({ tool, arguments: given })));
    return lacking.length === 0;
  }

  /**
   * Marks the calls that were not executed. A wrapper's refusal looks like a tool's error, and a write that failed
   * would not count as something that the agent did.
   */
  marked(trace: TracedTrajectory, isRefusal: (result: string) => boolean): TracedTrajectory {
    const waiting = this.withheld.map(this.tools.keyOf);
    const conversations = trace.conversations.map((conversation) => {
      const steps = conversation.steps.map((step): Step => {
        return step.kind === "result" && isRefusal(step.text) ? { ...step, outcome: "withheld" } : step;
      });
      const answered = new Set(steps.map((step) => step.kind === "result" && step.call));
      for (const [call, step] of conversation.steps.entries()) {
        if (step.kind === "call" && !answered.has(call) && waiting.includes(this.tools.keyOf(step))) {
          steps.push({ kind: "result", call, text: NOT_EXECUTED, outcome: "withheld" });
        }
      }
      return { ...conversation, steps };
    });
    return { ...trace, conversations };
  }
}
