import { expect, test } from "vitest";
import { readFixtures } from "../../src/app/skills/authoring/fixtures.ts";
import { readManifest } from "../../src/app/skills/manifest.ts";
import * as trueup from "../../src/index.ts";
import { mistyped } from "../../src/model/nearest.ts";
import { parseConfig } from "../../src/store/workspace/config.ts";
import type { Files } from "../support/repo.ts";
import { findingsOf, messagesWith, PROGRAM, pretty, workspaceWith } from "./support.ts";

/** The error of `work`, as it is printed. */
function errorOf(work: () => unknown): Promise<unknown> {
  return Promise.resolve()
    .then(work)
    .catch(({ message, hint }) => `${message} ${hint}`);
}

test.each([
  ["check:\n  require_reason: true", ":2: `require_reason`", "Did you mean `requireReason`?"],
  ["facts:\n  state:\n    raed: a", ":3: `raed`", "Did you mean `read`?"],
  ["agent:\n  check:\n    lvie: true", ":3: `lvie`", "Did you mean `live`?"],
  ["agent:\n  tools:\n    refund: wirte", ":3: `refund` cannot be wirte", "Did you mean `write`?"],
  ["check:\nindirect: fail", ":2: `indirect`", "Write `indirect:` indented under `check:`."],
  ["facts.state.read: a", ":1: `facts.state.read`", "Write `read:` indented under `state:`, under `facts:`."],
  ["check:\n  maxFileKB: 1", ":2: `maxFileKB`", "at the start of its line"],
])("in the configuration: %j", async (text, named, advice) => {
  const told = await errorOf(() => parseConfig(text));
  expect(told).toContain(named);
  expect(told).toContain(advice);
});

test.each([
  ["link: file:a.txt", /^HIGH not-judged .*:2 .*`link` .* mean `links`/],
  ["lniks: file:a.txt", /^HIGH unknown-key .*:2 .*`lniks` .* mean `links`/],
  ["governs:\n  - to: file:a.txt", /^HIGH unknown-key .*:2 .*`governs` .* mean `links`/],
  ["links:\nto: file:a.txt", /^HIGH unknown-key .*:3 .*`to` /],
  ["related: [file:a.txt]", /^LOW unknown-key .*:2 .*`related` .*`x-`/],
  ["evidence: pytest tests", /^LOW unknown-key .*:2 .*`evidence` is never run.*`- command: TEXT`/],
  ["tests:\n  - command: ./check", /^LOW unknown-key .*:2 .*`tests` is never run/],
  ["tpye: goal", /^LOW unknown-key .*:2 .*`tpye` .* mean `type`/],
  ["status: archved", /^HIGH not-judged .*:2 .* mean `archived`/],
  ["links:\n  - ot: file:a.txt", /^HIGH not-judged .*:3 .*`ot` .* mean `to`/],
  ["links:\n  - to: int:a\n    wyh: So.", /^LOW unknown-key .*:4 .*`wyh` .* mean `why`/],
  ["links:\n  - to: int:a\n    refund: a", /^LOW unknown-key .*:4 .*`refund` /],
  ["links:\n  - to: int:a\n    usse: {}", /^HIGH unknown-key .*:4 .*`usse` .* mean `uses`/],
  ["version: 2\nevidence:\n  - comand: x", /^HIGH not-judged .*:4 .*`comand` .* mean `command`/],
  ["supersedes: old-rlue", /^LOW unknown-belief .* mean int:old-rule/],
])("in front matter, it fails only if something would go unjudged: %j", async (front, told) => {
  const repo = workspaceWith({
    ".trueup/intents/a.md": `---\n${front}\n---\nSo.\n`,
    ".trueup/intents/old-rule.md": "",
  });
  expect(await findingsOf(repo)).toEqual([expect.stringMatching(told)]);
});

test("curled quotes around a value are quotes, unless the value is quoted too", () => {
  const { ignore, check, agent } = parseConfig(
    "ignore:\n  - “gen/”\n  - ‘*.min.js’\n  - '“a”'\ncheck:\n  indirect: “fail”\nagent:\n  redact: [“ACCT-\\d+”]",
  );
  expect([ignore, check.indirect, agent.redact]).toEqual([["gen/", "*.min.js", "“a”"], "fail", ["ACCT-\\d+"]]);
});

