// Stands in for a model, so that the assistant can be recorded without a key. It prints its address.
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

function reply({ role, content }) {
  if (role === 'tool') return { content: `Shipping is ${(JSON.parse(content).cents / 100).toFixed(2)} euros.` }
  const call = { name: 'quote_shipping', arguments: '{"cents":2000,"region":"world"}' }
  return { content: null, tool_calls: [{ id: 'call_1', type: 'function', function: call }] }
}

const server = createServer(async (request, response) => {
  const message = { role: 'assistant', ...reply((await json(request)).messages.at(-1)) }
  const choices = [{ index: 0, message, finish_reason: message.tool_calls ? 'tool_calls' : 'stop' }]
  response.setHeader('content-type', 'application/json')
  response.end(JSON.stringify({ object: 'chat.completion', model: 'scripted', choices }))
})
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/v1`))
