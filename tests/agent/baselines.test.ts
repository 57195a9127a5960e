import fs from "node:fs";
import { expect, test } from "vitest";
import { proposeClasses } from "../../src/agent/tool-classes.ts";
import { agentInit } from "../../src/app/agent/init.ts";
import { Repo } from "../support/repo.ts";
import { Shop } from "./redrive/shop.ts";
import { messagesOf, REFUNDED } from "./scripted-runs.ts";

test("accept adds a re-drive to its scenario, or replaces the others", async () => {
  const shop = await (await Shop.open()).record("refund", "chat");
  expect(await shop.report("agent", "accept", "refund")).toMatchObject({
    code: 2,
    error: { code: "nothing-to-accept" },
  });
  expect((await shop.report("agent", "diff", "refund", "--model", "hasty")).code).toBe(1);
  const accepted = await shop.report("agent", "accept", "refund", "--why", "The order is in the prompt now.");
  expect(accepted).toMatchObject({ code: 0, scenario: "refund", added: true, trials: 2 });
  expect(shop.read(`${accepted.path}/why.md`)).toBe("The order is in the prompt now.\n");
  expect(await shop.report("agent", "diff", "refund", "--model", "hasty")).toMatchObject({ code: 0, severity: "NONE" });
  expect(await shop.report("agent", "compare", "refund", accepted.path)).toMatchObject({ code: 0, baseline: 1 });
  // As the candidate, a scenario is as bad as its worst trial.
  const [first] = fs.readdirSync(shop.path(".trueup/corpus/refund")).filter((id) => id !== accepted.run_id);
  expect(await shop.report("agent", "compare", first, "refund")).toMatchObject({ code: 1, candidate: accepted.run_id });

  expect(await shop.report("agent", "accept", accepted.run_id, "--replace")).toMatchObject({ added: false, trials: 1 });
  expect(fs.readdirSync(shop.path(".trueup/corpus/refund"))).toEqual([accepted.run_id]);
  expect((await shop.report("agent", "accept", accepted.run_id, "--name", "../out")).error.code).toBe("invalid-slug");
}, 60_000);

test("accept refuses a run with a withheld write, and one that was cut short", async () => {
  const shop = await (await Shop.open()).record("refund", "chat");
  await shop.report("agent", "diff", "refund", "--model", "reckless");
  const stored = shop.snapshot(".trueup/corpus");
  expect((await shop.report("agent", "accept", "refund", "--replace")).error.message).toMatch(
    /its call to wipe was not executed/,
  );

  fs.cpSync(
    shop.path(`.trueup/corpus/refund/${fs.readdirSync(shop.path(".trueup/corpus/refund"))[0]}`),
    shop.path("cut"),
    { recursive: true },
  );
  shop.edit("cut/events.jsonl", /[^\n]*\n$/g, "");
  expect((await shop.report("agent", "accept", "cut", "--name", "other")).error.message).toMatch(/incomplete/);
  expect(await shop.report("agent", "compare", "refund", "cut")).toMatchObject({ code: 2, ok: false });
  expect(shop.snapshot(".trueup/corpus")).toEqual(stored);
}, 60_000);

test("init classes the tools of the stored runs, and keeps those that are classed", async () => {
  const shop = await (await Shop.open()).record("refund", "gemini");
  const { proposed, kept } = await shop.report("agent", "init");
  expect(proposed).toContainEqual({ tool: "refund", class: "write", reason: 'guessed from "refund"' });
  expect(kept).toContain("lookup");
  expect((await shop.report("agent", "init")).proposed).toEqual([]);
}, 60_000);

const LOOKUP = 'lookup: read # guessed from "lookup"';
const REFUND = 'refund: write # guessed from "refund"';

test.each([
  ["# Ours.\nversion:   1\n# End", `# Ours.\nversion:   1\n# End\n\nagent:\n  tools:\n    ${LOOKUP}\n    ${REFUND}\n`],
  ["# Only this.\n", `# Only this.\n\nagent:\n  tools:\n    ${LOOKUP}\n    ${REFUND}\n`],
  [
    "agent: # Later.\n# Next.\ncheck: {}\n",
    `agent: # Later.\n  tools:\n    ${LOOKUP}\n    ${REFUND}\n# Next.\ncheck: {}\n`,
  ],
  [
    "\ufeffagent:\r\n    tools:\r\n        lookup: write   # It logs.\r\n    # Low.\r\n    maxSeverity: LOW\r\n",
    `\ufeffagent:\r\n    tools:\r\n        lookup: write   # It logs.\r\n        ${REFUND}\r\n    # Low.\r\n    maxSeverity: LOW\r\n`,
  ],
  [
    "agent:\n  redact:\n  - a\n\n# Next.\nignore: []\n",
    `agent:\n  redact:\n  - a\n  tools:\n    ${LOOKUP}\n    ${REFUND}\n\n# Next.\nignore: []\n`,
  ],
  ["# Ours.\nagent:\n  tools: {a: read}\n", `# Ours.\nagent:\n  tools:\n    a: read\n    ${LOOKUP}\n    ${REFUND}\n`],
  ["agent: ~ # None yet.\n", `agent:\n  # None yet.\n  tools:\n    ${LOOKUP}\n    ${REFUND}\n`],
])("init edits %j and keeps the rest", async (before, after) => {
  const repo = new Repo().write({ ".trueup/config.yaml": before, "run.json": JSON.stringify(messagesOf(REFUNDED)) });
  await agentInit.run({ runs: ["run.json"], dryRun: true }, repo);
  expect(repo.read(".trueup/config.yaml")).toBe(before);
  await agentInit.run({ runs: ["run.json"] }, repo);
  expect(repo.read(".trueup/config.yaml")).toBe(after);
});

test("a name is taken for a read only when it says so plainly", () => {
  const reads = ["getRefundStatus", "github__list_issues", "order_lookup", "search"];
  const writes = [
    "check_in",
    "checkout",
    "frobnicate",
    "get_or_create_user",
    "mark_read",
    "purge_list",
    "query",
    "update_list",
  ];
  const proposed = proposeClasses([...reads, ...writes], []);
  expect(proposed.filter((each) => each.class === "read").map(({ tool }) => tool)).toEqual(reads);
  expect(proposeClasses(["get"], [{ conversations: [], gaps: [], toolClasses: { get: "write" } }])[0].class).toBe(
    "write",
  );
});
