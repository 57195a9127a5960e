import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { explore } from "../../src/app/facts/explore.ts";
import { SampledBosatsu } from "../../src/facts/bosatsu/sampling/sampled.ts";
import { resolveWorkspace } from "../../src/facts/bosatsu/workspace.ts";
import type { Finished, Runnable } from "../../src/facts/sampling/runnable.ts";
import type { Shape } from "../../src/facts/sampling/shape.ts";
import { sharedFile } from "../support/optional.ts";
import { type Files, Repo } from "../support/repo.ts";

async function observed(files: Files, sampling: "small" | "default") {
  const { cards, sampling: summary } = await explore.run({ sampling }, await Repo.with(files));
  const seen = cards.filter(({ kind }) => kind.startsWith("observed-"));
  return {
    cards: seen.map(({ kind, binding, param }) => [kind, binding, param].join(" ").trim()),
    notSampled: summary?.notSampled,
  };
}

const pricing = sharedFile("facts/pricing");
if (pricing) {
  test("small values give the pricing example's observed cards, and the default profile crosses its thresholds", async () => {
    const files = Object.fromEntries(
      ["pricing.bosatsu", "report.bosatsu"].map((file) => [file, fs.readFileSync(join(pricing, file))]),
    );
    const leads = ["observed-constant surge_bonus", "observed-unreached pick_quote"];
    expect((await observed(files, "small")).cards).toEqual(
      expect.arrayContaining([...leads, "observed-insensitive quote o"]),
    );
    expect((await observed(files, "default")).cards.filter((card) => /surge_bonus|pick_quote/.test(card))).toEqual([]);
  });
}

test("computed limits, string patterns and writes give no false lead, and what cannot run is listed", async () => {
  const text = `package P
from Trueup/IO import flat_map, named_cell, write
external def root(n: Int) -> Int
limit = mul(5000, 7001)
def over(n): 1 if n.eq_Int(limit) else 0
def host(s): rest if s matches "https://\${rest}" else ""
def store(n: Int): named_cell("c", 0).flat_map(c -> c.write(n))
def forever(n: Int) -> Int: forever(n.add(1))
def needy(n: Int) -> Int: root(n)
`;
  const { cards, notSampled } = await observed({ "p.bosatsu": text }, "default");
  expect(cards).toEqual([]);
  expect(notSampled?.map(({ binding, reason }) => `${binding}: ${reason}`)).toEqual([
    expect.stringMatching(/^forever: .*did not finish/),
    expect.stringMatching(/^needy: .*external `root`/),
  ]);
});

/** A value with something in every place, as far as `depth` goes. */
function example(shape: Shape<unknown>, depth = 0): unknown {
  switch (shape.kind) {
    case "integer":
      return shape.build(BigInt(-depth));
    case "number":
      return shape.build(-1e21);
    case "text":
      return shape.build('"${x}\\\n\0🐝');
    case "character":
      return shape.build("$");
    case "list":
      return shape.build([example(shape.item, depth + 1), example(shape.item, depth + 2)]);
    case "record":
      return shape.build(shape.parts.map((part) => example(part, depth + 1)));
    case "choice":
      return example(shape.options.at(depth < 5 ? -1 : 0) as Shape<unknown>, depth + 1);
  }
}

test("a printed call, pasted into the package, gives the same result", () => {
  const text = `package P
enum Tree[a]: Fork(left: Tree[a], item: a), Leaf
def \`all of\`(tree: Tree[(String,)], dict: Dict[Char, List[Float64]])(f: (Int, String) -> Option[Int], u: ()):
  (tree, dict, f(1, ""), f(2, ""), u)
`;
  const runLast = (source: string) => {
    const workspace = resolveWorkspace([{ file: "p.bosatsu", text: source }]);
    expect(workspace.failures).toEqual([]);
    const runnable = new SampledBosatsu(workspace).functionsOf("P").at(-1)?.prepare(true) as Runnable;
    const args = runnable.inputs.map(({ shape }) => example(shape));
    return { call: runnable.print(args), result: (runnable.run([args])[0] as Finished).result };
  };
  const { call, result } = runLast(text);
  expect(result).toMatch(/^\(Fork\(Fork/);
  expect(runLast(`${text}def pasted(): ${call}\n`).result).toBe(result);
});

test("the branches of a function that is only returned are no lead, unlike those of one that runs", async () => {
  const text = `package P
struct Rule(check: Int -> Int)
def rule(limit: Int): Rule(n -> 1 if eq_Int(n, limit) else 0)
def each(xs: List[Int]): xs.map_List(n -> 1 if eq_Int(add(n, 1), n) else n)
`;
  const { cards } = await observed({ "p.bosatsu": text }, "default");
  expect(cards).toEqual(["observed-unreached each"]);
});
