import type { Json } from "../../model/json.ts";
import { sorted } from "../../model/order.ts";
import { excerpt } from "../../model/wording.ts";
import type { Call, Failure, Message, Prompt, Reply } from "../providers/provider.ts";
import { StepList } from "../providers/steps.ts";
import type { Conversation } from "../trajectory.ts";
import type { AnswerBook, Tools } from "./answers.ts";
import { Context, NO_DATA, NOT_EXECUTED } from "./context.ts";
import type { Script, ScriptCall, ScriptTurn } from "./script.ts";
import { wasSought } from "./shown-reads.ts";

/** A model may try an unrecorded call again, or try several, before it counts as stuck. */
const MAX_REPEATS = 2;
const MAX_DEAD_ENDS = 8;

export interface Rig {
  provider: string;
  /** The model, instructions, tools and settings for the place of a recorded turn. */
  promptAt(turn: ScriptTurn): Prompt;
  /** What the model is shown first, and what the user says in it. */
  opening: { shown: Message[]; said: Message[] };
  /** The only way out of the loop. No tool can be run from here. */
  ask(prompt: Prompt): Promise<{ exchange: number; reply: Reply | Failure }>;
  answers: AnswerBook;
  tools: Tools;
  maxTurns: number;
}

export interface Redriven {
  /** Only what the live model did. */
  conversation: Conversation;
  /** The exchange behind each of its turns. */
  exchanges: number[];
  /** How many of the recorded turns the model had the chance to take by itself. */
  compared: number;
  /** The calls that the record lacks. None was executed. */
  withheld: { tool: string; arguments: Json; isRead: boolean }[];
  /** Each time that the model was put back on the recorded path, and why. */
  rejoins: string[];
  /** Why part of the conversation could not be judged. */
  gaps: string[];
  /** Where it stopped at an unrecorded write, or was handed a read. What is left can fail a run, but not pass one. */
  unfinished: string[];
}

export function redriveConversation(script: Script, rig: Rig): Promise<Redriven> {
  return new Redrive(script, rig).run();
}

/** The recorded turns from one thing that the user said to the next. */
function stretchesOf({ turns }: Script): ScriptTurn[][] {
  const stretches: ScriptTurn[][] = [[]];
  for (const turn of turns) {
    stretches.at(-1)?.push(turn);
    const isPause = turn.after.length === 0 && turn.said?.calls.length;
    if (turn.calls.length === 0 && !isPause && turn !== turns.at(-1)) stretches.push([]);
  }
  return stretches;
}

/** What one stretch has seen so far. */
interface Progress {
  turns: ScriptTurn[];
  /** How many turns got an answer from the record, or were shown from it. */
  advanced: number;
  /** Recorded turns that were shown to the model in place of its own. */
  shown: number;
  /** The calls of each turn since the record last had an answer. */
  deadEnds: string[];
  /** The model lacks the result of a read that it asked for. */
  lacksRead: boolean;
}

class Redrive {
  private readonly steps = new StepList();
  private readonly context: Context;
  /** The recorded calls that the model has neither made nor been shown, with their keys. */
  private readonly untaken = new Map<ScriptCall, string>();
  private readonly heard = new Set<ScriptTurn>();
  private readonly found: Omit<Redriven, "conversation"> = {
    exchanges: [],
    compared: 0,
    withheld: [],
    rejoins: [],
    gaps: [],
    unfinished: [],
  };
  private readonly ownCalls: Call[] = [];
  private readonly shownReads: ScriptCall[] = [];
  private asked = 0;
  private ending: Conversation["ending"] | undefined;

  constructor(
    private readonly script: Script,
    private readonly rig: Rig,
  ) {
    const { model } = rig.promptAt(script.turns[0] as ScriptTurn);
    this.context = new Context(rig.opening.shown, script, { provider: rig.provider, model });
    for (const call of script.turns.flatMap(({ calls }) => calls)) {
      if (call.result?.outcome !== "withheld") this.untaken.set(call, rig.tools.keyOf(call));
    }
  }

  async run(): Promise<Redriven> {
    this.steps.addInput(this.rig.opening.said);
    for (const turns of stretchesOf(this.script)) {
      const progress = { turns, advanced: 0, shown: 0, deadEnds: [], lacksRead: false };
      const isWhole = await this.drive(progress);
      this.found.compared += (isWhole ? turns.length : Math.min(progress.advanced, turns.length - 1)) - progress.shown;
      if (this.ending) break;
    }
    const hasFollowed = this.ownCalls.length > this.found.withheld.length;
    for (const read of this.shownReads.filter((each) => !wasSought(each, this.ownCalls, hasFollowed))) {
      const call = excerpt(`${read.tool}(${JSON.stringify(read.arguments)})`, 140);
      this.found.unfinished.push(`the model was shown ${call}, and never asked for that itself`);
    }
    const { system } = this.rig.promptAt(this.script.turns[0] as ScriptTurn);
    return { ...this.found, conversation: this.steps.conversation(system.text, this.ending) };
  }

