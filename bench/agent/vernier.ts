// The real Vernier, from PyPI.
import fs from "node:fs";
import { dirname, join } from "node:path";
import type { VernierVerdict } from "../../src/agent/verdict.ts";
import type { Event } from "../../src/agent/vernier/events.ts";
import { REPOSITORY } from "../support/folders.ts";
import { pythonProgram } from "../support/packages.ts";
import { run } from "../support/process.ts";

export interface Vernier {
  vern: string;
  python: string;
}

/** Events, or the folder of a record. */
export type Side = Event[] | string;

export async function installVernier(): Promise<Vernier> {
  const vern = await pythonProgram("vernier-cli==0.1.0", "vern");
  return { vern, python: join(dirname(vern), "python") };
}

export async function vernierVerdicts(
  { python }: Vernier,
  pairs: readonly (readonly Side[])[],
  scratch: string,
): Promise<{ cpuMs: number; verdicts: VernierVerdict[] }> {
  const file = join(scratch, "pairs.json");
  fs.writeFileSync(file, JSON.stringify(pairs));
  return JSON.parse((await run({ argv: [python, join(REPOSITORY, "bench/agent/vernier_peer.py"), file] })).stdout);
}