test("front matter has room for keys of the user's own", async () => {
  const front =
    "owner: jo\ntags: [a]\ndate: 2026-01-02\nlink: https://example.com/1\nx-source: file:a.txt\n$schema: a.json";
  expect(await findingsOf(workspaceWith({ ".trueup/intents/a.md": `---\n${front}\n---\nSo.\n` }))).toEqual([]);
});

test.each([
  ['"subjcet":"s"', /^HIGH not-judged .*:2 .*`subjcet` .* mean `subject`/],
  ['"subject":"s","wyh":"So."', /^LOW unknown-key .*:2 .*`wyh` .* mean `why`/],
])("in the baseline: %s", async (keys, told) => {
  const entry = `{"part":"graph","rule":"gone","severity":"HIGH","fingerprint":"0",${keys}}`;
  const repo = workspaceWith({ ".trueup/baseline.jsonl": `{"format":"trueup-baseline","version":1}\n${entry}\n` });
  expect(await findingsOf(repo)).toEqual([expect.stringMatching(told)]);
});

const DECLINED = { answers: { approve: "no" }, expect: { status: "refused" } };

function skillWith(scenario: object, files: Files = {}) {
  const own = { "s/skill.json": '{"run": ["node", "main.ts"]}', "s/main.ts": PROGRAM };
  return workspaceWith({ ...own, "s/fixtures/scenarios/a.json": pretty({ ...DECLINED, ...scenario }), ...files });
}

function fixturesOf(scenario: object) {
  const folder = skillWith(scenario).path("s");
  return readFixtures(folder, "s");
}

test("skill.json still opens, with a warning", async () => {
  const manifest = '{"run": ["a"],\n"verison": 1,\n"language": "pyhton",\n"description": "Ours",\n"run": ["b"]}';
  expect(readManifest(workspaceWith({ "skill.json": manifest }).cwd)).toMatchObject({
    run: ["b"],
    warnings: [/:2: `verison` .* mean `version`/, /:3: pyhton .* mean `python`/, /:5: "run" is given twice/].map(
      (each) => expect.stringMatching(each),
    ),
  });
  const { cwd } = workspaceWith({ "skill.json": '{\n"rnu": ["a"]}' });
  expect(await errorOf(() => readManifest(cwd))).toMatch(/:2: `rnu` .* mean `run`/);
});

