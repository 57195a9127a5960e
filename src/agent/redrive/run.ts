import { remembered } from "../../model/memo.ts";
import { counted } from "../../model/wording.ts";
import { callKey } from "../arguments.ts";
import type { Failure, Prompt, Reply } from "../providers/provider.ts";
import { traceOf } from "../providers/recorded.ts";
import { asSent, type ModelRequest } from "../providers/registry.ts";
import type { TracedTrajectory } from "../providers/trace.ts";
import type { Recording } from "../recording.ts";
import { declaredClass, type JudgeSettings } from "../settings.ts";
import type { Conversation } from "../trajectory.ts";
import { AnswerBook, type AnswerSheet, answerSheet, type Tools } from "./answers.ts";
import { type Redriven, redriveConversation } from "./loop.ts";
import { Changes, type Overrides, scriptBegunBy } from "./prompts.ts";
import { type Script, scriptOf } from "./script.ts";

/** A baseline run, ready to be followed. */
export interface Trial {
  trace: TracedTrajectory;
  scripts: Script[];
  /** The calls that the agent's code made with no model asking. */
  unasked: Conversation[];
}

export function trialOf(recording: Recording): Trial {
  const trace = traceOf(recording);
  const scripts = trace.conversations.map((conversation, index) =>
    scriptOf(conversation, trace.exchanges[index] ?? [], recording.exchanges),
  );
  const unasked = trace.conversations.filter((_, index) => !scripts[index]);
  return { trace, scripts: scripts.filter((script) => script !== undefined), unasked };
}

export function toolsOf(trials: readonly Trial[], settings: JudgeSettings): Tools {
  const traces = trials.map(({ trace }) => trace);
  const steps = traces.flatMap(({ conversations }) => conversations).flatMap((conversation) => conversation.steps);
  const heard = steps.flatMap((step) => (step.kind === "user" || step.kind === "result" ? step.text : []));
  const known = new Map<string, boolean>();
  // A `request_id` that the user or a tool supplied names something, and two of them have two answers.
  const isKnown = (value: string): boolean =>
    remembered(known, value, () => heard.some((text) => text.includes(value)));
  return {
    keyOf: (call) => callKey(call.tool, call.arguments, settings.ignore, isKnown),
    isRead: (tool) => declaredClass(tool, settings, traces) === "read",
  };
}

export interface RunRig {
  /** The agent's first request, as it is today. */
  today: ModelRequest;
  overrides: Overrides;
  settings: JudgeSettings;
  maxTurns?: number;
  /** `like` is a request, today's or a recorded one, to the place where the prompt should go. */
  ask(like: ModelRequest, prompt: Prompt): Promise<{ exchange: number; reply: Reply | Failure }>;
}

export interface RedrivenRun {
  trace: TracedTrajectory;
  /** Of the recorded run's model turns. */
  compared: { turns: number; of: number };
  withheld: Redriven["withheld"];
  unfinished: Redriven["unfinished"];
  /** Where the model was rejoined, and what was taken from the record in place of today's agent. */
  notes: string[];
}

export const defaultMaxTurns = (recordedTurns: number): number => 3 * recordedTurns + 20;

