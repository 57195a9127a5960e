// The agent of bench/agent-proxy.ts. It makes each request twice in a row, directly and through the proxy.
import fs from "node:fs";

const [direct, count, kilobytes, stream] = process.argv.slice(2);
const prose = fs.readFileSync(new URL("../../docs/skills.md", import.meta.url), "utf8").repeat(40);
const message = (index) => ({
  role: index % 2 ? "assistant" : "user",
  content: `${index} ${prose.slice((index % 100) * 1000).slice(0, 1000)}`,
});
const headers = { "content-type": "application/json", authorization: `Bearer ${process.env.OPENAI_API_KEY}` };

async function timed(base, body) {
  const start = performance.now();
  await (await fetch(`${base}/chat/completions`, { method: "POST", headers, body })).arrayBuffer();
  return performance.now() - start;
}

/** Of trueup, which is this process's parent. It stays meaningful on a busy machine. Linux only. */
function proxyCpuMs() {
  const file = `/proc/${process.ppid}/schedstat`;
  return fs.existsSync(file) ? Number.parseInt(fs.readFileSync(file, "utf8"), 10) / 1e6 : Number.NaN;
}

const times = { direct: [], proxied: [], cpu: [] };
for (let number = 0; number < Number(count); number++) {
  // As in a conversation, two messages are new. The oldest two are dropped, to keep the size.
  const messages = Array.from({ length: Number(kilobytes) }, (_, index) => message(2 * number + index));
  const body = JSON.stringify({ model: "m", stream: stream === "true", messages });
  const before = proxyCpuMs();
  times.direct.push(await timed(direct, body));
  times.proxied.push(await timed(process.env.OPENAI_BASE_URL, body));
  times.cpu.push(proxyCpuMs() - before);
}
fs.writeFileSync("times.json", JSON.stringify(times));
