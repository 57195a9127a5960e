import { expect, test } from "vitest";
import { subjectName } from "../../src/facts/subject.ts";
import * as trueup from "../../src/index.ts";
import { Repo } from "../support/repo.ts";

const FEE = "export function fee(size: number): number {\n  return 5;\n}\n";
const SHIPPING = "export function shipping(weight: number, region: number): number {\n  return weight + region;\n}\n";
const PARCEL = "export interface Parcel { weight: number; label: string }\n";
const PROGRAM = {
  "src/price.ts": PARCEL + FEE + SHIPPING,
  "src/cart.ts": `import { fee, type Parcel, shipping } from "./price.js";
export const total = (parcel: Parcel, region: number) => shipping(parcel.weight, region) + fee(parcel.weight);
`,
  "src/main.ts": `import { total } from "./cart.js";
export const show = (region: number) => console.log(total({ weight: 1, label: "" }, region));
show(2);
`,
};
const names = (cards) => cards.map((card) => `${card.kind} ${subjectName(card)}`).sort();

async function committed() {
  const repo = await Repo.with(PROGRAM, { git: true });
  repo.commit();
  return repo;
}

test("a parameter that stops mattering is introduced, with its consumers and a differing input", async () => {
  const repo = (await committed()).edit("src/price.ts", "weight + region", "weight + 4");
  const { introduced, removed, consumers, changed } = await trueup.diffFacts({ since: "HEAD" }, repo);
  expect(names(introduced)).toEqual(
    expect.arrayContaining(["unused-param shipping(region)", "discarded-argument total -> shipping(region)"]),
  );
  expect(removed).toEqual([]);
  const { id } = introduced.find(({ kind, binding }) => kind === "unused-param" && binding === "shipping");
  const users = consumers.filter(({ facts }) => facts.includes(id)).map(({ binding }) => binding);
  expect(users.toSorted()).toEqual(["(top level)", "show", "total"]);
  expect(changed.find(({ binding }) => binding === "shipping")).toMatchObject({
    noLongerReaches: ["region"],
    differsOn: { call: expect.stringMatching(/^shipping\(/) },
  });
});

test("a changed literal is a different fact", async () => {
  const repo = (await committed()).edit("src/price.ts", "return 5", "return 6");
  const { introduced, removed } = await trueup.diffFacts({ since: "HEAD" }, repo);
  expect([names(introduced), names(removed)]).toEqual([["literal-result fee"], ["literal-result fee"]]);
});

const EDITS = {
  formatting: (repo) => repo.edit("src/price.ts", /\n\s*/g, " /* note */ "),
  reordering: (repo) => repo.write({ "src/price.ts": SHIPPING + FEE + PARCEL }),
  "renaming a function and its parameter": (repo) =>
    repo.edit("src/price.ts", "fee(size", "charge(amount").edit("src/cart.ts", "fee", "charge"),
  "moving a function and a type to a new file": (repo) =>
    repo
      .write({ "src/price.ts": SHIPPING, "src/fees.ts": FEE + PARCEL })
      .edit("src/cart.ts", "Parcel, shipping }", 'Parcel } from "./fees.js";\nimport { shipping }'),
  "renaming a file": (repo) =>
    repo
      .remove("src/price.ts")
      .write({ "src/money/rates.ts": PROGRAM["src/price.ts"] })
      .edit("src/cart.ts", "./price", "./money/rates"),
};

test.each(Object.keys(EDITS))("%s introduces and removes nothing", async (edit) => {
  const repo = await committed();
  EDITS[edit](repo);
  expect(await trueup.diffFacts({ since: "HEAD" }, repo)).toMatchObject({ introduced: [], removed: [], consumers: [] });
});

test("a new dependency is introduced", async () => {
  const repo = (await committed()).edit(
    "src/main.ts",
    "show(2);",
    'import { shipping } from "./price.js";\nshow(shipping(1, 2));',
  );
  expect(names((await trueup.diffFacts({ since: "HEAD" }, repo)).introduced)).toEqual([
    "package-reach -> src/price.ts",
  ]);
});

test("two folders, or two files, are compared as one program's versions", async () => {
  const inFolder = (folder) =>
    Object.fromEntries(Object.entries(PROGRAM).map(([file, text]) => [`${folder}/${file}`, text]));
  const repo = await Repo.with({
    ...inFolder("old"),
    ...inFolder("new"),
    "package.json": "{}",
    "a.ts": FEE,
    "b.ts": FEE + SHIPPING,
  });
  repo.edit("new/src/price.ts", "return 5", "return size");
  const { introduced, removed } = await trueup.diffFacts({ before: ["old"], after: ["new"] }, repo);
  expect(introduced).toEqual([]);
  expect(removed.find(({ kind }) => kind === "literal-result")).toMatchObject({
    package: "src/price.ts",
    binding: "fee",
  });
  expect(await trueup.diffFacts({ before: ["a.ts"], after: ["b.ts"] }, repo)).toMatchObject({
    introduced: [],
    removed: [],
  });
});

test("a revision that does not exist is an error", async () => {
  await expect(trueup.diffFacts({ since: "--all" }, await committed())).rejects.toMatchObject({
    code: "unknown-revision",
  });
});

test("a flow can name a mutation and a guard that only the later version has", async () => {
  const repo = await Repo.with({
    "old/seats.ts": "export let seats = 9;\n",
    "new/seats.ts": `export let seats = 9;
export const hasRoom = (wanted: number) => seats >= wanted;
export function book(wanted: number) { seats -= wanted; }`,
    "flows.yaml":
      "version: 1\nflows:\n  - { name: booking, package: seats.ts, mutations: book, guard: hasRoom, write: seats }\n",
  });
  const { introduced } = repo.json("facts", "diff", "--before", "old", "--after", "new", "--flows", "flows.yaml");
  expect(introduced).toMatchObject([{ kind: "flow-divergence", binding: "book" }]);
});

test("only what is newly observed of a new or changed function is listed", async () => {
  const clamp = (name: string, cap: number) =>
    `export const ${name} = (n: number) => Math.min(Math.max(n, 50), ${cap});\n`;
  const repo = await Repo.with({
    "old/a.ts": clamp("kept", 3) + clamp("retuned", 4) + clamp("broken", 90),
    "new/a.ts": clamp("kept", 3) + clamp("retuned", 5) + clamp("broken", 9) + clamp("added", 7),
  });
  const { observed } = repo.json("facts", "diff", "--before", "old", "--after", "new");
  expect(observed.map(({ kind, binding }) => `${kind} ${binding}`)).toEqual([
    "observed-constant broken",
    "observed-constant added",
  ]);
});
