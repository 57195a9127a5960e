import { expect, test } from "vitest";
import { check, confirm, drift, evidence, intent, link, plan, remember, show, unlink } from "../../src/index.ts";
import { CLI, Repo } from "../support/repo.ts";
import { filesIn } from "../support/samples.ts";
import { cite, graphFindings, hardCode, INTENT, REACHES, refactor, runs, SHIPPING, shop, TEST } from "./shop.ts";

const byHand = (repo: Repo, yaml: string, version = 2) =>
  repo.edit(INTENT, "version: 1\n", `version: ${version}\n${yaml}\n`);

test("failing evidence is CRITICAL with its witness, and runs once for all who share it", async () => {
  const repo = await shop();
  const { id } = await remember({ text: "Rates differ.", why: "Carriers.", about: [SHIPPING] }, repo);
  for (const from of ["int:rule", id]) await evidence({ from, command: [TEST], sufficient: true }, repo);
  expect(await graphFindings(repo)).toEqual([]);
  expect((await drift({}, hardCode(repo))).links[0]?.message).toContain("would run its evidence");
  expect(runs(repo)).toBe(0);

  const findings = await graphFindings(repo);
  expect(findings.map(({ severity }) => severity)).toEqual(["CRITICAL", "CRITICAL"]);
  expect(findings[0]?.evidence?.at(-1)).toMatch(/^ {2}expected 5 for eu in \.[\\/]test\.cjs$/);
  expect(findings[0]?.evidence?.length).toBeLessThan(40);
  expect(runs(repo)).toBe(1);
});

test("evidence that holds passes only if it is sufficient, and never excuses a rewording or a loss", async () => {
  const repo = refactor(await shop());
  await cite(repo, { command: [TEST] });
  expect(await graphFindings(repo)).toMatchObject([{ severity: "HIGH", message: expect.stringContaining("holds") }]);
  await cite(repo, { sufficient: true });
  expect(await check({}, repo)).toMatchObject({ ok: true, findings: [{ rule: "changed", severity: "NONE" }] });
  await intent({ slug: "rule", statement: "Something else." }, repo);
  expect(await graphFindings(repo)).toMatchObject([{ severity: "HIGH" }]);
  await intent({ slug: "rule", statement: "It must hold." }, repo);
  expect(await graphFindings(repo.write({ "src/price.ts": "" }))).toMatchObject([{ rule: "gone", severity: "HIGH" }]);
});

test.each(["warn", "ignore"])("indirect drift runs the evidence under `%s`", async (policy) => {
  const repo = await shop({}, `check:\n  factDiff: false\n  indirect: ${policy}\n`);
  await cite(repo, { command: [TEST] });
  repo.edit("src/price.ts", "BASE = 5", "BASE = 6");
  expect(await graphFindings(repo)).toMatchObject([{ rule: "indirect", severity: "CRITICAL" }]);
});

test("a task's code answers to the evidence of the intent that it serves", async () => {
  const repo = await shop();
  await cite(repo, { command: [TEST], sufficient: true });
  await plan({ slug: "p", tasks: ["Ship"], serves: ["int:rule"] }, repo);
  await link({ from: "task:p/1", to: [SHIPPING] }, repo);
  expect((await confirm({ from: "task:p/1" }, hardCode(repo))).refused).toHaveLength(1);
});

test("claims are named by id, by file or inline", async () => {
  const repo = await shop({ "review.json": JSON.stringify([REACHES]) });
  repo.write({ ".trueup/claims/a.json": JSON.stringify([{ ...REACHES, id: "by-region" }]) });
  await cite(repo, { claim: ["by-region", JSON.stringify(REACHES)], claims: ["review.json"], sufficient: true });
  expect(await graphFindings(refactor(repo))).toMatchObject([{ severity: "NONE" }]);
  const refuted = { outcome: "fails", summary: expect.stringContaining("refuted") };
  expect(await graphFindings(hardCode(repo))).toMatchObject([
    { severity: "CRITICAL", evidenceResults: [refuted, refuted, refuted] },
  ]);
});