test.each([
  [{ commands: { deploy: { exitCode: 1 } } }, /:10: `commands.deploy.exitCode` .* mean exit_code/],
  [{ reports: { r: { ok: false, error: { code: "a", mesage: "b" } } } }, /:13: .*mesage` .* mean message/],
  [{ expect: { status: "refused", nevre: [] } }, /:7: `expect.nevre` .* mean never/],
  [{ expect: { status: "refuesd" } }, /:6: .* mean refused/],
])("in a fixture, at any depth: %j", async (scenario, told) => {
  expect(await errorOf(() => fixturesOf(scenario))).toMatch(told);
});

test("a misspelt id in `never` fails its scenario before the command can run", async () => {
  const scenario = {
    answers: { approve: "yes" },
    unstubbed: "run",
    expect: { status: "completed", never: ["depoly"] },
  };
  const repo = skillWith(scenario, { "s/fixtures/scenarios/b.json.txt": "{}" });
  expect(await trueup.testSkill({ dir: "s" }, repo)).toMatchObject({
    ok: false,
    scenarios: [
      {
        ok: false,
        problems: [expect.stringMatching(/a\.json:8: the skill has no step "depoly". Did you mean `deploy`/)],
      },
      { ok: false, name: "b.json.txt" },
    ],
  });
  expect(repo.has("s/deployed")).toBe(false);
});

test("a scenario one folder too high or too deep is a warning, and other data is left alone", () => {
  const scenario = { answers: { approve: "no" }, expect: { status: "refused" } };
  const repo = skillWith(scenario, {
    "s/fixtures/high.json": pretty(scenario),
    "s/fixtures/orders.json": "[]",
    "s/fixtures/scenarios/more/deep.json": pretty(scenario),
  });
  expect(readFixtures(repo.path("s"), "s").warnings).toEqual([
    expect.stringMatching(/high\.json looks like a scenario/),
    expect.stringMatching(/deep\.json looks like a scenario/),
  ]);
});

test("an id that the program builds is known, and one from elsewhere is a warning", () => {
  const never = ["deploy#2", "deploy@2", "warm-eu", "publish"];
  const reports = { r: { ok: true, verdicts: [{ verdcit: "refuted" }, { verdict: "refuetd" }] } };
  const { slips, warnings } = fixturesOf({
    expect: { status: "refused", never },
    after_response: { aprove: [] },
    reports,
  });
  expect(slips.size).toBe(0);
  expect(warnings).toEqual(
    [/"aprove".*`approve`/, /"publish"/, /`verdcit`.*`verdict`/, /refuetd.*`refuted`/].map((each) =>
      expect.stringMatching(each),
    ),
  );
});

test("in a response", async () => {
  const repo = skillWith(
    {},
    { "r.json": '{"run_id": "r", "sequence": 1, "request_id": "a", "status": "completed",\n"reslut": 1}' },
  );
  const told = await errorOf(() => trueup.resumeSkill({ run: "r", skill: "s", response: "r.json" }, repo));
  expect(told).toMatch(/^r.json:2: `reslut` .* mean `result`/);
});

function compared(files: Files, tools?: string) {
  const repo = workspaceWith({ "a.json": pretty(messagesWith(5)), "b.json": pretty(messagesWith(50)), ...files });
  return trueup.compareAgentRuns({ baselines: ["a.json"], candidate: "b.json", tools }, repo);
}

test.each([
  ["arguments", "argumnets", /a.json:15: `argumnets` .* mean `arguments`/],
  ["tool_calls", "toolCalls", /a.json:9: `toolCalls` .* mean `tool_calls`/],
])("messages with a slip in %s are not judged equal", async (right, wrong, told) => {
  const [a, b] = [5, 50].map((amount) => pretty(messagesWith(amount)).replace(right, wrong));
  const { ok, gaps } = await compared({ "a.json": a, "b.json": b });
  expect([ok, gaps[0]]).toEqual([false, expect.stringMatching(told)]);
});

test("a misspelt role is named", async () => {
  const told = await errorOf(() => compared({ "a.json": pretty(messagesWith(5)).replace("assistant", "asistant") }));
  expect(told).toMatch(/a.json:7: `role` cannot be asistant. Did you mean `assistant`/);
});

test("a misspelt tool is a warning, and fails where a write would pass for a read", async () => {
  const config = (tools: string) => ({ ".trueup/config.yaml": `agent:\n  tools:\n    ${tools}\n` });
  expect((await compared(config("refnud: read"))).warnings).toEqual([
    expect.stringMatching(/config.yaml:3: .*`refnud`.* mean `refund`/),
  ]);
  const overruled = await compared({ ...config("refund: read"), "t.json": '{\n"refnd": "write"}' }, "t.json");
  expect(overruled).toMatchObject({ ok: false, gaps: [expect.stringMatching(/^t.json:2: .*`refnd`.* mean `refund`/)] });
  const both = await compared(config("refund: read\n    refunds: write"));
  expect([both.gaps, both.warnings]).toEqual([[], undefined]);
});

test.each([
  ["set_user", "get_user"],
  ["step12", "step21"],
  ["step1", "step2"],
  ["deploy-us", "deploy-eu"],
])("%s is no slip for %s", (typed, other) => {
  expect(mistyped(typed, [other])).toBeUndefined();
});

test.each([
  [{ sinec: "main" }, /Unknown input: sinec. Did you mean `since`/],
  [{ only: ["grpah"] }, /`only.0` must be one of.* mean `graph`/],
])("in the input of the library and of MCP: %j", async (input, told) => {
  expect(await errorOf(() => trueup.check(input as never, workspaceWith({})))).toMatch(told);
});

test("in the library's options", async () => {
  expect(await errorOf(() => trueup.status({}, { cdw: workspaceWith({}).cwd } as never))).toMatch(
    /cdw\. Did you mean `cwd`/,
  );
});

test.each([
  [
    "a.js",
    "export const init = [0], actions = { a: { wehn: () => true, next: (s) => s } }, invariants = {};",
    /`wehn`.* mean `when`/,
  ],
  ["a.js", "export const init = [0], actoins = {}, invariants = {};", /`actions`.*`actoins`/],
  ["a.bosatsu", "package A\ninit = [0]\nactoins = []\ninvariants = []\n", /:3: .*`actions`.*`actoins`/],
])("in a spec: %s %j", async (file, text, told) => {
  expect(await errorOf(() => trueup.exploreSpec({ paths: [file] }, workspaceWith({ [file]: text })))).toMatch(told);
});
