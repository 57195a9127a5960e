import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findRuns } from "../../src/app/agent/find-runs.ts";
import { agentList } from "../../src/app/agent/list.ts";
import { openProject } from "../../src/app/agent/project.ts";
import { openRun, requireComplete } from "../../src/app/agent/runs.ts";
import { copyRun, saveRun } from "../../src/app/agent/save-runs.ts";
import { PROJECT, Repo, scratchFolder } from "../support/repo.ts";
import { AgentRepo } from "./support/agent-repo.ts";

const SAMPLE = join(PROJECT, "tests/formats/agent-run-v1");
const BODIES = ["one\ntwo", "data: {}\r\n\r\n", "\ufeffmarked", Buffer.from([0xff, 0x0d, 0x0a, 0])].map((body) =>
  Buffer.from(body),
);

async function stored(id = "abc123") {
  const repo = new Repo();
  const project = await openProject(repo);
  const exchanges = BODIES.map((body) => ({
    request: { method: "GET", url: "https://a.test/", headers: {}, body: Buffer.alloc(0) },
    response: { status: 200, headers: {}, body },
  }));
  const recording = {
    id,
    command: ["a"],
    cwd: "",
    exchanges,
    toolUses: [],
    listedTools: [],
    exit: { code: 0, signal: null },
  };
  const run = saveRun(project, recording, { scenario: "s" });
  const log = join(run.folder, "events.jsonl");
  const blobs = fs.readdirSync(join(run.folder, "blobs")).map((name) => join(run.folder, "blobs", name));
  return { repo, project, run, log, blobs, check: () => requireComplete(openRun(project, run.folder)) };
}

describe("a stored run", () => {
  test("keeps its bodies' bytes when git changes its line ends", async () => {
    const { project, run, log, blobs } = await stored();
    for (const file of [log, ...blobs]) fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll("\n", "\r\n"));
    expect(openRun(project, run.folder).recording.exchanges.map(({ response }) => response?.body)).toEqual(BODIES);
  });

  test("is incomplete or damaged when its log is cut anywhere", async () => {
    const { log, check } = await stored();
    for (let size = fs.statSync(log).size - 2; size >= 0; size -= 7) {
      fs.truncateSync(log, size);
      expect(check).toThrow(/incomplete|not the start/);
    }
  });

  test("is damaged when any line is changed, dropped, repeated or added", async () => {
    const { log, check } = await stored();
    const lines = fs.readFileSync(log, "utf8").split(/(?<=\n)/);
    const edits = lines.flatMap((line, index) => [
      lines.with(index, line.replace('"at":"2', '"at":"1')),
      lines.with(index, line.replace('"data":{', '"data":{"more":1,')),
      lines.with(index, line + line),
      lines.with(index, ""),
    ]);
    for (const edited of [...edits, [...lines, "{"]]) {
      fs.writeFileSync(log, edited.join(""));
      expect(check).toThrow(/events\.jsonl|incomplete/);
    }
  });

  test("is damaged when a blob is changed or gone, or its log is", async () => {
    const { repo, log, blobs, check } = await stored();
    fs.appendFileSync(blobs[0] as string, "x");
    expect(check).toThrow(/^\.trueup\/corpus\/s\/abc123\/events\.jsonl, event \d+: blobs\/\w+ was changed/);
    fs.rmSync(blobs[0] as string);
    expect(check).toThrow("is missing");
    fs.rmSync(log);
    expect((await agentList.run({}, repo)).runs).toMatchObject([{ status: "damaged" }]);
  });

  test("is refused if its format is newer", async () => {
    const { log, check } = await stored();
    fs.writeFileSync(log, fs.readFileSync(log, "utf8").replace('"version":1', '"version":2'));
    expect(check).toThrow("has format version 2");
  });

  test("is found by a prefix only if no other id has it", async () => {
    const { project, run } = await stored();
    saveRun(project, { ...run.recording, id: "abd456" });
    copyRun(project, run, "other");
    expect(findRuns(project, "abc")[0].id).toBe("abc123");
    expect(() => findRuns(project, "ab")).toThrow("starts 2 run ids");
  });

  test("is never written through a link that leaves the repository", async () => {
    const { repo, project, run } = await stored();
    fs.symlinkSync(scratchFolder(), repo.path(".trueup/corpus/out"), "junction");
    expect(() => copyRun(project, run, "out")).toThrow("outside the repository");
  });

  test("of format 1 still verifies", async () => {
    const repo = AgentRepo.of({ "agent.mjs": fs.readFileSync(join(SAMPLE, "agent.mjs.txt")) });
    fs.cpSync(join(SAMPLE, "corpus"), repo.path(".trueup/corpus"), { recursive: true });
    expect(await repo.verify()).toMatchObject({ status: 0, stderr: "Shipped, é.\n", json: { matched: 3 } });
  });
});
