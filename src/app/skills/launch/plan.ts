import { nodePlan } from "./node.ts";
import { pythonPlan } from "./python.ts";

export interface LaunchPlan {
  argv: string[];
  /** To be added to the supervisor's own environment. */
  env: Record<string, string>;
}

export interface LaunchManifest {
  language?: string;
  run: string[];
  yield_version?: string;
}

/** Turns a manifest's `run` into a command that works on this machine, with our SDK in reach. Start it in `dir`. */
export async function launchPlan(dir: string, manifest: LaunchManifest): Promise<LaunchPlan> {
  return nodePlan(dir, manifest) ?? pythonPlan(dir, manifest) ?? { argv: manifest.run, env: {} };
}
