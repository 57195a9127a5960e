// Times the index on Django, beside yigraf and codegraph, and on Go's standard library.
// npx tsx bench/indexing.ts [peers|scale]… [--repeats 5]
import { compareWithPeers } from "./indexing/peers.ts";
import { measureScale } from "./indexing/scale.ts";
import { readOptions } from "./support/options.ts";
import { printTargets } from "./support/report.ts";

const { parts, counts } = readOptions(["peers", "scale"], { repeats: 5 });

printTargets([
  ...(parts.includes("peers") ? await compareWithPeers(counts.repeats) : []),
  ...(parts.includes("scale") ? await measureScale(counts.repeats) : []),
]);
