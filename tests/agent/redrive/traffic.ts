import fs from "node:fs";
import type { Exchange, Recording } from "../../../src/agent/recording.ts";
import type { Trajectory } from "../../../src/agent/trajectory.ts";
import { type Move, write } from "./formats.ts";

export const CHAT = "https://api.example/v1/chat/completions";

const bytesOf = (body: unknown) => Buffer.from(typeof body === "string" ? body : (JSON.stringify(body) ?? ""));

export function exchange(body: unknown, reply?: unknown, { url = CHAT, status = 200, method = "POST" } = {}): Exchange {
  const request = { method, url, headers: {}, body: bytesOf(body) };
  return { request, response: reply === undefined ? undefined : { status, headers: {}, body: bytesOf(reply) } };
}

export function recording(exchanges: Exchange[], more: Partial<Recording> = {}): Recording {
  return {
    id: "run",
    command: [],
    cwd: "",
    exchanges,
    toolUses: [],
    listedTools: [],
    exit: { code: 0, signal: null },
    ...more,
  };
}

interface WireExchange {
  request: { method: string; url: string; json?: unknown };
  response: { status: number; json?: unknown; text?: string };
}

export function wireRecording(file: string): Recording {
  const { exchanges } = JSON.parse(fs.readFileSync(file, "utf8"));
  return recording(
    exchanges.map(({ request, response }: WireExchange) =>
      exchange(request.json, response.text ?? response.json, { ...request, status: response.status }),
    ),
  );
}

/** The traffic of one chat conversation. Each call is answered with `resultOf`, and `{user}` is a turn of the user. */
export function chat(
  script: (Move | { user: string })[],
  { system = "Help.", resultOf = (tool: string) => `${tool} done`, settings = {} } = {},
): Exchange[] {
  const messages: object[] = [{ role: "system", content: system }];
  return script.flatMap((move) => {
    if (typeof move === "object" && "user" in move) {
      messages.push({ role: "user", content: move.user });
      return [];
    }
    const { body } = write("chat", move);
    const sent = exchange({ model: "old", messages, ...settings }, body);
    const { message } = body.choices[0];
    messages.push(message);
    for (const call of message.tool_calls ?? [])
      messages.push({ role: "tool", tool_call_id: call.id, content: resultOf(call.function.name) });
    return [sent];
  });
}

/** Each conversation on a line, such as `user lookup lookup:ok turn => answer`. */
export function outline({ conversations }: Trajectory): string[] {
  return conversations.map(({ steps, ending }) => {
    const words = steps.flatMap((step, index) => {
      if (step.kind === "call") return step.tool;
      if (step.kind === "result") return `${(steps[step.call] as { tool: string }).tool}:${step.outcome}`;
      return step.kind === "turn" && steps[index + 1]?.kind === "call" ? [] : step.kind;
    });
    return `${words.join(" ")} => ${ending}`;
  });
}
