import type { Location } from "../../../model/finding.ts";
import { PROG } from "../builtin/names.ts";
import type { Global, Package, TypeDefinition, Workspace } from "../core.ts";
import type { Evaluator } from "./evaluator.ts";
import { attempt, Halt, wrongType } from "./halt.ts";
import { isBuiltBy } from "./patterns.ts";
import { asItems, asText } from "./predef.ts";
import { evidentType } from "./result-type.ts";
import { Data, type Value } from "./values.ts";

export interface PackageTest {
  package: string;
  status: "passed" | "failed" | "skipped";
  /** Why it was skipped: it has no test, needs what trueup lacks, passed a limit, or could not be read. */
  skipped?: "no-test" | "unsupported" | "limit" | "unreadable";
  /** Why it was skipped, or why it failed without an assertion to show. */
  reason?: string;
  /** Of the test, or of what stopped it. */
  location: Location;
  assertions: number;
  /** The messages of the assertions that failed, each after the names of its suites. */
  failures: string[];
}

const isProgTest = (type: TypeDefinition) => type.package === PROG && type.name === "ProgTest";

/** Runs the package's last top-level value of type `Test`. */
export function testPackage(subject: Package, workspace: Workspace, evaluator: Evaluator): PackageTest {
  const result = { package: subject.name, location: { file: subject.file, line: 1 }, assertions: 0, failures: [] };
  const skip = (skipped: PackageTest["skipped"], reason: string): PackageTest => {
    return { ...result, status: "skipped", skipped, reason };
  };
  const testType = evaluator.basics.named("Assertion").type;
  // A ProgTest takes precedence wherever it stands, so then the search cannot end at the first Test.
  const looksFurther = reachesProg(subject, workspace);
  const outcome = attempt(() => {
    let test: { value: Value; at: Global["at"] } | undefined;
    for (const global of candidatesIn(subject).toReversed()) {
      const evident = evidentType(global);
      if (evident === "plain" || (evident && !isProgTest(evident) && (test || evident !== testType))) continue;
      result.location.line = global.at.line;
      const value = evident && isProgTest(evident) ? undefined : evaluator.valueOf(global);
      const type = value instanceof Data ? value.of.type : evident;
      if (type && isProgTest(type))
        return skip("unsupported", `its test is a ProgTest, which needs the externals of ${PROG}`);
      if (type === testType) test ??= { value: value as Value, at: global.at };
      if (test && !looksFurther) break;
    }
    result.location.line = test?.at.line ?? 1;
    if (!test) return skip("no-test", "it has no top-level value of type Test");
    const tally = tallyOf(test.value, evaluator);
    if (tally.assertions === 0) return skip("no-test", "its test holds no assertion");
    return { ...result, ...tally, status: tally.failures.length > 0 ? "failed" : "passed" } satisfies PackageTest;
  });
  if (!(outcome instanceof Halt)) return outcome;
  result.location = outcome.location ?? result.location;
  if (outcome.kind === "invalid") return { ...result, status: "failed", reason: outcome.message };
  return skip(outcome.kind === "limit" ? "limit" : "unsupported", outcome.message);
}

function candidatesIn({ globals, types, name }: Package): Global[] {
  const fields = types.flatMap((type) => type.constructors).flatMap((variant) => variant.fields);
  const defaults = new Set(fields.map((field) => field.default));
  return globals.filter((global) => global.package === name && !defaults.has(global));
}

function reachesProg(subject: Package, { packages }: Workspace): boolean {
  const reached = new Set([subject.name]);
  for (const each of packages.toReversed()) {
    if (reached.has(each.name)) for (const imported of each.imports) reached.add(imported.package);
  }
  return reached.has(PROG);
}

interface Suite {
  name: string;
  parent: Suite | undefined;
}

function tallyOf(test: Value, evaluator: Evaluator): Pick<PackageTest, "assertions" | "failures"> {
  const { basics, meter } = evaluator;
  const assertion = basics.named("Assertion");
  const tally = { assertions: 0, failures: [] as string[] };
  const pending: [Value, Suite | undefined][] = [[test, undefined]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [value, parent] = next;
    if (!(value instanceof Data)) throw wrongType("Test", value);
    const [first, second] = value.fields as [Value, Value];
    if (!isBuiltBy(assertion, value)) {
      const suite = { name: asText(first), parent };
      for (const inner of asItems(second, evaluator).reverse()) pending.push([inner, suite]);
      continue;
    }
    tally.assertions++;
    const path = [asText(second)];
    if (isBuiltBy(basics.true.of, first)) continue;
    for (let suite = parent; suite; suite = suite.parent) path.push(suite.name);
    // Suites can share their tests, and so hold far more failures than the memory that they take.
    meter.spend(100 * path.length);
    tally.failures.push(path.reverse().join(" > "));
  }
  return tally;
}
