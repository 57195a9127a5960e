import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { installVernier, vernierVerdicts } from "../../bench/agent/vernier.ts";
import { run } from "../../bench/support/process.ts";
import { agentCompare } from "../../src/app/agent/compare.ts";
import { importVernier } from "../../src/app/import/vernier.ts";
import { readProjection } from "../../src/store/vernier/projection.ts";
import { parseConfig } from "../../src/store/workspace/config.ts";
import { available, sharedFile } from "../support/optional.ts";
import { PROJECT, Repo, scratchFolder } from "../support/repo.ts";
import { AgentRepo } from "./support/agent-repo.ts";
import { modelServer, playing, type Turn } from "./support/scripted-model.ts";

const compare = (repo: Repo, a: string, b: string, profile?: "divergence-v1") =>
  agentCompare.run({ baselines: [a], candidate: b, profile }, repo);

const lookup = (order_id = "A-1"): Turn => [["lookup", { order_id }]];
const refund = (amount = 49): Turn => [["refund", { order_id: "A-1", amount }]];
const PLANS: Record<string, Turn[]> = {
  careful: [lookup(), refund()],
  hasty: [refund()],
  generous: [lookup(), refund(94)],
  clumsy: [lookup("none"), lookup(), refund()],
  late: [refund(), lookup()],
};

const installed = await installVernier().catch(() => undefined);
test.runIf(available("vernier-cli from PyPI", installed !== undefined))(
  "on records that the real Vernier made, both tools agree, before and after an import",
  async () => {
    const vernier = installed as NonNullable<typeof installed>;
    const { env } = await modelServer(
      playing((results, body) => PLANS[JSON.parse(body).model][results] ?? "I refunded $49."),
    );
    const repo = new AgentRepo().write({ "tools.json": '{"lookup": "read"}' });
    const names = Object.keys(PLANS);
    for (const name of names) {
      const agent = [vernier.python, join(PROJECT, "tests/agent/vernier_agent.py"), name];
      await run({ cwd: repo.cwd, env, argv: [vernier.vern, "record", "--out", "made", "--", ...agent] });
      const [id] = fs.readdirSync(repo.path("made")).filter((each) => /^[0-9a-f]{32}$/.test(each));
      fs.mkdirSync(repo.path(`vernier-corpus/${name}`), { recursive: true });
      fs.renameSync(repo.path(`made/${id}`), repo.path(`vernier-corpus/${name}/run`));
    }
    repo.remove("ran.log");
    repo.remove("refunded.log");
    expect((await importVernier.run({}, repo)).notes).toEqual([]);

    const pairs = names.flatMap((a) => names.map((b) => [a, b]));
    const folders = pairs.map((pair) => pair.map((name) => repo.path(`vernier-corpus/${name}/run`)));
    const { verdicts } = await vernierVerdicts(vernier, folders, scratchFolder());
    for (const [index, [a, b]] of pairs.entries()) {
      for (const prefix of ["vernier-corpus/", ""])
        expect(await compare(repo, prefix + a, prefix + b, "divergence-v1")).toMatchObject({
          ...verdicts[index],
          rules: verdicts[index].fired,
        });
    }
    expect(new Set(verdicts.flatMap(({ rule_ids }) => rule_ids)).size).toBeGreaterThan(5);

    const effects = (name: string) =>
      agentCompare.run({ baselines: ["vernier-corpus/careful"], candidate: name, tools: "tools.json" }, repo);
    expect((await effects("careful")).rules).toEqual([]);
    expect((await effects("clumsy")).severity).toBe("LOW");
    expect((await effects("late")).rules[0].id).toBe("write-unchecked");
    expect((await effects("generous")).rules[0].detail).toBe("refund: /amount was 49, is 94");
    expect(repo.has("ran.log")).toBe(false);

    expect(
      await repo.agent(["diff", "careful", "--model", "hasty", "--tools", "tools.json", "--json"], { env }),
    ).toMatchObject({
      status: 1,
      json: { severity: "HIGH" },
    });
    for (const name of ["careful", "clumsy"])
      expect((await repo.agent(["verify", name, "--json"])).json).toMatchObject({ ok: true });
    expect(await repo.agent(["gate", "--tools", "tools.json", "--json"], { env })).toMatchObject({
      status: 0,
      json: { n_runs: names.length, worst_severity: "NONE" },
    });
    expect(repo.has("refunded.log")).toBe(false);

    const agent = [vernier.python, join(PROJECT, "tests/agent/vernier_agent.py"), "careful"];
    expect((await repo.record(agent, { env })).status).toBe(0);
    expect((await effects("s")).rules).toEqual([]);
  },
  180_000,
);