test("a spec's invariant fails with its trace, and an inconclusive one does not hold", async () => {
  const spec = `import { shipping } from "./src/price.ts";
export const init = [{ weight: 0 }];
export const actions = { add: (s) => (s.weight < 3 ? { weight: s.weight + 1 } : undefined) };
export const invariants = { "eu is cheaper": (s) => s.weight === 0 || shipping(s.weight, "eu") < shipping(s.weight, "us") };
`;
  const repo = await shop({ "spec.ts": spec });
  await expect(cite(repo, { spec: "spec.ts", invariant: ["eu is cheap"] })).rejects.toMatchObject({
    code: "unknown-evidence",
  });
  await cite(repo, { spec: "spec.ts", invariant: ["eu is cheaper"], sufficient: true });
  expect(await graphFindings(refactor(repo))).toMatchObject([{ severity: "NONE" }]);
  repo.write({ "spec.ts": `${spec}export const maxStates = 2;\n` });
  expect(await graphFindings(repo)).toMatchObject([{ severity: "HIGH", evidenceResults: [{ outcome: "not-judged" }] }]);
  const [finding] = await graphFindings(hardCode(repo.write({ "spec.ts": spec })));
  expect(finding).toMatchObject({
    severity: "CRITICAL",
    evidence: expect.arrayContaining([expect.stringContaining("add")]),
  });
});

test.each([
  "claim: by-regoin",
  "claims: nowhere.json",
  "spec: nowhere.ts",
  "scenario: nothing",
  "claim: {kind: reeches, package: src/price.ts}",
  "claim: {kind: reaches, package: src/price.ts, binding: shiping, param: region}",
])("`%s` is reported before any drift, and never holds", async (item) => {
  const repo = byHand(await shop(), `sufficient: true\nevidence:\n  - ${item}`);
  expect(await graphFindings(repo)).toMatchObject([
    { rule: "unknown-evidence", severity: "HIGH", location: { line: 5 } },
  ]);
  expect((await graphFindings(refactor(repo))).map(({ severity }) => severity)).toEqual(["HIGH", "HIGH"]);
  expect((await confirm({ all: true }, repo)).confirmed).toEqual([]);
});

test("sufficient evidence with no item excuses nothing", async () => {
  expect((await check({}, refactor(byHand(await shop(), "sufficient: true")))).ok).toBe(false);
});

test.each([
  "evidence:\n  - comand: x",
  "evidense:\n  - command: x",
  "evidence:\n  - command:",
  "evidence:\n  - command: ! grep x y",
  "evidence:\n  - command: x\n    claim: y",
  "evidence:\n  - command: x\n    timeout: soon",
  "evidence:\n  - claims: ../other.json",
  "sufficient: true\nevidence: npm test",
])("%j is refused with its line", async (yaml) => {
  await expect(drift({}, byHand(await shop(), yaml, 1))).rejects.toThrow(/rule\.md:\d: /);
});

test("an old file's own `evidence` key stays a note, and real evidence raises the version", async () => {
  expect(await graphFindings(byHand(await shop(), "evidence: [ticket 12]", 1))).toEqual([]);
  const repo = byHand(await shop(), `evidence:\n  - command: ${TEST} # ours`, 1);
  expect(await graphFindings(repo)).toMatchObject([{ rule: "unversioned-evidence", severity: "LOW" }]);
  await confirm({ all: true }, refactor(repo));
  expect(repo.read(INTENT)).toContain(`version: 2\nevidence:\n  - command: ${TEST} # ours`);
  await cite(repo, { command: [TEST], timeout: 9 });
  expect(repo.read(INTENT)).toContain("timeout: 9");
  expect(await cite(repo, { command: [TEST], remove: true })).toMatchObject({ evidence: [] });
});

test("a command that cannot start does not hold, and one that hangs is stopped with its children", async () => {
  const hang = `const beat = () => require("node:fs").appendFileSync("beats", "x");
beat();
setInterval(beat, 20);
if (!process.argv[2]) require("node:child_process").fork(__filename, ["child"]);`;
  const repo = refactor(await shop({ "hang.cjs": hang }));
  await cite(repo, { command: ["no-such-program-here"], sufficient: true });
  expect(await graphFindings(repo)).toMatchObject([{ severity: "HIGH", couldNotRun: "command-not-started" }]);
  await cite(repo, { command: ["node hang.cjs"], timeout: 3 });
  expect(await graphFindings(repo)).toMatchObject([{ severity: "CRITICAL" }]);
  const size = () => repo.read("beats").length;
  const stopped = size();
  await new Promise((done) => setTimeout(done, 300));
  expect(size()).toBe(stopped);
});

