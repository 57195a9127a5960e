import fc from "fast-check";
import { expect, test } from "vitest";
import { EVERYTHING } from "../../src/facts/spec/footprint.ts";
import type { Model } from "../../src/facts/spec/model.ts";
import { judgeSpec } from "../../src/facts/spec/verdicts.ts";

const location = { file: "model", line: 1 };

function modelOf(
  next: (state: string) => string[],
  holds: (state: string) => boolean,
  rest: Partial<Model> = {},
): Model {
  return {
    name: "model",
    file: "model",
    initial: ["0"],
    actions: [{ name: "step", location }],
    invariants: [{ name: "safe", location }],
    bounds: {},
    visit: async (states, { invariants, withActions }) =>
      states.map((state) => ({
        invariants: invariants.map(() => holds(state)),
        actions: withActions ? [next(state)] : [],
      })),
    identity: (state) => state,
    describe: (state) => state,
    replay: async () => true,
    footprints: async () => ({ reads: [EVERYTHING], writes: [EVERYTHING] }),
    ...rest,
  };
}

test("on random graphs and bounds, every verdict agrees with the distances", async () => {
  const node = fc.nat(11);
  const graphs = fc.array(fc.array(node, { maxLength: 3 }), { minLength: 12, maxLength: 12 });
  const property = fc.asyncProperty(
    graphs,
    node,
    fc.integer({ min: 1, max: 13 }),
    fc.integer({ min: 1, max: 6 }),
    async (edges, bad, maxStates, maxDepth) => {
      const distances = new Map([[0, 0]]);
      for (const [from, steps] of distances)
        for (const to of edges[from] ?? []) if (!distances.has(to)) distances.set(to, steps + 1);
      const model = modelOf(
        (state) => (edges[Number(state)] ?? []).map(String),
        (state) => state !== String(bad),
      );
      const [found] = (await judgeSpec(model, { maxStates, maxDepth })).verdicts;
      const isWithinBounds = (state: number) =>
        [...distances.keys()].indexOf(state) < maxStates && (distances.get(state) ?? 0) <= maxDepth;
      if (distances.has(bad) && isWithinBounds(bad))
        expect(found).toMatchObject({ trace: { length: (distances.get(bad) ?? 0) + 1 } });
      else expect(found?.verdict).toBe([...distances.keys()].every(isWithinBounds) ? "holds" : "inconclusive");
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

test("a trace that does not replay is not shown", async () => {
  const { verdicts, summary } = await judgeSpec(
    modelOf(
      () => ["1"],
      (state) => state === "0",
      { replay: async () => false },
    ),
  );
  expect([verdicts[0]?.verdict, summary.faults[0]?.message]).toEqual([
    "inconclusive",
    expect.stringContaining("does not replay"),
  ]);
});

test("stored states are bounded by their size", async () => {
  const { verdicts } = await judgeSpec(
    modelOf(
      (state) => [`${state}${"x".repeat(5000)}`],
      () => true,
    ),
    { memoryMib: 1 },
  );
  expect(verdicts[0]).toMatchObject({ verdict: "inconclusive", bound: { kind: "memory-mib", limit: 1 } });
});

test("past the bound on rearrangements, the verdict says what it assumes, or gives up if order matters", async () => {
  const arrangements = {
    initial: ["ab", "ba", "AB"],
    identity: (state: string) => [...state.toLowerCase()].sort().join(""),
  };
  const verdictOf = async (next: (state: string) => string[]) =>
    (
      await judgeSpec(
        modelOf(next, () => true, arrangements),
        { rearrangements: 1 },
      )
    ).verdicts[0];
  expect(await verdictOf(() => [])).toMatchObject({
    verdict: "holds",
    reason: expect.stringContaining("order of their keys"),
  });
  expect(await verdictOf((state) => [state.slice(0, 1)])).toMatchObject({ bound: { kind: "rearrangements" } });
});
