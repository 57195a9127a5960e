import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { importDocs } from "../../src/app/import/docs.ts";
import * as trueup from "../../src/index.ts";
import { loadWorkspace } from "../../src/store/workspace/workspace.ts";
import { type Files, Repo, scratchFolder } from "../support/repo.ts";
import { realOpenSpec } from "./tools.ts";

const CODE = {
  "src/cart.ts":
    "export class Cart {\n  add() { return 1; }\n}\nexport function addLine() { return 2; }\nexport function test() {}\n",
  "src/a/util.ts": "export function formatPrice() { return 1; }\n",
  "src/b/util.ts": "export function formatPrice() { return 2; }\n",
};

async function beliefsOf(repo: Repo) {
  return (await loadWorkspace(repo.cwd)).beliefs;
}

async function imported(files: Files) {
  const repo = new Repo().write({ ...CODE, ...files });
  const result = await importDocs.run({}, repo);
  return { repo, result, beliefs: await beliefsOf(repo) };
}

const record = (title: string, status: string, decision = "We will do it.") =>
  `# ${title}\n\n## Status\n\n${status}\n\n## Context\n\nIt was slow.\n\n## Decision\n\n${decision}\n`;

test("decision records keep their status and their supersessions", async () => {
  const { beliefs } = await imported({
    "doc/adr/0001-units.md": record("1. Count units", "Superceded by [2. Count lines](0002-lines.md)"),
    "doc/adr/0002-lines.md": record("2. Count lines", "Accepted\n\nAmends [5. Round](0005-round.md)"),
    "doc/adr/0003-weight.md": record("ADR-3: Weigh it", "Rejected"),
    "doc/adr/0004-later.md": record("4. Count nothing", "Proposed\n\nSupersedes ADR-0002"),
    "doc/adr/0005-round.md": record("5. Round", "Accepted, partially superseded by ADR-0002"),
    "doc/adr/0006-lost.md": record("6. Lost", "Superseded by ADR-0099"),
    "doc/adr/0000-template.md": record("Title", "Accepted"),
    "doc/adr/README.md": record("Index", "Accepted"),
    "docs/decisions/0001-old.md":
      '---\nstatus: "superseded by ADR-0002"\n---\n# Old\n\n## Decision Outcome\n\nChosen option: A.\n',
    "docs/decisions/0002-new.md": Buffer.from(
      "\ufeff# New\r\n\r\n* Status: accepted\r\n\r\n## Decision Outcome\r\n\r\nChosen option: B.\r\n",
      "utf16le",
    ),
  });
  const states = beliefs.memories.map((each) => [
    each.source,
    beliefs.supersededBy(each)[0]?.source ?? beliefs.isInForce(each),
  ]);
  expect(Object.fromEntries(states)).toEqual({
    "doc/adr/0001-units.md": "doc/adr/0002-lines.md",
    "doc/adr/0002-lines.md": true,
    "doc/adr/0003-weight.md": false,
    "doc/adr/0004-later.md": true,
    "doc/adr/0005-round.md": true,
    "doc/adr/0006-lost.md": false,
    "docs/decisions/0001-old.md": "docs/decisions/0002-new.md",
    "docs/decisions/0002-new.md": true,
  });
  expect(beliefs.memories).toContainEqual(
    expect.objectContaining({ statement: "Count lines: We will do it.", why: "It was slow." }),
  );
});

