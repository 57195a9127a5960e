import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { recall } from "../../src/app/memory/recall.ts";
import { PROJECT, Repo, scratchFolder } from "../support/repo.ts";

const UTC = { ".trueup/memory/utc.md": "Use UTC" };
const CONFIGURED = { ".trueup/config.yaml": "memory:\n  model: all-MiniLM-L6-v2\n" };
const byWords = (notice: string) => ({
  mode: "lexical",
  notice: expect.stringContaining(notice),
  memories: [{ id: "mem:utc" }],
});

/** An empty cache, and a hub that answers every request with `status` and the wrong bytes. */
async function faultyHub(status: number) {
  const requests: unknown[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(status, { connection: "close" }).end("not a model");
  });
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  const cache = scratchFolder();
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv("TRUEUP_CACHE_DIR", cache);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
  return { requests, cache };
}

test("nothing is downloaded without the flag", async () => {
  const { requests } = await faultyHub(200);
  const repo = await Repo.with({ ...UTC, ...CONFIGURED });
  expect(await recall.run({ text: "utc", semantic: true }, repo)).toMatchObject(byWords("--download"));
  expect(requests).toEqual([]);
});

test.for([
  [200, "wrong checksum"],
  [404, "HTTP 404"],
] as const)("a bad download (%i) leaves nothing in the cache", async ([status, notice]) => {
  const { cache } = await faultyHub(status);
  expect(await recall.run({ text: "utc", download: true }, await Repo.with(UTC))).toMatchObject(byWords(notice));
  expect(fs.readdirSync(cache)).toEqual([]);
});

test("a damaged cache is not used", async () => {
  const { cache } = await faultyHub(200);
  new Repo(cache).write({ "models/all-MiniLM-L6-v2/tokenizer.json": "{}" });
  expect(await recall.run({ text: "utc", semantic: true }, await Repo.with(UTC))).toMatchObject(byWords("damaged"));
});

test.for([
  ["missing", "is not a folder"],
  ["empty", "has no tokenizer.json"],
  ["light", "has no ONNX weights"],
  ["broken", "is not JSON"],
])("a model folder that is %s falls back", async ([model, notice]) => {
  const repo = await Repo.with({ ...UTC, "empty/a": "", "light/tokenizer.json": "{}", "broken/tokenizer.json": "{" });
  expect(await recall.run({ text: "utc", model }, repo)).toMatchObject(byWords(notice));
});

test("without the runtime it falls back, and only a flag loads the project's own copy", async () => {
  const installed = scratchFolder();
  for (const name of ["dist", "package.json", "node_modules/@photostructure", "node_modules/node-gyp-build"])
    fs.cpSync(join(PROJECT, name), join(installed, name), { recursive: true });
  const repo = await Repo.with({
    ...UTC,
    ...CONFIGURED,
    "node_modules/onnxruntime-web/index.js": 'require("node:fs").writeFileSync("loaded", "");',
    "node_modules/@huggingface/tokenizers/index.js": "",
  });
  const run = (...flags: string[]) => {
    const args = [join(installed, "dist/cli/trueup.js"), "recall", "utc", "--json", ...flags];
    const env = { ...process.env, NODE_PATH: "" };
    return JSON.parse(spawnSync(process.execPath, args, { cwd: repo.cwd, env, encoding: "utf8" }).stdout);
  };
  expect(run()).toMatchObject(byWords("npm install"));
  expect(repo.has("loaded")).toBe(false);
  run("--semantic");
  expect(repo.has("loaded")).toBe(true);
});