  /** Goes on until the model hands back to the user. False if it never did. */
  private async drive(progress: Progress): Promise<boolean> {
    for (;;) {
      if (this.asked++ >= this.rig.maxTurns) {
        return this.giveUp("cut", `the model had not finished at the cap of ${this.rig.maxTurns} turns (--max-turns)`);
      }
      const prompt = { ...this.rig.promptAt(this.placeIn(progress)), messages: [...this.context.messages] };
      const { exchange, reply } = await this.rig.ask(prompt);
      if ("failure" in reply) return this.giveUp("error", `the model did not answer: ${reply.failure}`);
      const calls = reply.turn.calls.filter(({ hosted }) => !hosted);
      const isAnswer = calls.length === 0 && reply.stop !== "pause";
      if (isAnswer && this.retryAfterMissingRead(progress)) continue;
      // The agent's own additions to results are not the model's to skip. Left out, they would look like another user.
      if (isAnswer) for (const turn of progress.turns.slice(0, -1)) this.hear(turn, false);
      this.found.exchanges.push(exchange);
      const places = this.steps.addTurn(reply.turn, reply.stop);
      if (isAnswer) return this.handBack(progress, reply);
      const next = this.answerCalls(reply, calls, places, progress);
      if (next !== "go on") return next === "ended";
    }
  }

  private giveUp(ending: Conversation["ending"], gap: string): false {
    this.ending = ending;
    this.found.gaps.push(gap);
    return false;
  }

  /** The recorded turn that the model has got to, which decides the settings that an agent varies by turn. */
  private placeIn({ turns, advanced }: Progress): ScriptTurn {
    const furthest = turns.findLastIndex(({ calls }) => calls.some((call) => !this.untaken.has(call)));
    return turns[Math.min(advanced, furthest + 1, turns.length - 1)] as ScriptTurn;
  }

  private answerCalls(reply: Reply, calls: Call[], places: number[], progress: Progress): "go on" | "ended" | "stuck" {
    const { answers, tools } = this.rig;
    this.ownCalls.push(...calls);
    const found = calls.map((call) => answers.answer(call));
    const withheld = calls.filter((_, index) => !found[index]);
    const isDeadEnd = calls.length > 0 && withheld.length === calls.length;
    this.context.addTurn(reply.turn, isDeadEnd);
    for (const [index, call] of calls.entries()) {
      const [answer, place] = [found[index], places[index] as number];
      const isRead = tools.isRead(call.tool);
      const otherwise = answer || isRead ? NO_DATA : NOT_EXECUTED;
      this.context.addAnswer(call, answer, otherwise);
      if (answer) this.take(call, progress);
      else this.found.withheld.push({ tool: call.tool, arguments: call.arguments, isRead });
      const result = answer ? answer.call.result : { text: otherwise, outcome: "withheld" as const };
      if (result) this.steps.addOutcome(place, result.text, result.outcome);
    }
    progress.lacksRead ||= withheld.some(({ tool }) => tools.isRead(tool));
    progress.deadEnds = isDeadEnd ? [...progress.deadEnds, sorted(calls.map(tools.keyOf)).join("\n")] : [];
    if (!isDeadEnd) progress.advanced++;

    const endsRun = (call: Call, index: number): boolean => found[index]?.isLast ?? this.isLastTool(call.tool);
    if (progress.turns.at(-1) === this.script.turns.at(-1) && calls.some(endsRun)) return "ended";
    for (const turn of progress.turns) if (turn.calls.length > 0 && this.untakenIn(turn).length === 0) this.hear(turn);
    return this.rejoinIfLost(withheld, progress) ? "go on" : "stuck";
  }

  /** A tool such as `final_answer`, at which the agent stops whatever its arguments are. */
  private isLastTool(tool: string): boolean {
    const first = this.script.turns.find(({ calls }) => calls.some((call) => call.tool === tool));
    return first !== undefined && first === this.script.turns.at(-1);
  }