test("rules are taken, and descriptions, copies and generated blocks are not", async () => {
  const rules = [
    "# Shop\n\nA small web shop.\n\n## Layout\n\n- `src/` - the sources\n- TypeScript on Node",
    "## Rules\n\n- Prices are whole cents\n  - even in tests\n- Never log a card number.\n\n```md\n- Never mind this example\n```",
    "## Never\n\n- Commit secrets",
    "## Review\n\nNever merge alone. Before a release:\n\n- Tag the commit first",
    "<!-- yigraf:start -->\n- Always run yigraf first.\n<!-- yigraf:end -->\n\nYou must sign your commits.",
  ].join("\n\n");
  const { beliefs } = await imported({
    "AGENTS.md": rules,
    "CLAUDE.md": rules,
    "src/a/AGENTS.md": "- Keep `formatPrice` pure.\n",
  });
  expect(
    beliefs.memories.map(({ statement, source, links }) => [statement, source, ...links.map(({ to }) => to)]).sort(),
  ).toEqual([
    ["Before a release: Tag the commit first", "AGENTS.md#review"],
    ["In src/a/: Keep `formatPrice` pure.", "src/a/AGENTS.md", "sym:src/a/util.ts#formatPrice"],
    ["Never log a card number.", "AGENTS.md#rules"],
    ["Never merge alone.", "AGENTS.md#review"],
    ["Never: Commit secrets", "AGENTS.md#never"],
    ["Prices are whole cents\n- even in tests", "AGENTS.md#rules"],
    ["You must sign your commits.", "AGENTS.md#review"],
  ]);
});

test.each([
  ["`src/cart.ts` and src/a/util.ts.", ["file:src/cart.ts", "file:src/a/util.ts"]],
  [
    "`Cart.add()`, `addLine` and [it](../../src/cart.ts#L3)",
    ["file:src/cart.ts", "sym:src/cart.ts#Cart.add", "sym:src/cart.ts#addLine"],
  ],
  ["`src/cart.ts#Cart.add` and addLine()", ["sym:src/cart.ts#Cart.add", "sym:src/cart.ts#addLine"]],
  ["`formatPrice` in `b/util.ts`", ["file:src/b/util.ts", "sym:src/b/util.ts#formatPrice"]],
  ["`formatPrice`, `util.ts`, `test`, `add`, `Set.add`, `src/`, `src/gone.ts`, a Cart, https://x.test/src/cart.ts", []],
])("links are proposed from %s", async (decision, expected) => {
  const { result } = await imported({ "docs/adr/0001-a.md": record("A", "Accepted", decision) });
  expect(result.links.map(({ to }) => to)).toEqual(expected);
});

test("a proposed link gates nothing until it is accepted", async () => {
  const { repo, result } = await imported({ "AGENTS.md": "- Always go through `addLine`.\n" });
  expect((await trueup.check({}, repo.edit("src/cart.ts", "return 2", "return 3"))).ok).toBe(true);
  await trueup.confirm({ from: result.links[0].from, to: [result.links[0].to] }, repo);
  await importDocs.run({}, repo.edit("src/cart.ts", "return 3", "return 4"));
  expect(await repo.states()).toEqual(["changed"]);
});

const KIRO = {
  ".kiro/specs/cart/requirements.md":
    "# Requirements\n\n### Requirement 1\n\n**User Story:** As a buyer, I want a limit.\n\n#### Acceptance Criteria\n\n1. WHEN full THEN refuse\n\n### Requirement 2: Notice\n\nShow it.\n",
  ".kiro/specs/cart/tasks.md":
    "# Plan\n\n- [x] 1. Refuse in `addLine`\n  - _Requirements: 1.2_\n- [-] 2. Show the notice in `src/cart.ts`\n  - [ ]* 2.1 Test both\n    - _Requirements: 1.1, 2.1_\n",
};

