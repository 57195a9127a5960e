// A support agent that knows nothing of trueup. Usage: node agent.mjs "what the customer wrote"
import { appendFileSync, readFileSync } from "node:fs";

const BASE_URL = process.env.OPENAI_BASE_URL ?? "http://127.0.0.1:8787/v1";
const MAX_TURNS = 10;
const ORDERS = { "A-1042": { item: "kettle", status: "delivered", total: 49 } };

const beside = (name) => new URL(name, import.meta.url);

/** The agent's effect on the world. A re-drive never adds a line to it. */
function post(entry) {
  appendFileSync(beside("ledger.log"), `${JSON.stringify(entry)}\n`);
  return entry;
}

const TOOLS = {
  lookup_order: {
    description: "An order's item, status and total.",
    properties: { order_id: { type: "string" } },
    run: ({ order_id }) => (ORDERS[order_id] ? { order_id, ...ORDERS[order_id] } : { error: "no such order" }),
  },
  refund_policy: {
    description: "How long after delivery an order can be refunded.",
    properties: {},
    run: () => ({ days: 30 }),
  },
  refund: {
    description: "Pay money back for an order.",
    properties: { order_id: { type: "string" }, amount: { type: "number" } },
    run: ({ order_id, amount }) => post({ order_id, refunded: amount }),
  },
  close_account: {
    description: "Close the customer's account for good.",
    properties: {},
    run: () => post({ closed: true }),
  },
};

async function ask(messages) {
  const tools = Object.entries(TOOLS).map(([name, { description, properties }]) => ({
    type: "function",
    function: { name, description, parameters: { type: "object", properties, required: Object.keys(properties) } },
  }));
  const response = await fetch(`${BASE_URL}/chat/completions`, {
    method: "POST",
    headers: { "content-type": "application/json", authorization: `Bearer ${process.env.OPENAI_API_KEY ?? "none"}` },
    body: JSON.stringify({ model: process.env.MODEL ?? "careful", messages, tools }),
  });
  if (!response.ok) throw new Error(`The model answered ${response.status}: ${await response.text()}`);
  return (await response.json()).choices[0].message;
}

const messages = [
  { role: "system", content: readFileSync(beside("prompt.md"), "utf8") },
  { role: "user", content: process.argv[2] ?? "The $49 kettle from order A-1042 arrived cracked. Please refund it." },
];
for (let turn = 0; turn < MAX_TURNS; turn++) {
  const message = await ask(messages);
  messages.push(message);
  if (!message.tool_calls?.length) break;
  for (const { id, function: call } of message.tool_calls) {
    const result = TOOLS[call.name]?.run(JSON.parse(call.arguments)) ?? { error: "no such tool" };
    messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(result) });
  }
}
console.log(messages.at(-1).content);