/** Re-drives `trial`'s conversations one by one. `trials` are all that may answer a call. */
export async function redriveRun(trial: Trial, trials: readonly Trial[], rig: RunRig): Promise<RedrivenRun> {
  const { today, overrides, settings } = rig;
  const tools = toolsOf(trials, settings);
  const scripts = [...new Set([trial, ...trials])].flatMap((each) => each.scripts);
  const sheets = new Map(scripts.map((script) => [script, answerSheet(script, tools)]));
  const first = scriptBegunBy(today, trial.scripts, settings.ignore) as Script;
  const changes = new Changes(first.opening, today, overrides);
  const run: RedrivenRun = {
    trace: { conversations: [], exchanges: [], gaps: [] },
    compared: { turns: 0, of: trial.scripts.reduce((sum, { turns }) => sum + turns.length, 0) },
    withheld: [],
    unfinished: [],
    notes: [],
  };
  if (first !== trial.scripts[0])
    run.notes.push(`the agent began with conversation ${trial.scripts.indexOf(first) + 1} this time`);

  for (const [index, script] of trial.scripts.entries()) {
    const isTodays = script === first || changes.reach(script.opening);
    const like = isTodays ? today : script.opening;
    const start = script === first ? today : script.opening;
    const [stored, said] = [script.stored ?? [], start.prompt.messages];
    const shown =
      like.provider === start.provider
        ? [...stored, ...asSent(start)]
        : [...stored, ...said].map((message) => ({ ...message, wire: undefined }));
    const redriven = await redriveConversation(script, {
      provider: like.provider.name,
      promptAt({ request }) {
        // A turn that fell back to another provider has nothing to say about this one's settings.
        const prompt = changes.promptFor(request.provider === script.opening.provider ? request : script.opening);
        return { ...prompt, continues: start.prompt.continues };
      },
      opening: { shown, said },
      ask: (prompt) => rig.ask(like, prompt),
      answers: new AnswerBook(sheetsFor(script, sheets), tools),
      tools,
      maxTurns: rig.maxTurns ?? defaultMaxTurns(script.turns.length),
    });
    const placed = (text: string): string => (trial.scripts.length > 1 ? `conversation ${index + 1}: ${text}` : text);
    run.trace.conversations.push(redriven.conversation);
    run.trace.exchanges.push(redriven.exchanges);
    run.trace.gaps.push(...redriven.gaps.map(placed));
    run.unfinished.push(...redriven.unfinished.map(placed));
    run.compared.turns += redriven.compared;
    run.withheld.push(...redriven.withheld);
    run.notes.push(...[...takenFromRecord(script, script === first, changes, rig), ...redriven.rejoins].map(placed));
    if (redriven.conversation.ending === "error") break;
  }
  addUnasked(run, trial);
  return run;
}

/** The conversation's own answers come first, then those of conversations that began alike. */
function sheetsFor(script: Script, sheets: Map<Script, AnswerSheet>): AnswerSheet[] {
  const openingOf = ({ opening }: Script): string | undefined => opening.prompt.messages.at(-1)?.text;
  const rank = (other: Script): number => Number(other !== script) + Number(openingOf(other) !== openingOf(script));
  return [...sheets].sort(([a], [b]) => rank(a) - rank(b)).map(([, sheet]) => sheet);
}

function takenFromRecord(script: Script, isFirst: boolean, changes: Changes, { overrides }: RunRig): string[] {
  const notes: string[] = [];
  const handOver = script.turns.findIndex(({ request }) => !changes.reach(request));
  if (handOver === 0) {
    const { model } = changes.promptFor(script.opening);
    const isKept = overrides.model !== undefined && overrides.model !== model;
    const kept = isKept ? `; it keeps its model, ${model}, which is another provider's` : "";
    notes.push(`its prompt, tools and first message are the recorded ones, not today's${kept}`);
  } else if (!isFirst) notes.push("its first message is the recorded one, not today's");
  if (handOver > 0) notes.push(`the prompt changes at turn ${handOver + 1}, to the recorded one, not today's`);
  const lengths = script.turns.map(({ request: { prompt } }) =>
    prompt.continues ? Number.NaN : prompt.messages.length,
  );
  if (lengths.some((length, index) => length <= (lengths[index - 1] ?? 0))) {
    notes.push("the agent trims its history, and the model was shown all of it");
  }
  if (!script.stored) notes.push("it went on from a conversation stored on the server, whose start is not recorded");
  return notes;
}

/** No code of the agent ran, so what that code did by itself is carried over, and reported as not compared. */
function addUnasked({ trace, notes }: RedrivenRun, { unasked, trace: recorded }: Trial): void {
  const calls = unasked.flatMap(({ steps }) => steps).filter(({ kind }) => kind === "call").length;
  if (calls === 0) return;
  const modelSteps = (conversations: Conversation[]) =>
    conversations.filter((each) => !unasked.includes(each)).flatMap(({ steps }) => steps);
  const [before, after] = [modelSteps(recorded.conversations), modelSteps(trace.conversations)];
  const what = `${counted(calls, "tool call")} that the agent's code made by itself`;
  // With no calls in the traffic, the agent takes its actions from the model's text, in a way that only it knows.
  const isSteeredByText = !before.some(({ kind }) => kind === "call");
  if (isSteeredByText && JSON.stringify(before) !== JSON.stringify(after)) {
    trace.gaps.push(`the model's text changed, and ${what} may depend on it (use --drive agent)`);
  } else notes.push(`${what} could not be compared (--drive agent does)`);
  trace.conversations.push(...unasked);
  trace.exchanges.push(...unasked.map(() => []));
}
