/** Agents written as each SDK's own guide has them. Each runs a `lookup` tool until the model answers, and prints that. */

const COMMON = `
const stream = process.argv.includes("stream");
const parameters = { type: "object", properties: { id: { type: "number" } }, required: ["id"] };
const lookup = ({ id }) => "order " + id + " shipped";
`;

const OPENAI_CHAT = `import OpenAI from "openai";${COMMON}
const client = new OpenAI();
const messages = [{ role: "user", content: "Find my orders." }];
for (;;) {
  const request = { model: "m", messages, tools: [{ type: "function", function: { name: "lookup", parameters } }] };
  const { choices } = await (stream ? client.chat.completions.stream(request).finalChatCompletion() : client.chat.completions.create(request));
  const { role, content, tool_calls } = choices[0].message;
  messages.push({ role, content, tool_calls });
  if (!tool_calls?.length) break;
  for (const call of tool_calls) messages.push({ role: "tool", tool_call_id: call.id, content: lookup(JSON.parse(call.function.arguments)) });
}
console.log(messages.at(-1).content);`;

const OPENAI_RESPONSES = `import OpenAI from "openai";${COMMON}
const client = new OpenAI();
const input = [{ role: "user", content: "Find my orders." }];
for (;;) {
  let response = await client.responses.create({ model: "m", input, stream, tools: [{ type: "function", name: "lookup", parameters }] });
  if (stream) for await (const event of response) if (event.type === "response.completed") response = event.response;
  input.push(...response.output);
  const calls = response.output.filter(({ type }) => type === "function_call");
  if (calls.length === 0) break;
  for (const call of calls) input.push({ type: "function_call_output", call_id: call.call_id, output: lookup(JSON.parse(call.arguments)) });
}
console.log(input.at(-1).content[0].text);`;

const ANTHROPIC = `import Anthropic from "@anthropic-ai/sdk";${COMMON}
const client = new Anthropic();
const messages = [{ role: "user", content: "Find my orders." }];
for (;;) {
  const request = { model: "m", max_tokens: 99, messages, tools: [{ name: "lookup", input_schema: parameters }] };
  const { content } = await (stream ? client.messages.stream(request).finalMessage() : client.messages.create(request));
  messages.push({ role: "assistant", content });
  const calls = content.filter(({ type }) => type === "tool_use");
  if (calls.length === 0) break;
  messages.push({ role: "user", content: calls.map((call) => ({ type: "tool_result", tool_use_id: call.id, content: lookup(call.input) })) });
}
console.log(messages.at(-1).content[0].text);`;

const GEMINI = `import { GoogleGenAI } from "@google/genai";${COMMON}
const config = { tools: [{ functionDeclarations: [{ name: "lookup", parametersJsonSchema: parameters }] }] };
const chat = new GoogleGenAI({}).chats.create({ model: "m", config });
for (let message = "Find my orders."; message.length > 0; ) {
  const parts = [];
  for await (const chunk of stream ? await chat.sendMessageStream({ message }) : [await chat.sendMessage({ message })])
    parts.push(...chunk.candidates[0].content.parts);
  message = parts.flatMap(({ functionCall: call }) => call ? { functionResponse: { name: call.name, response: { output: lookup(call.args) } } } : []);
  if (message.length === 0) console.log(parts.map(({ text }) => text).join(""));
}`;

const vercel = (
  imports: string,
  model: string,
) => `import { generateText, jsonSchema, stepCountIs, streamText } from "ai";
${imports}${COMMON}
const tools = { lookup: { inputSchema: jsonSchema(parameters), execute: lookup } };
const result = await (stream ? streamText : generateText)({ model: ${model}, tools, prompt: "Find my orders.", stopWhen: stepCountIs(20) });
console.log(await result.text);`;

export const NODE_AGENTS = {
  "openai-chat": OPENAI_CHAT,
  "openai-responses": OPENAI_RESPONSES,
  anthropic: ANTHROPIC,
  "google-genai": GEMINI,
  "ai-openai": vercel('import { openai } from "@ai-sdk/openai";', 'openai("m")'),
  "ai-anthropic": vercel('import { anthropic } from "@ai-sdk/anthropic";', 'anthropic("claude-sonnet-4-5")'),
  // This provider reads no variable for its address, so only the preload sees it.
  "ai-google": vercel(
    'import { createGoogleGenerativeAI } from "@ai-sdk/google";',
    'createGoogleGenerativeAI({ baseURL: process.env.MODEL + "/v1beta" })("m")',
  ),
};

export const PYTHON_AGENT = `import asyncio, json, sys
from openai import AsyncOpenAI, OpenAI

tools = [{"type": "function", "function": {"name": "lookup", "parameters": {"type": "object"}}}]

async def complete(messages):
    request = dict(model="m", messages=messages, tools=tools)
    if "async" not in sys.argv:
        return OpenAI().chat.completions.create(**request)
    async with AsyncOpenAI() as client, client.chat.completions.stream(model="m", messages=messages) as stream:
        return await stream.get_final_completion()

async def main():
    messages = [{"role": "user", "content": "Find my orders."}]
    while (message := (await complete(messages)).choices[0].message).tool_calls:
        messages.append(message.model_dump(include={"role", "tool_calls"}, exclude_none=True))
        for call in message.tool_calls:
            content = f"order {json.loads(call.function.arguments)['id']} shipped"
            messages.append({"role": "tool", "tool_call_id": call.id, "content": content})
    print(message.content)

asyncio.run(main())
`;
