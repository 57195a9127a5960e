import { isJsonObject, type Json, type JsonObject } from "../../model/json.ts";
import {
  type Call,
  ENDED_EARLY,
  type Message,
  NOT_A_REPLY,
  type Provider,
  type Reply,
  type ResultMessage,
  type TurnMessage,
} from "./provider.ts";
import {
  bySpeaker,
  failureIn,
  listOf,
  numberOf,
  objectOf,
  objectsOf,
  parseJson,
  partText,
  stringOf,
  textOf,
  without,
} from "./values.ts";

const MODEL = /[^/:]+(?=(?::|%3A)(?:streamG|g)enerateContent(?:\?|$))/;
const REFUSALS = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE/;
/** The value that Google documents for a call that the model did not make, and so did not sign. */
const UNSIGNED = "skip_thought_signature_validator";
/** The keys under which clients wrap a result that is not an object. */
const WRAPPERS = ["output", "result", "return_value", "content"];

export const gemini: Provider = {
  name: "gemini",
  recognises: (path, body) => MODEL.test(path) && "contents" in body,

  readRequest(url, body) {
    const wire = body.systemInstruction ?? body.system_instruction;
    return {
      model: MODEL.exec(url)?.[0] ?? "",
      system: { text: stringOf(wire) || partsOf(objectOf(wire)).map(partText).join("\n"), wire },
      tools: [body.tools ?? []].flat(),
      settings: without(body, "contents", "systemInstruction", "system_instruction", "tools"),
      messages: joinTurns(objectsOf([body.contents ?? []].flat())).flatMap(readContent),
      history: [body.contents ?? []].flat(),
    };
  },

  writeRequest(url, { model, system, tools, settings, messages }) {
    const systemInstruction = system.wire ?? (system.text && { parts: [{ text: system.text }] });
    const body = {
      contents: bySpeaker(messages).flatMap(writeContents),
      ...(systemInstruction && { systemInstruction }),
      ...(tools.length > 0 && { tools }),
      ...settings,
    };
    return { url: url.replace(MODEL, () => model.replace(/^models\//, "")), body };
  },

  readReply(events, isClosed) {
    const failure = failureIn(events);
    if (failure) return failure;
    const candidates = events.flatMap((event) => objectsOf(event.candidates)).filter(({ index }) => !index);
    const isBlocked = events.some((event) => objectOf(event.promptFeedback).blockReason);
    if (candidates.length === 0 && !isBlocked) return NOT_A_REPLY;
    const finish = stringOf(candidates.findLast((candidate) => candidate.finishReason)?.finishReason);
    if (!finish && !isBlocked && !isClosed) return ENDED_EARLY;
    const parts = candidates.flatMap(({ content }) => partsOf(objectOf(content)));
    if (parts.some((part) => callIn(part).partialArgs || callIn(part).willContinue)) {
      return { failure: "its calls come in parts (streamFunctionCallArguments)", isUnreadable: true };
    }
    const usage = objectOf(events.findLast((event) => event.usageMetadata)?.usageMetadata);
    return {
      turn: readTurn({ role: "model", parts: joinTexts(parts) }),
      stop: isBlocked ? "refusal" : stopOf(finish),
      usage: {
        input: numberOf(usage.promptTokenCount),
        output: numberOf(usage.candidatesTokenCount) + numberOf(usage.thoughtsTokenCount),
      },
    };
  },
};

function stopOf(finish: string): Reply["stop"] {
  if (finish === "" || finish === "STOP") return "done";
  return REFUSALS.test(finish) ? "refusal" : "cut";
}

const partsOf = (content: JsonObject): JsonObject[] => objectsOf([content.parts ?? []].flat());
const callIn = (part: JsonObject): JsonObject => objectOf(part.functionCall ?? part.function_call);
const responseIn = (part: JsonObject): Json | undefined => part.functionResponse ?? part.function_response;

/** Google's chat client keeps each chunk of a streamed turn as a content of its own. */
function joinTurns(contents: JsonObject[]): JsonObject[] {
  const joined: JsonObject[] = [];
  for (const content of contents) {
    const last = joined.at(-1);
    if (content.role !== "model" || last?.role !== "model") joined.push(content);
    else joined[joined.length - 1] = { ...last, parts: [...partsOf(last), ...partsOf(content)] };
  }
  return joined;
}

/** A part with a signature must go back as it came, so only plain text is joined. */
function joinTexts(parts: JsonObject[]): JsonObject[] {
  const isPlain = (part: JsonObject): boolean => typeof part.text === "string" && Object.keys(part).length === 1;
  const joined: JsonObject[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last && isPlain(last) && isPlain(part)) last.text = stringOf(last.text) + stringOf(part.text);
    else if (!isPlain(part) || part.text) joined.push({ ...part });
  }
  return joined;
}

function readContent(content: JsonObject): Message[] {
  if (content.role === "model") return [readTurn(content)];
  const results = objectsOf(partsOf(content).map((part) => responseIn(part) ?? null)).map(readResult);
  const parts = partsOf(content).filter((part) => !responseIn(part));
  if (parts.length === 0) return results;
  return [...results, { kind: "user", text: parts.map(partText).join("\n"), wire: [{ ...content, parts }] }];
}

function readResult({ id, name, response = {} }: JsonObject): ResultMessage {
  const fields = objectOf(response);
  // Vercel's client repeats the tool's name beside the content.
  const [only, ...others] = Object.keys(fields.name === name ? without(fields, "name") : fields);
  const isWrapped = only !== undefined && others.length === 0 && [...WRAPPERS, "error"].includes(only);
  return {
    kind: "result",
    id: stringOf(id),
    tool: stringOf(name),
    text: textOf(isWrapped ? fields[only] : response),
    isError: Boolean(fields.error),
    wire: response,
  };
}

function readTurn(content: JsonObject): TurnMessage {
  const parts = partsOf(content);
  const calls = parts.flatMap((part, index): Call[] => {
    const { id, name, args } = callIn(part);
    if (name) return [{ id: stringOf(id), tool: stringOf(name), arguments: args ?? {} }];
    if (!part.executableCode) return [];
    const { outcome = "OUTCOME_OK", output } = objectOf(parts[index + 1]?.codeExecutionResult);
    const hosted = { text: stringOf(output), isError: outcome !== "OUTCOME_OK" };
    return [{ id: "", tool: "code_execution", arguments: part.executableCode, hosted }];
  });
  const text = parts.map((part) => (part.thought ? "" : stringOf(part.text))).join("");
  return { kind: "turn", text, calls, wire: [content] };
}

function writeContents(group: Message[]): Json[] {
  const [first] = group;
  if (first?.kind === "user") return first.wire ?? [{ role: "user", parts: [{ text: first.text }] }];
  if (first?.kind === "turn") {
    const parts = [
      ...(first.text ? [{ text: first.text }] : []),
      ...first.calls.map(({ id, tool, arguments: given }) => ({
        functionCall: { id, name: tool, args: objectOf(given) },
        thoughtSignature: UNSIGNED,
      })),
    ];
    const isEmpty = parts.length === 0 && listOf(objectOf(first.wire?.[0]).parts).length === 0;
    return isEmpty ? [] : (first.wire ?? [{ role: "model", parts }]);
  }
  const parts = group
    .filter((message) => message.kind === "result")
    .map((result) => ({
      functionResponse: { ...(result.id && { id: result.id }), name: result.tool ?? "", response: responseOf(result) },
    }));
  return [{ role: "user", parts }];
}

function responseOf({ wire, text, isError }: ResultMessage): JsonObject {
  const value = wire ?? parseJson(text);
  if (isJsonObject(value)) return value;
  return isError ? { error: text } : { output: text };
}