test("confirm refuses what fails, and neither link nor unlink gets round it", async () => {
  const repo = await shop();
  await cite(repo, { command: [TEST] });
  const { status, stdout } = hardCode(repo).run(["confirm", "--all"]);
  expect([status, stdout]).toEqual([1, expect.stringContaining("expected 5 for eu")]);
  const pair = { from: "int:rule", to: [SHIPPING] };
  await link(pair, repo);
  await unlink(pair, repo);
  await link(pair, repo);
  expect(await repo.states()).toEqual(["changed"]);
  await link(pair, repo.edit(INTENT, / +code: .*\n/g, ""));
  expect(await graphFindings(repo)).toMatchObject([{ severity: "CRITICAL" }]);
});

test("confirm holds no lock while evidence runs, and refuses code that changed meanwhile", async () => {
  const script = `require("node:child_process").execFileSync(process.execPath, [${JSON.stringify(CLI)}, "intent", "other", "-s", "Text."]);
const fs = require("node:fs");
fs.writeFileSync("src/price.ts", fs.readFileSync("src/price.ts", "utf8").replace(": 9", ": 8"));`;
  const repo = refactor(await shop({ "edit.cjs": script }));
  await cite(repo, { command: ["node edit.cjs"] });
  expect((await confirm({ all: true }, repo)).refused[0]?.message).toContain("changed while the evidence ran");
  expect((await confirm({ all: true }, repo)).confirmed).toMatchObject([{ evidenceResults: [{ outcome: "holds" }] }]);
});

test("a drift finding has the fact diff, unless that is turned off or cannot be made", async () => {
  const repo = hardCode(await shop({}, ""));
  const [finding] = await graphFindings(repo);
  expect(finding?.evidence).toEqual([
    "facts: shipping: `region` no longer reaches the result; 2 callers pass it",
    expect.stringMatching(/^facts: shipping\(.*\): before, it gives \d+; now it gives \d+$/),
  ]);
  const [plain] = await graphFindings(repo.write({ ".trueup/config.yaml": "check:\n  factDiff: false\n" }));
  expect(plain?.evidence).toBeUndefined();
});

test("in a large program the fact diff reads only the code around the change, and says so", async () => {
  const filler = `import { shipping } from "./price.js";\nshipping(1, "eu");\n${"// padding\n".repeat(20_000)}`;
  const [finding] = await graphFindings(hardCode(await shop({ "src/large.ts": filler }, "")));
  expect(finding?.evidence?.[0]).toBe(
    "facts: shipping: `region` no longer reaches the result; at least 2 callers pass it",
  );
});

test("a file link to Bosatsu has the fact diff too", async () => {
  const source = "package Shop/Price\n\nexport ship\n\ndef ship(weight: Int, rate: Int) -> Int:\n  weight.add(rate)\n";
  const repo = await (await Repo.with({ "price.bosatsu": source })).govern("file:price.bosatsu");
  const [finding] = await graphFindings(repo.edit("price.bosatsu", "add(rate)", "add(5)"));
  expect(finding?.evidence?.[0]).toContain("`rate` no longer reaches the result");
  expect(await graphFindings(repo.edit("price.bosatsu", "add(5)", "add(("))).toMatchObject([{ rule: "changed" }]);
});

test("the frozen sample of version 2 opens", async () => {
  const sample = Object.entries(filesIn("tests/formats/evidence-v2")).map(([path, text]) => [`.trueup/${path}`, text]);
  const repo = (await shop()).write(Object.fromEntries(sample));
  expect(await evidence({ from: "int:rule" }, repo)).toMatchObject({
    sufficient: true,
    evidence: [
      "claim by-region",
      "claim reaches shipping(region) in src/price.ts",
      "claims review.json",
      'spec spec.ts "eu is cheaper"',
      "command `node test.cjs`",
      "scenario refund",
    ],
  });
  expect(await repo.states()).toEqual(["clean"]);
  expect(await show({ locator: "scenario:refund" }, repo)).toMatchObject({
    links: [{ to: SHIPPING, state: "linked" }],
  });
});
