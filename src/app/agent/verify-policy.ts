import { setTimeout as sleep } from "node:timers/promises";
import { type Found, type Miss, Playback } from "../../agent/capture/playback.ts";
import { trajectoryOf } from "../../agent/providers/recorded.ts";
import type { Exchange, HttpRequest, Recording, ToolUse } from "../../agent/recording.ts";
import type { IgnoreRules } from "../../agent/settings.ts";
import type { Policy, RequestDecision, ToolDecision } from "./start-traffic.ts";

const OVERTAKING_MS = 3000;
const POLL_MS = 10;

/** Every answer comes from the record. The first miss stops the agent, before an SDK can retry or it can act on an error. */
export class ReplayPolicy implements Policy {
  readonly isLive = false;
  readonly playback: Playback;
  miss: Miss | undefined;
  /** The first call that came out of order. */
  disorder: string | undefined;
  /** Several conversations may take their turns in any order. */
  private readonly hasOneOrder: boolean;

  constructor(recording: Recording, ignore: IgnoreRules) {
    this.playback = new Playback(recording, ignore);
    this.hasOneOrder = trajectoryOf({ ...recording, toolUses: [] }).conversations.length === 1;
  }

  async request(_: HttpRequest, stored: () => HttpRequest): Promise<RequestDecision> {
    const exchange = await this.answerIn(this.playback.request(stored()));
    return exchange ? { kind: "answer", outcome: exchange } : { kind: "stop" };
  }

  async tool(use: ToolUse, isProtocol: boolean): Promise<ToolDecision> {
    const recorded = await this.answerIn(this.playback.tool(use, isProtocol));
    return recorded ? { kind: "answer", reply: recorded.reply } : { kind: "stop" };
  }

  uncaptured(call: string): "stop" {
    this.miss ??= { kind: "uncaptured", call };
    return "stop";
  }

  /** A call that is early is kept waiting. If the one that it overtook comes meanwhile, the two were concurrent. */
  private async answerIn<Answer extends Exchange | ToolUse>(found: Found<Answer>): Promise<Answer | undefined> {
    if (found.miss) {
      this.miss ??= found.miss;
      return undefined;
    }
    for (let waited = 0; this.hasOneOrder && !this.disorder && !this.miss; waited += POLL_MS) {
      const pair = this.playback.overtakenBy(found.answer);
      if (!pair) break;
      if (waited >= OVERTAKING_MS) this.disorder = `The agent made ${pair.early.name} before ${pair.late.name}.`;
      await sleep(POLL_MS, undefined, { ref: false });
    }
    return found.answer;
  }
}
