import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { check, confirm, merge, updateBaseline } from "../../src/index.ts";
import { PROJECT, Repo } from "../support/repo.ts";
import { branch, CLAIMS, CONFIG, claims, PRICES, REACHES, record, shop } from "./support.ts";

vi.setConfig({ testTimeout: 180_000 });

const FILES = Array.from({ length: 60 }, (_, index) => `lib/m${index}.py`);
const SPEC = `export const init = { n: 0 };
export const actions = { up: (s: { n: number }) => (s.n < 3 ? { n: s.n + 1 } : s) };
export const invariants = { small: (s: { n: number }) => s.n < 2 };
`;

async function reports(repo: Repo, count: number, request = {}) {
  const names = Array.from({ length: count }, (_, index) => `shard-${index + 1}.json`);
  for (const [index, name] of names.entries())
    repo.write({ [name]: JSON.stringify(await check({ ...request, shard: `${index + 1}/${count}` }, repo)) });
  return names;
}

test("4 shards merged equal one run, byte for byte, in every format", async () => {
  const repo = await shop({
    ...Object.fromEntries(FILES.map((file, index) => [file, `def f${index}(x):\n    return x + ${index}\n`])),
    "p.bosatsu": PRICES,
    "specs/count.ts": SPEC,
    [CONFIG]: "facts:\n  paths: [p.bosatsu]\n  specs: [specs]\n",
    [CLAIMS]: claims(REACHES, { ...REACHES, param: "net" }, { ...REACHES, binding: "shipping" }),
  });
  await record(await repo.govern(...FILES.map((file, index) => `sym:${file}#f${index}`)), "pay", "ship", "ask");
  for (const file of FILES.slice(0, 4)) repo.edit(file, "+", "-");
  await updateBaseline({ only: ["graph"] }, repo);
  branch(repo.edit("cart.py", "+ packing", "")).edit(FILES[0], "-", "+");
  // More files than get a diff.
  for (const file of FILES.slice(4)) repo.edit(file, "+", "*");
  await confirm({ from: "limit" }, repo.edit("cart.py", "50", "60"));
  repo
    .edit("p.bosatsu", "region.times(3)", "5")
    .edit("prompts/pay.txt", "Please", "Never")
    .write({ ".trueup/claims/bad.json": "{" });

  const whole = repo.run(["check", "--since", "main", "--json"]);
  const names = [3, 1, 4, 2].map((index) => {
    repo.run([
      "check",
      "--since",
      "main",
      "--shard",
      `${index}/4`,
      "--format",
      "json",
      "--output",
      `out/${index}.json`,
    ]);
    return `out/${index}.json`;
  });
  expect(repo.run(["merge", ...names, "--json"])).toEqual(whole);
  const result = JSON.parse(whole.stdout);
  expect(result).toMatchObject({
    checked: 69,
    since: { existing: 2 },
    review: { length: 1 },
    baseline: { known: 3, stale: { length: 1 } },
  });
  expect(new Set(result.findings.map(({ rule }) => rule))).toEqual(
    new Set(["not-judged", "changed", "refuted", "needs-live-diff"]),
  );
  for (const name of names) expect(JSON.parse(repo.read(name)).checked).toBeLessThan(30);

  expect(repo.run(["merge", "out"])).toEqual(repo.run(["check", "--since", "main"]));
  repo.write({ "whole.json": whole.stdout });
  for (const format of ["sarif", "junit", "markdown", "github", "html"]) {
    const merged = repo.run(["merge", "out", "--format", format]);
    expect(merged).toMatchObject({ status: 2, stdout: expect.stringContaining("lib/m9.py") });
    expect(merged).toEqual(repo.run(["merge", "whole.json", "--format", format]));
  }
});

