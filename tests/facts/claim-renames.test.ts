import { expect, test } from "vitest";
import * as trueup from "../../src/index.ts";
import { type Files, Repo } from "../support/repo.ts";

const CLAIMS = ".trueup/claims/all.json";
const TWICE = "export function twice(n: number) {\n  const sum = n + n;\n  return sum;\n}\n";
const CLAMP =
  "export function clamp(n: number, top: number) {\n  if (n > top) return top;\n  if (n < 0) return 0;\n  return n;\n}\n";
const COMMON = "src/utils/common.ts";
const REACHES = { kind: "reaches", package: COMMON, binding: "twice", param: "n" };
const WHOLE = { kind: "no-unused-param", package: COMMON };
const APART = { kind: "no-package-reach", package: "src/main.ts", target: COMMON };

async function standing(claims: object[], files: Files = {}) {
  const program = { [COMMON]: TWICE + CLAMP, "src/main.ts": "export const id = (x: number) => x;\n" };
  const repo = await Repo.with({ ...program, [CLAIMS]: JSON.stringify({ claims }), ...files }, { git: true });
  return repo.commit();
}

function move(repo: Repo, from: string, to: string) {
  return repo.write({ [to]: repo.read(from) }).remove(from);
}

const rules = async (repo: Repo) => (await trueup.check({}, repo)).findings.map(({ rule }) => rule);
const saved = async (repo: Repo) => (await trueup.build({}, repo)).renames.map(({ now }) => now);

test("claims follow a file through commits, and build saves its name and nothing else", async () => {
  const text = `\ufeff// Ours.\r\n{ "claims": [\r\n\t${[REACHES, WHOLE, APART].map((each) => JSON.stringify(each)).join(", /* and */\r\n")},\r\n] }`;
  const repo = await standing([], { [CLAIMS]: text });
  move(repo, COMMON, "src/a.ts").commit();
  move(repo, "src/a.ts", "lib/útil.ts").commit().commit();
  const { ok, findings } = await trueup.check({}, repo);
  expect([ok, ...findings.map(({ rule }) => rule)]).toEqual([true, "claim-renamed", "claim-renamed", "claim-renamed"]);
  expect(findings[0].message).toContain(`${COMMON} is now lib/útil.ts`);

  const { verdicts } = await trueup.verifyClaims({ claims: [WHOLE] }, repo);
  expect(verdicts[0].verdict).toBe("not-provable");
  expect(verdicts[0].evidence.summary).toContain("The nearest: lib/útil.ts");

  expect((await trueup.build({}, repo)).written).toEqual([CLAIMS]);
  expect(repo.read(CLAIMS)).toBe(text.replaceAll(COMMON, "lib/útil.ts"));
  expect(await trueup.check({ since: "HEAD" }, repo)).toMatchObject({ findings: [], review: [] });
});

test("a claim that is false of the moved file is refuted", async () => {
  const repo = await standing([REACHES, APART]);
  move(repo, COMMON, "src/util.ts").edit("src/util.ts", "n + n", "2");
  repo.write({ "src/main.ts": 'import { clamp } from "./util";' });
  expect(await rules(repo)).toEqual(["refuted", "refuted"]);
});

test.each<[string, Files, string]>([
  ["copied", { "src/a.ts": TWICE + CLAMP, "src/b.ts": TWICE + CLAMP }, "src/a.ts or src/b.ts"],
  ["split", { "src/a.ts": TWICE, "src/b.ts": CLAMP }, "src/b.ts or src/a.ts"],
  ["merged", { "src/main.ts": TWICE + CLAMP }, "src/main.ts"],
  ["replaced", { "src/a.ts": "export const twice = (k: number) => k;\nexport const clamp = twice;" }, "src/a.ts"],
])("a file that was %s is not followed", async (_, files, candidates) => {
  const repo = (await standing([WHOLE])).remove(COMMON).write(files);
  const { ok, findings } = await trueup.check({}, repo);
  expect([ok, await saved(repo)]).toEqual([false, []]);
  expect(findings[0].fix).toContain(
    `change the \`package\` ${COMMON} to where that code is now, perhaps ${candidates}.`,
  );
});

test("a deleted file is not followed onto a twin, though that moved too", async () => {
  const repo = await standing([WHOLE, REACHES], { "src/twin.ts": TWICE + CLAMP });
  expect(await rules(repo.remove(COMMON))).toEqual(["not-provable", "not-provable"]);
  expect(await rules(move(repo, "src/twin.ts", "src/a.ts"))).toEqual(["not-provable", "not-provable"]);
});

test.each<[string, Files, string[]]>([
  ["renamed", { [COMMON]: `// Was twice.\n${TWICE.replace("twice", "double")}${CLAMP}` }, ["double"]],
  ["moved", { [COMMON]: CLAMP, "src/main.ts": TWICE }, ["src/main.ts"]],
  ["given another parameter name", { [COMMON]: TWICE.replace(/\bn\b/g, "k") + CLAMP }, ["k"]],
  ["renamed and edited", { [COMMON]: TWICE.replace("twice", "double").replace("+", "*") + CLAMP }, []],
  ["renamed twice over", { [COMMON]: TWICE.replace("twice", "a") + TWICE.replace("twice", "b") }, []],
])("a binding that was %s", async (_, files, names) => {
  const repo = (await standing([REACHES])).write(files).commit();
  expect(await saved(repo)).toEqual(names);
  expect(await rules(repo)).toEqual(names.length > 0 ? [] : ["not-provable"]);
});

test("a folder is followed if all of it moved, with the cards of a list", async () => {
  const files = { "src/utils/fee.ts": "export const fee = (n: number) => 5;\nexport const tax = (n: number) => 6;\n" };
  const repo = await standing([], files);
  const { cards } = await trueup.explore({ kinds: ["literal-result"] }, repo);
  const listed = [cards[0].id, { package: "src/utils/fee.ts", binding: "tax" }];
  const claims = [{ kind: "drained", of: "literal-result", package: "src/utils/**", cards: listed }];
  repo.write({ [CLAIMS]: JSON.stringify(claims) }).commit();
  move(move(repo, COMMON, "lib/common.ts"), "src/utils/fee.ts", "other/fee.ts");
  expect(await saved(repo)).toEqual([]);
  move(repo, "other/fee.ts", "lib/fee.ts");
  expect(await saved(repo)).toEqual(["lib/**", expect.stringMatching(/^\w{8}$/), "lib/fee.ts"]);
  expect(await rules(repo)).toEqual([]);
});

test("a Bosatsu package is followed to its new name", async () => {
  const claim = { kind: "reaches", package: "Shop/Price", binding: "pair", param: "n" };
  const repo = await standing([claim], { "a.bosatsu": "package Shop/Price\ndef pair(n): (n, n)\n" });
  expect(await saved(repo.edit("a.bosatsu", "Price", "Cost").commit())).toEqual(["Shop/Cost"]);
});

test("a claim that is a belief's evidence is followed too", async () => {
  const repo = await standing([], { "review.json": JSON.stringify([REACHES]) });
  await repo.govern("sym:src/main.ts#id");
  await trueup.evidence({ from: "int:rule", claims: ["review.json"] }, repo);
  move(repo.commit(), COMMON, "src/util.ts");
  expect(await rules(repo)).toEqual([]);
  expect(await rules(repo.remove("src/util.ts"))).toEqual(["unknown-evidence"]);
});