test("Kiro and spec-kit tasks serve the requirements that they cite", async () => {
  const { beliefs } = await imported({
    ...KIRO,
    "specs/001-pay/spec.md":
      "# Pay\n\n### User Story 1 - Pay by card (Priority: P1)\n\nA buyer pays.\n\n### User Story 2 - [Brief Title] (Priority: P2)\n\nx\n\n## Requirements\n\n- **FR-001**: System MUST charge once.\n- **SC-001**: Paying takes a minute.\n",
    "specs/001-pay/tasks.md": "## Phase 1\n\n- [X] T001 [P] [US1] Charge in src/cart.ts\n",
    "specs/001-pay/research.md": "## 1. Gateway\n\n**Decision**: Use the bank's.\n\n**Rationale**: It is cheap.\n",
    ".specify/memory/constitution.md":
      "## Principles\n\n### I. Tests first\n\nWrite them first.\n\n### [PRINCIPLE_2_NAME]\n\n[PRINCIPLE_2_DESCRIPTION]\n",
  });
  expect(beliefs.intents.map(({ id, type, statement }) => `${id} ${type} ${statement.split("\n")[0]}`)).toEqual([
    "int:001-pay-fr-001 requirement System MUST charge once.",
    "int:001-pay-sc-001 goal Paying takes a minute.",
    "int:001-pay-us1 capability A buyer pays.",
    "int:cart-1 requirement As a buyer, I want a limit.",
    "int:cart-2-notice requirement Show it.",
  ]);
  expect(beliefs.tasks.map(({ id, done, serves }) => [id, done, ...serves])).toEqual([
    ["task:cart/1", true, "int:cart-1"],
    ["task:cart/2", false],
    ["task:cart/3", false, "int:cart-1", "int:cart-2-notice"],
    ["task:001-pay/1", true, "int:001-pay-us1"],
  ]);
  expect(beliefs.memories.map(({ statement, why }) => `${statement} ${why}`).sort()).toEqual([
    "Gateway: Use the bank's. **Rationale**: It is cheap.",
    "Tests first: Write them first. ",
  ]);
});

