// The speed of the Bosatsu front end on 47,000 lines: npx tsx bench/facts-bosatsu.ts
// There is no peer: Bosatsu's own compiler is in no package registry, and it checks types too.
import { lowerBosatsu } from "../src/facts/bosatsu/lower/program.ts";
import { resolveWorkspace, type SourceFile } from "../src/facts/bosatsu/workspace.ts";
import { printTable } from "./support/report.ts";

const LINES = 47_000;
const ROUNDS = 3;

const section = (n: number): string => `
struct Item${n}(id: Int, label: String, tags: List[String] = [])
enum Step${n}: Skip${n}, Keep${n}(item: Item${n}, weight: Int)

def weigh${n}(steps: List[Step${n}], floor: Int) -> Int:
  def heavy(weight): cmp_Int(weight, floor) matches GT | EQ
  recur steps:
    case [Keep${n}(Item${n} { id, ... }, weight), *rest] if heavy(weight):
      id.mul(weight).add(weigh${n}(rest, floor))
    case [_, *rest]: weigh${n}(rest, floor)
    case []: 0

def restock${n}(labels: List[String]) -> IO[Unit]:
  steps = [Keep${n}(Item${n} { id: ${n}, label: "item \${label}" }, length_String(label)) for label in labels]
  cell <- named_cell("stock${n}", 0).flat_map()
  stock <- cell.read().flat_map()
  pure(()) if eq_Int(stock, 0) else cell.write(stock.add(weigh${n}(steps, 3)))
`;

function program(packages: number): SourceFile[] {
  const sections = Math.ceil(LINES / packages / (section(0).split("\n").length - 1));
  const body = Array.from({ length: sections }, (_, n) => section(n)).join("");
  return Array.from({ length: packages }, (_, n) => ({
    file: `p${n}.bosatsu`,
    text: `package P${n}\nfrom Trueup/IO import IO, pure, flat_map, named_cell, read, write\n${body}`,
  }));
}

function timed<Result>(step: () => Result): [Result, number] {
  const before = process.cpuUsage();
  const result = step();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1000];
}

const rows = [100, 1].flatMap((packages) =>
  Array.from({ length: ROUNDS }, (_, round) => {
    const files = program(packages);
    const [workspace, resolving] = timed(() => resolveWorkspace(files));
    if (workspace.failures[0]) throw new Error(workspace.failures[0].message);
    const [, lowering] = timed(() => lowerBosatsu(workspace));
    const lines = files.reduce((sum, { text }) => sum + text.split("\n").length - 1, 0);
    return { packages, lines, round: round + 1, "parse and resolve, CPU ms": resolving, "lower, CPU ms": lowering };
  }),
);
printTable("The Bosatsu front end", rows);
