import type { Workspace } from "../../facts/bosatsu/core.ts";
import { SampledBosatsu } from "../../facts/bosatsu/sampling/sampled.ts";
import type { Sampled } from "../../facts/sampling/runnable.ts";

export function sampledBosatsu(workspace: Workspace): Sampled {
  return new SampledBosatsu(workspace);
}
