import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT, Repo } from "../../support/repo.ts";

test.each([
  ["bosatsu", "Hall/Seats", "book_for_group", { file: "seats.bosatsu", line: 17 }],
  ["typescript", "seats.ts", "bookForGroup", { file: "seats.ts", line: 8 }],
])("the example in %s has one divergence, and claims are judged by it", (language, name, binding, location) => {
  const claims = [
    { kind: "flow-instance", package: name, binding: "book" },
    { kind: "flow-instance", package: name, binding },
    { kind: "no-flow-divergence", package: name },
  ];
  const repo = new Repo().write({ "claims.json": JSON.stringify({ claims }) });
  fs.cpSync(join(PROJECT, "examples/facts/flows", language), repo.cwd, { recursive: true });
  const { cards } = repo.json("facts", "explore", ".", "--flows", "flows.yaml", "--agenda-type", "flow-divergence");
  expect(cards).toMatchObject([{ package: name, binding, flow: "booking", location }]);
  expect(repo.json("facts", "verify", "claims.json", ".", "--flows", "flows.yaml")).toMatchObject({
    status: 1,
    verdicts: [{ verdict: "supported" }, { verdict: "refuted" }, { verdict: "refuted" }],
  });
});
