import * as z from "zod/mini";
import type { Failure } from "../../facts/bosatsu/core.ts";
import { Evaluator } from "../../facts/bosatsu/evaluate/evaluator.ts";
import { type PackageTest, testPackage } from "../../facts/bosatsu/evaluate/package-test.ts";
import { printValue } from "../../facts/bosatsu/evaluate/print.ts";
import type { Value } from "../../facts/bosatsu/evaluate/values.ts";
import { TrueupError } from "../../model/errors.ts";
import { compareText } from "../../model/order.ts";
import { operation } from "../operation.ts";
import { openBosatsu, requireResolved } from "./bosatsu.ts";
import { targetOf } from "./target.ts";

export interface TestResult {
  /** Some test passed, none failed, and none was stopped by a limit or could not be read. */
  ok: boolean;
  /** `traces` holds the first lines that the Predef's `trace` gave. */
  packages: (PackageTest & { traces?: string[] })[];
}

const MEMORY_MIB = 768;
const MAX_TRACES = 100;

export const test = operation({
  input: z.strictObject({
    paths: z._default(z.array(z.string()), []),
    maxSteps: z._default(z.int().check(z.minimum(1)), 500_000_000),
  }),
  readOnly: true,
  async run({ paths, maxSteps }, environment): Promise<TestResult> {
    const { sources } = await targetOf({ paths }, environment);
    if (sources.bosatsu.length === 0) {
      throw new TrueupError({
        code: "no-sources",
        message: `There is no Bosatsu in ${paths.join(", ") || "this project"}, and only Bosatsu's tests are run.`,
        hint: "Name .bosatsu files, or the folders that hold them.",
      });
    }
    const workspace = openBosatsu(sources);
    const given = workspace.packages.filter(({ origin }) => origin === "given");
    if (given.length === 0) requireResolved(workspace);
    const tested = given.map((subject) => {
      const traces: string[] = [];
      const onTrace = (prefix: string, value: Value) => {
        if (traces.length < MAX_TRACES) traces.push(`${prefix}: ${describeTraced(value)}`);
      };
      const describeTraced = (value: Value) => {
        const printer = new Evaluator(workspace);
        printer.meter.refill({ fuel: maxSteps, memoryMib: MEMORY_MIB });
        return printValue(value, printer, { limit: 500 }).text;
      };
      // An evaluator each, so that no package's verdict depends on what another left computed.
      const evaluator = new Evaluator(workspace, { onTrace });
      evaluator.meter.refill({ fuel: maxSteps, memoryMib: MEMORY_MIB });
      return { ...testPackage(subject, workspace, evaluator), ...(traces.length > 0 && { traces }) };
    });
    const packages = [...tested, ...workspace.failures.filter(({ origin }) => origin === "given").map(unreadable)];
    const isUnjudged = ({ skipped }: PackageTest) => skipped === "limit" || skipped === "unreadable";
    return {
      ok:
        packages.some(({ status }) => status === "passed") &&
        !packages.some((each) => each.status === "failed" || isUnjudged(each)),
      packages: packages.sort((a, b) => compareText(a.package, b.package)),
    };
  },
});

function unreadable({ file, at, message, package: name = file }: Failure): PackageTest {
  return {
    package: name,
    status: "skipped",
    skipped: "unreadable",
    reason: message,
    location: { file, line: at.line },
    assertions: 0,
    failures: [],
  };
}
