// An agent for a very small model, which calls tools only after a few examples. Its arguments are order ids.
const MAX_TURNS = 3;
const STATUSES = ["shipped", "delivered", "packed", "lost"];

const tools = [
  {
    type: "function",
    function: {
      name: "lookup_order",
      description: "Look up an order",
      parameters: { type: "object", properties: { order_id: { type: "string" } }, required: ["order_id"] },
    },
  },
];
const question = (id) => ({ role: "user", content: `Where is order ${id}?` });
const statusOf = (id) => STATUSES[Number(id.replace(/\D/g, "")) % STATUSES.length];

const messages = ["A-1", "B-23", "C-2"].flatMap((id) => [
  question(id),
  {
    role: "assistant",
    content: null,
    tool_calls: [{ id, type: "function", function: { name: "lookup_order", arguments: `{"order_id":"${id}"}` } }],
  },
  { role: "tool", tool_call_id: id, content: statusOf(id) },
  { role: "assistant", content: `Order ${id} is ${statusOf(id)}.` },
]);

for (const id of process.argv.slice(2)) {
  messages.push(question(id));
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ model: "smollm2", temperature: 0, max_tokens: 48, messages, tools }),
    });
    if (!response.ok) throw new Error(await response.text());
    const { message } = (await response.json()).choices[0];
    messages.push(message);
    if (!message.tool_calls?.length) break;
    for (const call of message.tool_calls) {
      const content = statusOf(JSON.parse(call.function.arguments).order_id);
      messages.push({ role: "tool", tool_call_id: call.id, content });
    }
  }
}
