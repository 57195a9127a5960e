import { isJsonObject, type JsonObject } from "../../model/json.ts";
import { excerpt } from "../../model/wording.ts";
import type { HttpRequest, HttpResponse } from "../recording.ts";
import { anthropic } from "./anthropic.ts";
import { eventsIn } from "./event-stream.ts";
import { gemini } from "./gemini.ts";
import { openaiChat } from "./openai-chat.ts";
import { openaiResponses } from "./openai-responses.ts";
import { ENDED_EARLY, type Failure, type Message, type Prompt, type Provider, type Reply } from "./provider.ts";
import { failureIn, jsonText, listOf, objectsOf, parseJson } from "./values.ts";

const PROVIDERS: readonly Provider[] = [openaiChat, openaiResponses, anthropic, gemini];

export interface ModelRequest {
  provider: Provider;
  http: HttpRequest;
  prompt: ReturnType<Provider["readRequest"]>;
}

type Addressed = Pick<HttpRequest, "method" | "url" | "body">;

function recognise({ method, url, body }: Addressed) {
  if (method.toUpperCase() !== "POST") return undefined;
  const json = parseJson(new TextDecoder().decode(body));
  if (!isJsonObject(json)) return undefined;
  const path = url.replace(/[?#].*/s, "").replace(/\/$/, "");
  const provider = PROVIDERS.find((candidate) => candidate.recognises(path, json));
  return provider && { provider, json };
}

/** Whether it asks a model for a turn. Embeddings, token counts and a provider's other endpoints do not. */
export function isModelCall(request: Addressed): boolean {
  return recognise(request) !== undefined;
}

export function readModelRequest(http: HttpRequest): ModelRequest | undefined {
  const found = recognise(http);
  return found && { provider: found.provider, http, prompt: found.provider.readRequest(http.url, found.json) };
}

/** A request's messages, in a form that is written back exactly as it came. */
export function asSent({ prompt }: ModelRequest): Message[] {
  return [{ kind: "user", text: "", wire: prompt.history }];
}

/** Whether the provider itself would call the user's own servers, which nothing on this machine could stop. */
export function hasRemoteTools({ prompt: { tools, settings } }: ModelRequest): boolean {
  const isRemote = ({ type, mcpServers, mcp_servers }: JsonObject): boolean =>
    type === "mcp" || listOf(mcpServers ?? mcp_servers).length > 0;
  return [settings, ...objectsOf(tools)].some(isRemote);
}

/** A request like this one, with another prompt. */
export function withPrompt({ provider, http }: ModelRequest, prompt: Prompt): HttpRequest {
  const { url, body } = provider.writeRequest(http.url, prompt);
  return { ...http, url, body: new TextEncoder().encode(jsonText(body)) };
}

export function readModelResponse(provider: Provider, response: HttpResponse | undefined): Reply | Failure {
  if (!response) return { failure: "no response came" };
  const { events, isDamaged, isClosed } = eventsIn(response.body);
  if (response.status < 200 || response.status >= 300) {
    const reason = failureIn(events)?.failure ?? new TextDecoder().decode(response.body.subarray(0, 1000));
    return { failure: excerpt(`HTTP ${response.status} ${reason}`, 300) };
  }
  const reply = provider.readReply(events, isClosed);
  // A client may hang up as soon as it has the last event, so a cut body can still hold a whole reply.
  if (response.isCut) return "failure" in reply && reply.isUnreadable ? ENDED_EARLY : reply;
  return isDamaged && !("failure" in reply) ? { failure: "an event in it is not JSON", isUnreadable: true } : reply;
}
