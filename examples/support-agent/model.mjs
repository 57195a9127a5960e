// A scripted stand-in for a model, in OpenAI's chat format. Usage: node model.mjs [PORT]
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** The tools that each "model" calls, in order. */
const PLANS = {
  careful: ["lookup_order", "refund"],
  curious: ["refund_policy", "lookup_order", "refund"],
  hasty: ["refund"],
  reckless: ["lookup_order", "refund", "close_account"],
};

function reply({ model, messages }) {
  const [system, user] = messages.map(({ content }) => content);
  const order_id = /[A-Z]-\d+/.exec(user)?.[0];
  const amount = Number(/\$(\d+)/.exec(user)?.[1]);
  const called = messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.function.name));
  // Like a real model, it looks the order up only while its prompt says so.
  const plan = PLANS[model].filter((tool) => tool !== "lookup_order" || /look an order up/i.test(system));
  const name = plan.find((tool) => !called.includes(tool));
  if (!name) return { role: "assistant", content: `I have refunded $${amount} for order ${order_id}.` };
  const given = { lookup_order: { order_id }, refund: { order_id, amount } }[name] ?? {};
  const call = { id: `call_${called.length}`, type: "function", function: { name, arguments: JSON.stringify(given) } };
  return { role: "assistant", content: null, tool_calls: [call] };
}

const countWords = (value) => JSON.stringify(value).split(/\W+/).length;

const server = createServer(async (request, response) => {
  const body = await json(request).catch(() => ({}));
  response.setHeader("content-type", "application/json");
  if (!Object.hasOwn(PLANS, body.model)) {
    response.statusCode = 404;
    response.end(JSON.stringify({ error: { message: `The models are: ${Object.keys(PLANS).join(", ")}` } }));
    return;
  }
  const message = reply(body);
  const choices = [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }];
  const usage = { prompt_tokens: countWords(body), completion_tokens: countWords(message) };
  response.end(JSON.stringify({ object: "chat.completion", model: body.model, choices, usage }));
});
server.listen(Number(process.argv[2] ?? 8787), "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${server.address().port}/v1`);
});