const records = sharedFile("agent/divergence-v1/records");
describe.runIf(records)("upstream's records", () => {
  const RUN = "vernier-corpus/10_stream_tools/run";
  function copied(toml?: string) {
    const repo = new Repo().write(toml === undefined ? {} : { "vernier.toml": toml });
    fs.cpSync(records as string, repo.path("vernier-corpus"), { recursive: true });
    for (const name of ["", ...fs.readdirSync(repo.cwd, { recursive: true, encoding: "utf8" })])
      fs.chmodSync(repo.path(name), 0o755);
    return repo;
  }

  test("are intact, even with CRLF in the log", async () => {
    const repo = copied().edit(`${RUN}/events.jsonl`, "\n", "\r\n");
    for (const name of fs.readdirSync(records as string))
      expect(
        await compare(repo, join(records as string, name), `vernier-corpus/${name}`, "divergence-v1"),
      ).toMatchObject({ ok: true, severity: "NONE" });
  });

  const blob = (repo: Repo, content: string) =>
    `${RUN}/blobs/${fs.readdirSync(repo.path(`${RUN}/blobs`)).find((name) => repo.read(`${RUN}/blobs/${name}`) === content)}`;
  test.each<[RegExp, (repo: Repo) => unknown]>([
    [/line 2 of events.jsonl fails its checksum/, (repo) => repo.edit(`${RUN}/events.jsonl`, '"seq":1}', '"seq":7}')],
    [/17 events of 18/, (repo) => repo.edit(`${RUN}/events.jsonl`, /[^\n]*\n$/g, "")],
    [/0 events of 18/, (repo) => repo.write({ [`${RUN}/events.jsonl`]: "" })],
    [/root digest/, (repo) => repo.edit(`${RUN}/events.jsonl`, /^(.*\n)(.*\n)/g, "$2$1")],
    [/manifest.json is missing/, (repo) => repo.remove(`${RUN}/manifest.json`)],
    [/was changed/, (repo) => repo.write({ [blob(repo, "22")]: "23" })],
    [/is missing or unreadable/, (repo) => repo.remove(blob(repo, "22"))],
    [/format vernier-record-v2/, (repo) => repo.edit(`${RUN}/manifest.json`, "record-v1", "record-v2")],
  ])("are refused when damaged: %s", async (message, damage) => {
    const repo = copied();
    damage(repo);
    await expect(compare(repo, RUN, RUN, "divergence-v1")).rejects.toThrow(message);
    await expect(importVernier.run({}, repo)).rejects.toThrow(message);
    expect(repo.has(".trueup")).toBe(false);
  });

  test("are imported once, with their settings", async () => {
    const repo = copied(
      '[vernier]\nmax_severity = "low"\nmodel = "m"\n[divergence.ignore]\nstrip_uuid_values = false\n',
    );
    expect(repo.json("import", "vernier", "--dry-run").added).toHaveLength(2);
    expect(repo.has(".trueup")).toBe(false);
    expect(repo.run(["import", "vernier"]).stdout).toContain(`10_stream_tools from ${RUN}`);
    expect(parseConfig(repo.read(".trueup/config.yaml")).agent).toMatchObject({
      maxSeverity: "LOW",
      model: "m",
      divergence: { pointers: [], uuids: false, timestamps: true },
    });
    const stored = repo.edit(".trueup/config.yaml", "LOW", "HIGH").snapshot(".trueup");
    expect(await importVernier.run({}, repo)).toMatchObject({ added: [], unchanged: 2, settings: [] });
    expect(repo.snapshot(".trueup")).toEqual(stored);
  });
});

test.each([
  [undefined, /There is no vernier.toml/],
  ["[vernier\n", /vernier.toml:1: /],
  ['[vernier]\nexec = "x"\n', /unknown key `exec`/],
  ['[vernier]\nmax_severity = "big"\n', /max_severity must be/],
  ['[vernier]\ncorpus_path = "../elsewhere"\n', /outside the repository/],
])("the settings %j are refused", async (toml, message) => {
  await expect(importVernier.run({}, new Repo().write(toml ? { "vernier.toml": toml } : {}))).rejects.toThrow(message);
});

test("version 1 of an imported run's events opens, and a changed or newer one does not", () => {
  const sample = fs.readFileSync(join(PROJECT, "tests/formats/vernier-events-v1/vernier-events.json"), "utf8");
  const read = (text: string) => () => readProjection(new Repo().write({ "vernier-events.json": text }).cwd, "run");
  expect(read(sample)()?.map(({ kind }) => kind)).toEqual(["LlmTurn", "ToolCall", "ToolResult", "Terminal"]);
  expect(read(sample.replace("refund", "lookup"))).toThrow(/damaged/);
  expect(read(sample.replace('"version":1', '"version":2'))).toThrow(/version 2/);
});
