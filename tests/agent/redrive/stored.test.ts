import { join } from "node:path";
import { expect, test } from "vitest";
import { trajectoryOf } from "../../../src/agent/providers/recorded.ts";
import { readRun } from "../../../src/store/runs/run-reader.ts";
import { PROJECT } from "../../support/repo.ts";
import { outline } from "./traffic.ts";

const stored = readRun(join(PROJECT, "tests/formats/agent-redrive-v1"), PROJECT);

test("a re-drive of version 1 keeps its withheld call", () => {
  expect(outline(trajectoryOf(stored))).toEqual([
    "user refund_policy refund_policy:withheld lookup_order lookup_order:ok refund refund:ok turn => answer",
  ]);
});

test("a newer one is refused, and a malformed one is a gap", () => {
  expect(() => trajectoryOf({ ...stored, trace: { version: 2 } })).toThrow(/version 2/);
  expect(trajectoryOf({ ...stored, trace: { version: 1 } }).gaps).toHaveLength(1);
});
