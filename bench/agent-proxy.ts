// What `agent record` adds to a request, beside the same request made directly in the same process.
// Usage: npx tsx bench/agent-proxy.ts [--requests N]
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { REPOSITORY, readFile, scratchFolder, writeFile } from "./support/folders.ts";
import { spreadOf } from "./support/measure.ts";
import { readOptions } from "./support/options.ts";
import { run } from "./support/process.ts";
import { printTable, printTargets } from "./support/report.ts";
import { trueupCommand } from "./support/trueup.ts";

const TARGET_MS = 5;
const EVENTS = 200;
const CASES = [
  { name: "2 kB request", kilobytes: 2, stream: false, redact: false },
  { name: "20 kB request", kilobytes: 20, stream: false, redact: false },
  { name: "100 kB request", kilobytes: 100, stream: false, redact: false },
  { name: `20 kB request, ${EVENTS} events back`, kilobytes: 20, stream: true, redact: false },
  { name: `20 kB request, ${EVENTS} events back, a redact pattern`, kilobytes: 20, stream: true, redact: true },
];

const { counts } = readOptions([], { requests: 500 });
let served = 0;
const server = http.createServer(async (request, response) => {
  const id = `chatcmpl-${served++}`;
  if (!(await text(request)).includes('"stream":true')) {
    response.end(
      JSON.stringify({ id, choices: [{ message: { role: "assistant", content: "word ".repeat(EVENTS) } }] }),
    );
    return;
  }
  response.setHeader("content-type", "text/event-stream");
  for (let index = 0; index < EVENTS; index++) {
    const choices = [{ index: 0, delta: { content: ` word${index}` }, finish_reason: null }];
    response.write(`data: ${JSON.stringify({ id, object: "chat.completion.chunk", model: "m", choices })}\n\n`);
  }
  response.end("data: [DONE]\n\n");
});
await once(server.listen(0, "127.0.0.1"), "listening");
const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

const results = [];
for (const { name, kilobytes, stream, redact } of CASES) {
  const root = scratchFolder();
  writeFile(root, ".trueup/config.yaml", redact ? "agent:\n  redact: ['ACCT-\\d+']\n" : "");
  // Without that variable the preload is idle, so the direct request really is direct.
  const client = ["env", "-u", "TRUEUP_CAPTURE", process.execPath, join(REPOSITORY, "bench/agent/proxy-client.mjs")];
  const command = trueupCommand(
    root,
    "agent",
    "record",
    "--",
    ...client,
    base,
    ...[counts.requests, kilobytes, stream].map(String),
  );
  await run({ ...command, env: { ...command.env, OPENAI_BASE_URL: base, OPENAI_API_KEY: "a-key-for-the-bench" } });
  const { direct, proxied, cpu }: Record<"direct" | "proxied" | "cpu", number[]> = JSON.parse(
    readFile(root, "times.json"),
  );
  const added = proxied.map((time, index) => time - (direct[index] as number));
  results.push({
    name,
    direct: spreadOf(direct).median,
    proxied: spreadOf(proxied).median,
    added: spreadOf(added).median,
    cpu: spreadOf(cpu).median,
  });
}
server.close();

printTable(
  `Median of ${counts.requests} requests, to the last byte`,
  results.map(({ name, direct, proxied, added, cpu }) => ({
    case: name,
    "direct, ms": direct.toFixed(2),
    "recorded, ms": proxied.toFixed(2),
    "added, ms": added.toFixed(2),
    "proxy CPU, ms": cpu.toFixed(2),
  })),
);
const worst = Math.max(...results.map(({ added }) => added));
printTargets([
  {
    target: `the proxy adds under ${TARGET_MS} ms in every case`,
    measured: `${worst.toFixed(2)} ms`,
    met: worst < TARGET_MS,
  },
]);
