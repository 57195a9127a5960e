import { remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import type { Exchange } from "../recording.ts";
import type { Failure, Message, Reply, TurnMessage } from "./provider.ts";
import { type ModelRequest, readModelRequest, readModelResponse } from "./registry.ts";
import { objectOf, stableJson, stringOf } from "./values.ts";

/** One request to a model, placed in its conversation. */
export interface Round {
  /** Its place in the recording's exchanges. */
  exchange: number;
  request: ModelRequest;
  reply: Reply | Failure;
  /** The round before it. */
  parent?: Round;
  /** The parent's turn, as the agent sent it back. */
  echo?: TurnMessage;
  /** What the agent added after the parent's turn. */
  input: Message[];
}

/** Sorts a run's model calls into conversations, in the order in which they began. Retried failures are left out. */
export function threadsOf(exchanges: Exchange[]): Round[][] {
  const index = new RoundIndex();
  const rounds: Round[] = [];
  for (const [exchange, { request: http, response }] of exchanges.entries()) {
    const request = readModelRequest(http);
    if (!request) continue;
    const round = { exchange, request, reply: readModelResponse(request.provider, response), ...index.place(request) };
    index.add(round);
    rounds.push(round);
  }
  const children = groupBy(withoutRetried(rounds), ({ parent }) => parent);
  const starts = children.get(undefined) ?? [];
  const threads: Round[][] = [];
  for (const start of starts) {
    const thread = [start];
    for (const round of thread) {
      const next = children.get(round) ?? [];
      // A side request, such as one for a title or a summary, carries the same history under another prompt.
      const heir =
        next.find(({ request }) => request.prompt.system.text === round.request.prompt.system.text) ?? next[0];
      if (heir) thread.push(heir);
      for (const fork of next.filter((child) => child !== heir)) {
        starts.push(Object.assign(fork, { parent: undefined, echo: undefined, input: fork.request.prompt.messages }));
      }
    }
    threads.push(thread);
  }
  return threads.sort(([a], [b]) => (a?.exchange ?? 0) - (b?.exchange ?? 0));
}

function withoutRetried(rounds: Round[]): Round[] {
  const askedOf = (round: Round): Round | string => round.parent ?? round.input.at(-1)?.text ?? "";
  const lastAsked = new Map(rounds.map((round) => [askedOf(round), round]));
  return rounds.filter((round) => !("failure" in round.reply) || lastAsked.get(askedOf(round)) === round);
}

const signatures = new WeakMap<Message, string>();

/** What stays the same when a client sends a message back in its own way. */
function signatureOf(message: Message): string {
  let signature = signatures.get(message);
  if (signature === undefined) {
    const calls = message.kind === "turn" ? message.calls.filter(({ hosted }) => !hosted) : [];
    const content = calls.length > 0 ? stableJson(calls.map((call) => [call.tool, call.arguments])) : message.text;
    signature = `${message.kind} ${content.replace(/\s+/g, "")}`;
    signatures.set(message, signature);
  }
  return signature;
}

/** Each way in which a later request can point at this turn. */
function marksOf(turn: TurnMessage): string[] {
  const ids = [
    ...turn.calls.flatMap(({ id, itemId }) => [id, itemId]),
    ...(turn.wire ?? []).map((item) => stringOf(objectOf(item).id)),
  ];
  const isEmpty = turn.text === "" && turn.calls.length === 0;
  return [...(isEmpty ? [] : [signatureOf(turn)]), ...ids.filter(Boolean).map((id) => `id ${id}`)];
}

class RoundIndex {
  private readonly byMark = new Map<string, Round[]>();
  private readonly byOpening = new Map<string, Round[]>();
  private readonly continued = new Set<Round>();

  add(round: Round): void {
    if ("failure" in round.reply) return;
    if (round.parent) this.continued.add(round.parent);
    const { continues, messages } = round.request.prompt;
    const marks = [
      ...marksOf(round.reply.turn),
      `response ${round.reply.id}`,
      `conversation ${continues?.conversation}`,
    ];
    for (const mark of new Set(marks)) remembered(this.byMark, mark, () => []).push(round);
    remembered(this.byOpening, lastOf(messages), () => []).push(round);
  }

  place({ prompt }: ModelRequest): Pick<Round, "parent" | "echo" | "input"> {
    const { messages, continues } = prompt;
    if (continues) {
      const mark = continues.response ? `response ${continues.response}` : `conversation ${continues.conversation}`;
      const rounds = this.byMark.get(mark) ?? [];
      return { parent: rounds.findLast((round) => !this.continued.has(round)) ?? rounds.at(-1), input: messages };
    }
    for (let at = messages.length - 1; at >= 0; at--) {
      const message = messages[at] as Message;
      if (message.kind === "turn") {
        const parent = this.parentOf(message, messages.slice(0, at), prompt.system.text);
        if (parent) return { parent, echo: message, input: messages.slice(at + 1) };
      }
    }
    // History trimmed so far that the results have lost their turn.
    const [first] = messages.filter((message) => message.kind === "result");
    const parent = first && this.byMark.get(`id ${first.id}`)?.findLast((round) => !this.continued.has(round));
    return { parent, input: parent ? messages.slice(messages.indexOf(first)) : messages };
  }

  private parentOf(echo: TurnMessage, before: Message[], system: string): Round | undefined {
    const marks = marksOf(echo);
    const marked = marks.flatMap((mark) => this.byMark.get(mark) ?? []);
    // An agent may reword a turn before it sends it back. Then only the history before the turn can tell.
    const reworded = (this.byOpening.get(lastOf(before)) ?? []).filter(
      (round) =>
        !this.continued.has(round) &&
        round.request.prompt.system.text === system &&
        round.request.prompt.messages.length === before.length,
    );
    const votes = groupBy(marked, (round) => round);
    let best: { round: Round; rank: number[] } | undefined;
    for (const round of new Set([...marked, ...reworded])) {
      const { messages, system: known } = round.request.prompt;
      const shared = sharedEnd(messages, before);
      const isSameHistory = shared === Math.min(messages.length, before.length);
      const isOpen = !this.continued.has(round);
      const rank = [
        Number(isSameHistory && isOpen),
        votes.get(round)?.length ?? 0,
        Number(isOpen),
        shared,
        Number(known.text === system),
      ];
      if (!best || outranks(rank, best.rank)) best = { round, rank };
    }
    return best?.round;
  }
}

function lastOf(messages: Message[]): string {
  const last = messages.at(-1);
  return last ? signatureOf(last) : "";
}

function sharedEnd(a: Message[], b: Message[]): number {
  let count = 0;
  for (; count < Math.min(a.length, b.length); count++) {
    if (signatureOf(a.at(-1 - count) as Message) !== signatureOf(b.at(-1 - count) as Message)) break;
  }
  return count;
}

function outranks(a: number[], b: number[]): boolean {
  const at = a.findIndex((value, index) => value !== b[index]);
  return (a[at] ?? 0) > (b[at] ?? 0);
}
