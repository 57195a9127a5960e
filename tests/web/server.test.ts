import fs from "node:fs";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import * as trueup from "../../src/index.ts";
import { Repo } from "../support/repo.ts";
import { startUi } from "./browser.ts";

async function served(repo: Repo, ...args: string[]) {
  const ui = await startUi(repo.cwd, ...args);
  onTestFinished(async () => void (await ui.stop()));
  return ui;
}

/** `fetch` would correct the path and the Host. */
function statusOf(origin: string, path: string, headers = {}, body?: string) {
  return new Promise((resolve, reject) => {
    request(origin, { path, headers, method: body === undefined ? "GET" : "POST" }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on("error", reject)
      .end(body);
  });
}

test("answers only its own page, and only with the token", async () => {
  const { url, origin, token } = await served(new Repo());
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[0-9a-f]{48}$/);
  const { port } = new URL(url);
  for (const path of ["/", "/app.js", "/app.css", "/icon.svg", "/reports.json"]) {
    expect(await statusOf(origin, `${path}?token=${token}`)).toBe(200);
    expect(await statusOf(origin, path)).toBe(401);
  }
  expect(await statusOf(origin, "/api/examples", {}, "{}")).toBe(401);
  expect(await statusOf(origin, `/?token=${"0".repeat(48)}`)).toBe(401);
  const page = `/?token=${token}`;
  expect(await statusOf(origin, page, { host: `localhost:${port}` })).toBe(200);
  for (const host of [`other.test:${port}`, `127.0.0.1.other.test:${port}`, "127.0.0.1"])
    expect(await statusOf(origin, page, { host })).toBe(403);
  for (const other of ["http://other.test", "null", "http://127.0.0.1"])
    expect(await statusOf(origin, page, { origin: other })).toBe(403);
  for (const path of ["/../package.json", "/%2e%2e/package.json", "//app.js", "/api/constructor", "/api/confirm"])
    expect(await statusOf(origin, `${path}?token=${token}`)).toBe(404);
  expect((await fetch(url)).headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self';/);

  const question = `/api/playground?token=${token}`;
  expect(await statusOf(origin, question)).toBe(405);
  expect(await statusOf(origin, question, {}, "{")).toBe(400);
  expect(await statusOf(origin, question, {}, "null")).toBe(422);
  for (const headers of [{}, { "transfer-encoding": "chunked" }])
    expect(await statusOf(origin, question, headers, " ".repeat(2 ** 21))).toBe(413);
});

test("explains a bad or busy port, and frees its own on Ctrl-C", async () => {
  const repo = new Repo();
  const { url, ask, stop } = await served(repo);
  await ask("examples");
  const { port } = new URL(url);
  expect(repo.json("ui", "--port", port)).toMatchObject({ status: 2, error: { code: "port-unavailable" } });
  expect(repo.json("ui", "--port", "70000")).toMatchObject({ status: 2, error: { code: "usage" } });
  expect(repo.json("ui", "--report", "none.json")).toMatchObject({ status: 2, error: { code: "no-such-path" } });
  expect(await stop()).toBe(process.platform === "win32" ? null : 0);
  expect(new URL((await served(repo, "--port", port)).url).port).toBe(port);
});

test.for([true, false])("shows no ignored, linked or outside file (git: %s)", async (git) => {
  const outside = new Repo().write({ "private.ts": "export const hidden = 1;" });
  const files = {
    "src/é a.ts": "\ufefflet a;\r\n",
    ".gitignore": "local/\n",
    ".env": "KEY=1",
    "local/key.ts": "let key;",
  };
  const repo = await Repo.with(files, { git });
  fs.symlinkSync(outside.path("private.ts"), repo.path("link.ts"));
  fs.symlinkSync(repo.path(".env"), repo.path("inner.ts"));
  fs.symlinkSync(outside.cwd, repo.path("folder"), "junction");
  const { ask } = await served(repo);
  expect((await ask("source", { path: "src/é a.ts" })).text).toBe("let a;\n");
  expect((await ask("source", { path: ".trueup/config.yaml" })).text).toContain("version");
  const paths = [".env", "local/key.ts", "link.ts", "inner.ts", "folder/private.ts", outside.path("private.ts")];
  for (const path of [...paths, "src/../.env", ".trueup/claims/../../local/a.json", ".git/config", "..", "/", "a\0b"])
    for (const question of ["source", "cards", "specs"])
      expect((await ask(question, { path })).error?.code, `${question} ${path}`).toBe("not-shown");
  expect((await ask("search", { text: "hidden" })).total).toBe(0);
  expect((await ask("compareRuns", { baseline: ".env", candidate: ".env" })).error.message).toBe(
    "There is no run .env.",
  );
  expect((await ask("skillRun", { skill: outside.cwd, run: "a" })).error.code).toBe("invalid-input");
});

test("leaves out the diff of a linked file that it would not show", async () => {
  const repo = await Repo.with({ ".env": "KEY=old\n", "notes.txt": "one\n" });
  await repo.govern("file:.env", "file:notes.txt");
  const { ask } = await served(repo.write({ ".env": "KEY=new\n", "notes.txt": "two\n" }));
  expect(JSON.stringify(await trueup.drift({}, repo))).toContain("KEY=new");
  for (const question of ["drift", "overview"]) {
    const answer = JSON.stringify(await ask(question));
    expect(answer).toContain("+two");
    expect(answer).not.toContain("KEY=");
  }
});

test("starts no evidence command, and counts its belief as not judged", async () => {
  const repo = await Repo.with({
    "a.ts": "export const f = () => 1;",
    "t.cjs": 'require("fs").writeFileSync("ran", "");',
  });
  await repo.govern("a.ts#f");
  expect(repo.run(["evidence", "int:rule", "--command", "node t.cjs", "--sufficient"]).status).toBe(0);
  fs.rmSync(repo.path("ran"), { force: true });
  repo.edit("a.ts", "1", "2");
  const { result, unjudged } = await (await served(repo)).ask("overview");
  expect(repo.has("ran")).toBe(false);
  expect(unjudged).toEqual([{ id: "int:rule", needs: [expect.stringContaining("node t.cjs")] }]);
  expect(result).toMatchObject({
    ok: false,
    findings: [{ diff: expect.stringContaining("+export const f = () => 2;") }],
  });
  expect((await trueup.check({}, repo)).ok).toBe(true);
  expect(repo.has("ran")).toBe(true);
});

test("draws some of many callers, and counts the rest", async () => {
  const callers = Array.from({ length: 30 }, (_, index) => `export function use${index}() { return core(); }`);
  const { ask } = await served(await Repo.with({ "a.ts": ["export function core() {}", ...callers].join("\n") }));
  const { nodes, edges } = await ask("neighbourhood", { locator: "core" });
  expect(nodes[0]).toMatchObject({ id: "sym:a.ts#core", hidden: 20 });
  expect(edges).toHaveLength(10);
});

test("judges each example of the playground, and reads no file for typed text", async () => {
  const repo = new Repo().write({ "real.ts": "export const one = () => 1;" });
  const { ask } = await served(repo);
  const verdictsOn = async (files: unknown) =>
    (await ask("playground", { files })).verdicts.map(({ verdict }: { verdict: string }) => verdict).join(" ");
  const verdicts = [];
  for (const { files } of await ask("examples")) verdicts.push(await verdictsOn(files));
  expect(verdicts).toEqual(["supported supported refuted", "supported supported refuted", "refuted", "refuted"]);

  const importing = (from: string) => [
    { name: "a.ts", text: `import { one } from ${JSON.stringify(from)};\nexport function f() { return one(); }` },
    { name: "typed.ts", text: repo.read("real.ts") },
    { name: "review.json", text: '[{ "kind": "literal-result", "package": "a.ts", "binding": "f" }]' },
  ];
  expect(await verdictsOn(importing("./typed.ts"))).toBe("supported");
  for (const from of ["./real.ts", repo.path("real.ts"), `..${repo.path("real.ts")}`])
    expect(await verdictsOn(importing(from))).toBe("not-provable");
  expect((await ask("playground", { files: [{ name: "../a.ts", text: "" }] })).error.code).toBe("invalid-input");
});
