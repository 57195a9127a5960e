// Races many writers, and kills writers at random moments. No acknowledged link may be lost.
// npx tsx bench/faults.ts [contention|kills]… [--repeats 3] [--kills 300] [--seed 1]
import { linkAtOnce } from "./faults/contention.ts";
import { killAtRandom } from "./faults/kills.ts";
import { readOptions } from "./support/options.ts";
import { printTargets } from "./support/report.ts";

const { parts, counts } = readOptions(["contention", "kills"], { repeats: 3, kills: 300, seed: 1 });

printTargets([
  ...(parts.includes("contention") ? await linkAtOnce(counts.repeats) : []),
  ...(parts.includes("kills") ? await killAtRandom(counts.kills, counts.seed) : []),
]);
