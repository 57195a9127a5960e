import type { Json } from "../../model/json.ts";
import type { Message, ResultMessage, TurnMessage, UserMessage } from "../providers/provider.ts";
import { type ModelRequest, readModelRequest, readModelResponse } from "../providers/registry.ts";
import { objectOf, objectsOf, parseJson } from "../providers/values.ts";
import type { Exchange } from "../recording.ts";
import type { Conversation, ResultStep } from "../trajectory.ts";

/** A recorded conversation, as a re-drive follows it. */
export interface Script {
  /** The first request. */
  opening: ModelRequest;
  turns: ScriptTurn[];
  /** It began before any model had answered. */
  isEarly: boolean;
  /** The messages that the agent sent, by their text, with the images and other parts that a step does not hold. */
  sent: Map<string, UserMessage | ResultMessage>;
  /** What the agent put into a conversation on the server before the first request. Undefined if that was not recorded. */
  stored: Message[] | undefined;
}

export interface ScriptTurn {
  request: ModelRequest;
  /** Its place among the run's exchanges. */
  exchange: number;
  /** Absent if the request failed. */
  said?: TurnMessage;
  /** Those that the agent had to answer. */
  calls: ScriptCall[];
  /** What the user, or the agent in the user's name, said next. */
  after: string[];
}

export interface ScriptCall {
  tool: string;
  arguments: Json;
  result?: ResultStep;
}

/** `places` has the exchange behind each turn. Undefined for a conversation in which no model took part. */
export function scriptOf(conversation: Conversation, places: number[], exchanges: Exchange[]): Script | undefined {
  const turns = places.flatMap((place): ScriptTurn[] => {
    const exchange = exchanges[place];
    const request = exchange && readModelRequest(exchange.request);
    if (!request) return [];
    const reply = readModelResponse(request.provider, exchange.response);
    return [{ request, exchange: place, said: "failure" in reply ? undefined : reply.turn, calls: [], after: [] }];
  });
  const opening = turns[0]?.request;
  if (!opening) return undefined;

  const calls = new Map<number, ScriptCall>();
  let at = -1;
  for (const [index, step] of conversation.steps.entries()) {
    if (step.kind === "turn") at++;
    else if (step.kind === "user") turns[at]?.after.push(step.text);
    else if (step.kind === "result") Object.assign(calls.get(step.call) ?? {}, { result: step });
    else if (!step.isHosted) {
      const call = { tool: step.tool, arguments: step.arguments };
      calls.set(index, call);
      turns[at]?.calls.push(call);
    }
  }
  const sent: Script["sent"] = new Map();
  for (const message of turns.flatMap(({ request }) => request.prompt.messages)) {
    if (message.kind !== "turn") sent.set(`${message.kind} ${message.text}`, message);
  }
  const isEarly = exchanges[places[0] ?? 0]?.isEarly ?? false;
  return { opening, turns, isEarly, sent, stored: storedMessages(opening, exchanges) };
}

function storedMessages({ provider, prompt, http }: ModelRequest, exchanges: Exchange[]): Message[] | undefined {
  const id = prompt.continues?.conversation;
  if (!id) return [];
  const bodyOf = (bytes?: Uint8Array) => objectOf(parseJson(new TextDecoder().decode(bytes)));
  const earlier = exchanges.slice(
    0,
    exchanges.findIndex(({ request }) => request === http),
  );
  const created = earlier.find(({ request, response }) => {
    return request.url.endsWith("/conversations") && bodyOf(response?.body).id === id;
  });
  if (!created) return undefined;
  const added = earlier.filter(({ request }) => request.url.endsWith(`/conversations/${id}/items`));
  const input = [created, ...added].flatMap(({ request }) => objectsOf(bodyOf(request.body).items));
  return input.flatMap((item): Message[] => {
    const { system, messages } = provider.readRequest("", { input: [item] });
    return system.text ? [{ kind: "user", text: system.text, wire: [item] }] : messages;
  });
}
