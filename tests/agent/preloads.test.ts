import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { available } from "../support/optional.ts";
import { PROJECT } from "../support/repo.ts";
import { AgentRepo, ASK } from "./support/agent-repo.ts";
import { agentPython } from "./support/python.ts";
import { modelServer, playing } from "./support/scripted-model.ts";
import { type Handler, localServer } from "./support/servers.ts";

const hello = playing(() => "hello");
const has = (program: string, flag: string) => available(program, spawnSync(program, [flag]).status === 0);
const hasOpenssl = has("openssl", "version");

/** `/hop` redirects, and any other path is echoed. */
const shopping: Handler = ({ url, body }, response) =>
  url === "/hop" ? response.writeHead(302, { location: "/landed" }).end() : response.end(`${url}${body}`);

async function secureShop(repo: AgentRepo) {
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem -subj /CN=shop";
  execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1,DNS:shop.test"], {
    cwd: repo.cwd,
    stdio: "ignore",
  });
  const shop = await localServer(
    shopping,
    https.createServer({ key: repo.read("key.pem"), cert: repo.read("cert.pem") }),
  );
  return { ...shop, url: `https://127.0.0.1:${shop.port}`, trust: { SSL_CERT_FILE: repo.path("cert.pem") } };
}

const NODE_CLIENTS = `${ASK}
import { get } from "node:https";
import http from "node:http";
import { text } from "node:stream/consumers";
import * as undici from "undici";
const { SHOP, PLAIN } = process.env;
await ask("hi");
const hop = await fetch(SHOP + "/hop");
console.log(await hop.text(), hop.url === SHOP + "/landed" ? "at its address" : hop.url);
console.log(await (await fetch(new Request(SHOP + "/request", { method: "POST", body: "+body" }))).text());
console.log(await text(await new Promise((done) => get(SHOP + "/https?a=1", done))));
console.log(await text(await new Promise((done) => http.request(PLAIN, { path: "/http", method: "PUT" }, done).end("+body"))));
console.log(await (await undici.request(SHOP + "/undici", { dispatcher: new undici.Agent() })).body.text());
`;

const PYTHON_CLIENTS = `import asyncio, json, os, urllib.request
import aiohttp, httpx, requests
shop = os.environ["SHOP"]
requests.post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json={"messages": []})
for response in requests.get(shop + "/hop"), httpx.get(shop + "/hop", follow_redirects=True):
    print(response.text, str(response.url) == shop + "/landed")
print(urllib.request.urlopen(shop + "/urllib", b"+body").read().decode())
async def main():
    async with httpx.AsyncClient() as client:
        print((await client.post(shop + "/async", content="+body")).text)
    async with aiohttp.ClientSession() as session:
        async with session.get(shop + "/hop") as response:
            print(await response.text(), str(response.url) == shop + "/landed")
        async with session.post(shop + "/aiohttp", params={"a": "1"}, data="+body") as response:
            print(await response.text())
asyncio.run(main())
print(os.environ.get("OWN_SITE"))
`;
const PYTHON_HEARS = "/landed True\n/landed True\n/urllib+body\n/async+body\n/landed True\n/aiohttp?a=1+body\nran\n";

const python = agentPython();

