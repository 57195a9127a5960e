// The shop's assistant. It knows nothing of trueup.
import { readFileSync } from 'node:fs'
import { quoteShipping } from './tools.js'

const parameters = { type: 'object', properties: { cents: { type: 'number' }, region: { type: 'string' } } }
const tools = [{ type: 'function', function: { name: 'quote_shipping', parameters } }]
const messages = [
  { role: 'system', content: readFileSync(new URL('prompt.md', import.meta.url), 'utf8') },
  { role: 'user', content: 'What does it cost to send a 20 euro kettle to Japan?' },
]

for (;;) {
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${process.env.OPENAI_API_KEY}` },
    body: JSON.stringify({ model: 'scripted', messages, tools }),
  })
  if (!response.ok) throw new Error(`The model answered ${response.status}.`)
  const { message } = (await response.json()).choices[0]
  messages.push(message)
  if (!message.tool_calls) break
  for (const call of message.tool_calls) {
    const content = JSON.stringify(quoteShipping(JSON.parse(call.function.arguments)))
    messages.push({ role: 'tool', tool_call_id: call.id, content })
  }
}
console.log(messages.at(-1).content)