test("flows: an old divergence is counted, a new one fails, and shards agree with one run", async () => {
  const NAMES = ["a", "b", "c", "d", "e"];
  const guarded = (name: string) => `export function book_${name}(wanted: number) {
  if (!hasRoom(wanted)) return; // ${name}
  seats = seats - wanted;
}
`;
  const repo = await shop({
    "seats.ts": `let seats = 9;\nconst hasRoom = (wanted: number) => wanted <= seats;\n${NAMES.map(guarded).join("")}`,
    "flows.yaml":
      "version: 1\nflows:\n  - { name: booking, package: seats.ts, mutations: book*, guard: hasRoom, write: seats }\n",
    [CONFIG]: "facts:\n  flows: [flows.yaml]\n",
  });
  const unguard = (name: string) => repo.edit("seats.ts", `if (!hasRoom(wanted)) return; // ${name}`, "");
  branch(unguard("a")).edit("seats.ts", "let seats", "// Moved.\n\nlet seats");
  const request = { since: "main", only: ["facts" as const] };
  expect(await check(request, repo)).toMatchObject({ ok: true, checked: 5, since: { existing: 1 } });

  for (const name of ["b", "d"]) unguard(name);
  const whole = await check(request, repo);
  expect(whole).toMatchObject({
    findings: ["book_b", "book_d"].map((name) => ({ rule: "flow-divergence", subject: expect.stringContaining(name) })),
    since: { existing: 1 },
  });
  expect(JSON.stringify(await merge({ reports: await reports(repo, 3, request) }, repo))).toBe(JSON.stringify(whole));
  repo.edit("seats.ts", "seats - wanted", "seats - 2 * wanted");
  expect(await check(request, repo)).toMatchObject({ findings: { length: 3 }, since: { existing: 0 } });
});

test("reports that are not those of one whole run are refused", async () => {
  const repo = branch(await shop());
  const [first, second] = await reports(repo, 2);
  const refusal = async (...given: string[]) => {
    const { code, message } = await merge({ reports: given }, repo).then(
      () => ({ code: "merged", message: "" }),
      (error) => error,
    );
    return `${code} ${message}`;
  };
  const other = async (request: object) => {
    repo.write({ "other.json": JSON.stringify(await check({ shard: "2/2", ...request }, repo)) });
    return refusal(first, "other.json");
  };
  expect(await other({})).toBe("merged ");
  expect(await refusal(second)).toMatch(/^shard-missing .*1\/2/);
  expect(await refusal(first, second, first)).toMatch(/^shard-repeated/);
  expect(await other({ shard: "2/3" })).toMatch(/another number of shards/);
  expect(await other({ shard: undefined })).toMatch(/^not-a-shard/);
  for (const request of [{ only: ["graph"] }, { since: "main" }, { baseline: false }])
    expect(await other(request)).toMatch(/another set of options/);
  repo.write({ "new.py": "" });
  expect(await other({})).toMatch(/another working tree/);
  repo.remove("new.py").edit("cart.py", "50", "60");
  expect(await other({})).toMatch(/another working tree/);
  repo.commit();
  expect(await other({})).toMatch(/another commit/);
  for (const content of [
    "",
    "[]",
    "null",
    '{"ok":true}',
    repo.read(second).slice(0, 50),
    repo.read(second).replace('"index":2', '"index":3'),
  ])
    expect(await refusal(first, repo.write({ "other.json": content }).path("other.json"))).toMatch(/^invalid-report/);
  expect(repo.json("merge", first, "absent.json")).toMatchObject({ status: 2, error: { code: "no-such-path" } });
  for (const shard of ["0/2", "3/2", "1", "1/0", "a/b"])
    await expect(check({ shard }, repo)).rejects.toMatchObject({ code: "invalid-input" });
});

test("without git, shards merge, and an edit between them is noticed", async () => {
  const repo = await (await Repo.with({ "a.py": "def f():\n    return 1\n" })).govern("sym:a.py#f");
  const names = await reports(repo, 3);
  expect(await merge({ reports: names }, repo)).toEqual(await check({}, repo));
  repo.write({ [names[0]]: JSON.stringify(await check({ shard: "1/3" }, repo.edit("a.py", "1", "2"))) });
  await expect(merge({ reports: names }, repo)).rejects.toMatchObject({ code: "shard-mismatch" });
});

test("version 1 of a shard's report merges, and a newer one is refused", async () => {
  const folder = join(PROJECT, "tests/formats/shard-report-v1");
  const repo = new Repo();
  expect(await merge({ reports: [folder] }, repo)).toMatchObject({ ok: false, checked: 3, findings: { length: 2 } });
  repo.write({ "new.json": '{ "shard": { "version": 2 } }' });
  await expect(merge({ reports: ["new.json"] }, repo)).rejects.toMatchObject({ code: "newer-format" });
});