describe("importing again", () => {
  const FILES = {
    ...KIRO,
    "AGENTS.md": "- Never log a card number in `addLine`.\n- Keep every price in whole cents.\n",
  };

  test("undoes no edit, unlink, reopening or deletion", async () => {
    const { repo, beliefs } = await imported(FILES);
    await trueup.unlink({ from: "task:cart/1", to: ["int:cart-1", "addLine"] }, repo);
    repo.edit(".trueup/plans/active/cart.md", "[x]", "[ ]").edit(".trueup/intents/cart-1.md", "a limit", "a cap");
    repo.remove(beliefs.memories[0].file);
    // A mention that stops resolving for a while must not be proposed afresh.
    await importDocs.run({}, repo.remove("src/cart.ts"));
    const before = repo.write(CODE).snapshot();
    expect(await importDocs.run({}, repo)).toMatchObject({ added: [], updated: [], links: [] });
    expect(repo.snapshot()).toEqual(before);
  });

  test("follows a source that was reworded, ticked or added to, and keeps the side that a person edited", async () => {
    const { repo, beliefs } = await imported(FILES);
    repo
      .edit(".trueup/intents/cart-1.md", "a limit", "a cap")
      .edit(".kiro/specs/cart/requirements.md", "a limit", "a bound");
    repo
      .edit("AGENTS.md", "every price", "each price")
      .edit(".kiro/specs/cart/tasks.md", "- [-] 2. Show the", "- [ ] 2. Log it\n- [x] 3. Show the red");
    const { added, notes } = await importDocs.run({}, repo);
    const after = await beliefsOf(repo);
    expect(added.map(({ id }) => id)).toEqual(["task:cart/4"]);
    expect(after.memories.map(({ id }) => id)).toEqual(beliefs.memories.map(({ id }) => id));
    expect(after.memories.map(({ statement }) => statement)).toContain("Keep each price in whole cents.");
    expect(after.require("task:cart/2")).toMatchObject({
      done: true,
      statement: "3. Show the red notice in `src/cart.ts`",
    });
    expect(after.require("int:cart-1").text).toContain("a cap");
    expect(notes.map(({ message }) => message)).toEqual([expect.stringContaining("int:cart-1 changed there and here")]);
  });

  test("keeps the encoding and the line ends of its ledger", async () => {
    const { repo } = await imported(FILES);
    const path = repo.path(".trueup/imported.yaml");
    const resaved = (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    const whole = fs.readFileSync(path, "utf8");
    fs.writeFileSync(path, resaved(whole.replace(/.*\n$/, "")));
    await importDocs.run({}, repo);
    expect(fs.readFileSync(path)).toEqual(resaved(whole));
  });

  test("finishes an import that was killed between two files", async () => {
    const { repo } = await imported(FILES);
    const whole = repo.snapshot();
    await importDocs.run({}, repo.remove(".trueup/imported.yaml", ".trueup/intents/cart-2-notice.md"));
    expect(repo.snapshot()).toEqual(whole);
  });
});

test("a dry run creates nothing, and tells what a real one does", async () => {
  const repo = new Repo().write({ ...CODE, ...KIRO });
  const preview = await importDocs.run({ dryRun: true }, repo);
  expect(repo.has(".trueup")).toBe(false);
  expect(await importDocs.run({}, repo)).toEqual({ ...preview, dryRun: false });
});

test.skipIf(process.platform === "win32")("what cannot be read is named, and stops nothing else", async () => {
  const outside = new Repo(scratchFolder()).write({ "secret.md": "- Never tell the secret.\n" });
  const repo = new Repo().write({
    "AGENTS.md": "<<<<<<< ours\n- Never do this.\n",
    "docs/adr/0001-a.md": `---\ntitle: a: b\n---\n${record("A", "Accepted")}`,
  });
  fs.symlinkSync(outside.path("secret.md"), repo.path("CLAUDE.md"));
  const { added, notes } = await importDocs.run({}, repo);
  expect(added.map(({ source }) => source)).toEqual(["docs/adr/0001-a.md"]);
  expect(notes.map(({ source }) => source)).toEqual(["AGENTS.md", "CLAUDE.md", "docs/adr/0001-a.md"]);
});

describe("OpenSpec's own CLI", () => {
  const openspec = realOpenSpec("1.13.2");
  if (!openspec) return;

  test("archiving a change moves what was imported, and adds nothing", async () => {
    const repo = new Repo().write(CODE);
    openspec(repo.cwd, "init", "--tools", "claude", ".");
    openspec(repo.cwd, "new", "change", "add-limit");
    const change = "openspec/changes/add-limit";
    repo.write({
      [`${change}/proposal.md`]:
        "## Why\n\nCarts grow without any bound, and checkout then times out for everyone.\n\n## What Changes\n\n- A limit\n",
      [`${change}/design.md`]: "## Decisions\n\n### Decision 1: Count lines\n\nBulk buyers.\n",
      [`${change}/tasks.md`]: "## 1. Core\n\n- [ ] 1.1 Refuse in `addLine`\n",
      [`${change}/specs/cart/spec.md`]:
        "## ADDED Requirements\n\n### Requirement: Line limit\n`Cart.add` SHALL refuse line 51.\n\n#### Scenario: Full\n- **WHEN** it is full\n- **THEN** it refuses\n",
    });
    await importDocs.run({}, repo);
    expect((await beliefsOf(repo)).all).toMatchObject([
      { id: "int:cart-line-limit", status: "proposed", links: [{ to: "sym:src/cart.ts#Cart.add", proposed: true }] },
      { id: "task:add-limit/1", done: false },
      { statement: "Count lines", why: "Bulk buyers." },
    ]);

    openspec(repo.edit(`${change}/tasks.md`, "[ ]", "[x]").cwd, "archive", "add-limit", "--yes");
    expect((await importDocs.run({}, repo)).added).toEqual([]);
    expect((await beliefsOf(repo)).all).toMatchObject([
      { status: "active", source: "openspec/specs/cart/spec.md#requirement-line-limit" },
      { done: true, file: ".trueup/plans/completed/add-limit.md", source: expect.stringContaining("/archive/") },
      { source: expect.stringContaining("/archive/") },
    ]);
  });
});