if (hasOpenssl)
  describe("the preloads", () => {
    test("Node's fetch, http, https and undici are each recorded once, beside the user's own preload", async () => {
      const repo = AgentRepo.of({
        "agent.mjs": NODE_CLIENTS,
        "own preload.cjs": 'if (/agent.mjs$/.test(process.argv[1])) console.log("own");',
      });
      const [shop, plain, model] = [await secureShop(repo), await localServer(shopping), await modelServer(hello)];
      const env = { SHOP: shop.url, PLAIN: plain.url, NODE_OPTIONS: '--require "./own preload.cjs"' };
      const stderr = "own\n/landed at its address\n/request+body\n/https?a=1\n/http+body\n/undici\n";
      const recorded = await repo.record(["node", "agent.mjs"], { env: { ...model.env, ...env, ...shop.trust } });
      expect(recorded).toMatchObject({ stderr, json: { warnings: [], runs: [{ model_calls: 1, other_requests: 6 }] } });
      expect(await repo.verify({ env })).toMatchObject({ status: 0, stderr });
      expect([shop.seen.length, plain.seen.length, model.seen.length]).toEqual([5, 1, 1]);
    });

    test("a certificate that nothing vouches for is refused", async () => {
      const repo = AgentRepo.of({
        "agent.mjs": `${ASK} await ask("hi"); await fetch(process.env.SHOP).catch(() => {});`,
      });
      const [shop, model] = [await secureShop(repo), await modelServer(hello)];
      const { json } = await repo.record(["node", "agent.mjs"], { env: { ...model.env, SHOP: shop.url } });
      expect([json.warnings, shop.seen]).toEqual([[expect.stringContaining("SELF_SIGNED")], []]);
    });

    if (python)
      test.for(["directly", "through HTTPS_PROXY"])("Python's requests, httpx, urllib and aiohttp, %s", async (way) => {
        const repo = AgentRepo.of({
          "agent.py": PYTHON_CLIENTS,
          "site/sitecustomize.py": 'import os\nos.environ["OWN_SITE"] = "ran"\n',
        });
        const [shop, model] = [await secureShop(repo), await modelServer(hello)];
        const tunnel = http.createServer().on("connect", (_, socket: net.Socket) => {
          const onward = net.connect(shop.port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
          socket
            .on("error", () => {})
            .pipe(onward.on("error", () => {}))
            .pipe(socket);
        });
        const proxy = await localServer(shopping, tunnel);
        const route =
          way === "directly"
            ? { SHOP: shop.url }
            : { SHOP: "https://shop.test", HTTPS_PROXY: proxy.url, HTTP_PROXY: proxy.url };
        const env = { ...route, PYTHONPATH: repo.path("site") };
        const recorded = await repo.record([python, "agent.py"], { env: { ...model.env, ...env, ...shop.trust } });
        expect(recorded.stderr.replaceAll("\r", "")).toBe(PYTHON_HEARS);
        expect(await repo.verify({ env })).toMatchObject({ status: 0, stderr: recorded.stderr, json: { matched: 10 } });
        expect([shop.seen.length, proxy.seen.length]).toEqual([9, 0]);
        for (const folder of ["preload", "trueup_agent"])
          expect(fs.existsSync(join(PROJECT, "sdk/python", folder, "__pycache__"))).toBe(false);
      });
  });

test("a model behind HTTP_PROXY is reached through it", async () => {
  const proxy = await modelServer(hello);
  const repo = AgentRepo.of({ "agent.mjs": `${ASK} await ask("hi");` });
  const env = { OPENAI_BASE_URL: "http://model.test/v1", HTTP_PROXY: proxy.url.replace("//", "//me:word@") };
  expect((await repo.record(["node", "agent.mjs"], { env })).status).toBe(0);
  expect(proxy.seen).toMatchObject([
    { url: "http://model.test/v1/chat/completions", headers: { "proxy-authorization": "Basic bWU6d29yZA==" } },
  ]);
});

test("a connection that cannot be captured is a warning when recording, and is refused in verify", async () => {
  const shop = await localServer(shopping);
  const repo = AgentRepo.of({
    "agent.mjs": `${ASK} import { Client } from "undici"; await ask("hi");
      await new Client("${shop.url}").request({ path: "/", method: "POST" }).catch(() => {}); process.exit();`,
  });
  expect((await repo.record(["node", "agent.mjs"], await modelServer(hello))).json.warnings).toEqual([
    expect.stringContaining(shop.url),
  ]);
  expect([(await repo.verify()).json.error.code, shop.seen.length]).toEqual(["replay-miss", 1]);
});

if (python)
  test("an aiohttp WebSocket is a warning when recording, and is refused in verify", async () => {
    const shop = await localServer(shopping);
    const repo = AgentRepo.of({
      "agent.py": `import asyncio, contextlib, os, aiohttp
async def main():
    async with aiohttp.ClientSession() as session:
        await (await session.post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", json={"messages": []})).read()
        with contextlib.suppress(Exception):
            await session.ws_connect("${shop.url}/live")
asyncio.run(main())
`,
    });
    const { json } = await repo.record([python, "agent.py"], await modelServer(hello));
    expect(json.warnings).toEqual([expect.stringContaining(shop.url)]);
    expect([(await repo.verify()).json.error.code, shop.seen.length]).toEqual(["replay-miss", 1]);
  });

if (process.platform !== "win32" && has("curl", "--version"))
  test("curl works through the variables alone, and its other requests are refused in verify", async () => {
    const shop = await localServer(shopping);
    const script = `curl -sS "$OPENAI_BASE_URL/chat/completions" -d '{"messages":[]}'\n`;
    const repo = AgentRepo.of({ "agent.sh": script });
    const { stderr } = await repo.record(["sh", "agent.sh"], await modelServer(hello));
    expect(stderr).toContain('"hello"');
    expect(await repo.verify()).toMatchObject({ status: 0, stderr });
    repo.write({ "agent.sh": `${script}curl -s -X DELETE ${shop.url}/orders` });
    expect([(await repo.verify()).status, shop.seen]).toEqual([2, []]);
  });

if (has("go", "version"))
  test("Go works through the variables alone", async () => {
    const repo = AgentRepo.of({
      "main.go": `package main
        import ("io"; "net/http"; "os"; "strings")
        func main() {
          response, err := http.Post(os.Getenv("ANTHROPIC_BASE_URL") + "/v1/messages", "application/json", strings.NewReader(\`{"model":"m","max_tokens":9,"messages":[]}\`))
          if err != nil { panic(err) }
          io.Copy(os.Stdout, response.Body)
        }`,
    });
    const { stderr } = await repo.record(["go", "run", "main.go"], await modelServer(hello));
    expect(stderr).toContain('"hello"');
    const verified = await repo.verify();
    expect(verified, verified.stdout).toMatchObject({ status: 0, stderr });
  });