  private take(call: Call, { turns }: Progress): void {
    const key = this.rig.tools.keyOf(call);
    const recorded = [...turns.flatMap(({ calls }) => calls), ...this.untaken.keys()];
    const same = recorded.find((other) => this.untaken.get(other) === key);
    if (same) this.untaken.delete(same);
  }

  private untakenIn(turn: ScriptTurn): ScriptCall[] {
    return turn.calls.filter((call) => this.untaken.has(call));
  }

  /** False if the model is stuck and the stretch has nothing left to show it. */
  private rejoinIfLost(withheld: Call[], progress: Progress): boolean {
    const { deadEnds, turns } = progress;
    const waiting = turns.filter((turn) => this.untakenIn(turn).length > 0 && turn !== this.script.turns.at(-1));
    // A write with other arguments is a finding already. The recorded one lets the rest be compared.
    for (const { tool } of withheld.filter((call) => !this.rig.tools.isRead(call.tool))) {
      const turn = waiting.find((other) => this.untakenIn(other).some((call) => call.tool === tool));
      const call = turn && this.untakenIn(turn).find((other) => other.tool === tool);
      if (turn && call) this.show(turn, [call], progress, `the model called ${tool} with other arguments`);
    }
    const repeats = deadEnds.filter((calls) => calls === deadEnds.at(-1)).length;
    if (progress.deadEnds.length === 0 || (repeats <= MAX_REPEATS && deadEnds.length <= MAX_DEAD_ENDS)) return true;

    const cause = `the model kept calling ${namesOf(withheld)}, which the record lacks`;
    const [next] = waiting;
    if (next) this.show(next, this.untakenIn(next), progress, cause);
    else {
      const areReads = withheld.every(({ tool }) => this.rig.tools.isRead(tool));
      this.found[areReads ? "gaps" : "unfinished"].push(`${cause}, and never answered`);
      this.context.forgetDeadEnd();
      this.handBack(progress);
    }
    return next !== undefined;
  }

  /** An answer given for want of a read says little. If the recorded run read on from here, the model gets those results. */
  private retryAfterMissingRead(progress: Progress): boolean {
    if (!progress.lacksRead) return false;
    const next = progress.turns.find((turn) => this.untakenIn(turn).length > 0);
    const calls = next ? this.untakenIn(next) : [];
    if (!next || !calls.every(({ tool, result }) => result && this.rig.tools.isRead(tool))) return false;
    this.show(next, calls, progress, "the model answered after a read that the record lacks");
    return true;
  }

  private show(turn: ScriptTurn, calls: ScriptCall[], progress: Progress, cause: string): void {
    this.context.forgetDeadEnd();
    this.addRecorded(turn, calls);
    this.shownReads.push(...calls.filter(({ tool }) => this.rig.tools.isRead(tool)));
    this.found.rejoins.push(`${cause}, so it was shown the recorded ${namesOf(calls)}`);
    Object.assign(progress, { deadEnds: [], lacksRead: false });
    if (this.untakenIn(turn).length > 0) return;
    this.hear(turn);
    progress.advanced++;
    progress.shown++;
  }

  private addRecorded(turn: ScriptTurn, calls: ScriptCall[]): void {
    this.context.addRecorded(turn, calls);
    for (const call of calls) {
      this.untaken.delete(call);
      this.rig.answers.note(call);
    }
  }

  /** The user's next words answer the recorded turn, so that is what the model is shown to have said and done. */
  private handBack({ turns }: Progress, reply?: Reply): true {
    const last = turns.at(-1) as ScriptTurn;
    if (last === this.script.turns.at(-1)) return true;
    // Reads are left out: shown one, the model would not make it later, and would seem to have skipped it.
    for (const turn of turns) {
      const writes = this.untakenIn(turn).filter(({ tool }) => !this.rig.tools.isRead(tool));
      if (writes.length === 0) continue;
      this.addRecorded(turn, writes);
      this.found.rejoins.push(
        `the user's next turn follows ${namesOf(writes)}, so the model was shown the recorded one`,
      );
    }
    if (reply && reply.turn.text === last.said?.text) this.context.addTurn(reply.turn, false);
    else this.context.addRecorded(last, []);
    this.hear(last);
    return true;
  }

  private hear(turn: ScriptTurn, isShown = true): void {
    if (this.heard.has(turn)) return;
    this.heard.add(turn);
    for (const text of turn.after) {
      this.steps.addUser(text);
      if (isShown) this.context.addUser(text);
    }
  }
}

function namesOf(calls: readonly { tool: string }[]): string {
  return [...new Set(calls.map(({ tool }) => tool))].join(", ");
}
