import fs from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import * as trueup from "../../src/index.ts";
import { PROJECT, Repo, scratchFolder } from "../support/repo.ts";

function example(language: string) {
  const repo = new Repo();
  fs.cpSync(join(PROJECT, "examples/facts", language), repo.cwd, { recursive: true });
  return repo;
}

test.each(["typescript", "bosatsu"])("the %s example's review has one wrong claim, with no workspace", (language) => {
  const repo = example(language);
  const env = { TRUEUP_CACHE_DIR: scratchFolder() };
  const { status, stdout } = repo.run(["facts", "verify-claims", "review.json", "--json"], { env });
  expect([status, ...JSON.parse(stdout).verdicts.map(({ verdict }) => verdict)]).toEqual([
    1,
    "supported",
    "supported",
    "refuted",
  ]);
  expect(repo.has(".trueup")).toBe(false);
});

test("a claim that is not provable fails only with --strict", async () => {
  const repo = await Repo.with({ "a.bosatsu": "package A\nx = 1\n" });
  const input = '[{"kind": "no-dead-field", "package": "B"}]';
  expect(repo.run(["facts", "verify", "-"], { input }).status).toBe(0);
  expect(repo.run(["facts", "verify", "-", "--strict"], { input }).status).toBe(1);
});

async function library() {
  const repo = example("bosatsu");
  await trueup.init({}, repo);
  return repo;
}

test("the agenda is filtered and paged, and a card keeps its id when other code changes", async () => {
  const repo = await library();
  const all = await trueup.explore({ agenda: true }, repo);
  const first = await trueup.explore({ agenda: true, limit: 4 }, repo);
  const rest = await trueup.explore({ agenda: true, offset: first.next }, repo);
  expect([...first.cards, ...rest.cards]).toEqual(all.cards);
  expect(all.cards.at(-1).kind).toBe("package-reach");
  expect((await trueup.explore({ kinds: ["unused-param"], packages: ["Library/Desk"] }, repo)).cards).toMatchObject([
    { binding: "due_day", param: "member_since" },
  ]);

  const { id, location } = all.cards.find(({ kind }) => kind === "blind-write");
  repo.edit("loans.bosatsu", "def fine", "# A new line.\ndef fine");
  expect((await trueup.explore({ card: id }, repo)).cards).toMatchObject([{ location: { line: location.line + 1 } }]);
});

test("it answers which inputs reach a result, and who reads a field", async () => {
  const { answers } = await trueup.explore({ binding: "due_day", field: "days_late" }, await library());
  expect(answers).toMatchObject([
    {
      inputs: [
        { param: "today", answer: "yes" },
        { param: "member_since", answer: "no" },
      ],
    },
    { struct: "Loan", read: { answer: "yes", trail: [{ file: "loans.bosatsu", line: 10 }] } },
  ]);
});

test.each([
  [{ kinds: ["dead-feild"] }, "invalid-input"],
  [{ packages: ["Library/Dsk"] }, "unknown-package"],
  [{ binding: "due" }, "unknown-binding"],
  [{ card: "00000000" }, "unknown-card"],
  [{ paths: ["nowhere"] }, "no-such-path"],
  [{ paths: ["review.json"] }, "unsupported-language"],
  [{ paths: [".trueup"] }, "no-sources"],
])("%j is an error, not an empty agenda", async (input, code) => {
  await expect(trueup.explore(input, await library())).rejects.toMatchObject({ code });
});

test("cached facts are used only while their inputs stay as they were", async () => {
  const repo = await Repo.with({
    "a.ts": "export interface Pet { name: string; legs: number }\nexport const rex: Pet = { name: 'Rex', legs: 4 };\n",
    "package.json": "{}",
  });
  const claims = [{ kind: "dead-field", package: "a.ts", struct: "Pet", field: "legs" }];
  const verdict = async () => {
    // Files written a moment ago are never cached.
    await setTimeout(80);
    return (await trueup.verifyClaims({ claims, paths: ["a.ts"] }, repo)).verdicts[0].verdict;
  };
  expect([await verdict(), await verdict()]).toEqual(["supported", "supported"]);
  const cached = fs.readdirSync(repo.path(".trueup/.local/facts")).find((name) => name.endsWith(".sites"));
  repo.write({ [`.trueup/.local/facts/${cached}`]: "damaged" });
  expect(await verdict()).toBe("supported");
  repo.write({ "far/away.ts": 'import { rex } from "../a.js";\nconsole.log(rex.legs);\n' });
  expect(await verdict()).toBe("refuted");
  repo.edit("far/away.ts", "legs", "name");
  expect(await verdict()).toBe("supported");
  repo.write({ "package.json": '{"main": "a.ts"}' });
  expect(await verdict()).not.toBe("supported");
});
