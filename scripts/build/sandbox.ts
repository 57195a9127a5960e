import type { BuildOptions, BuildResult } from "esbuild";

export async function buildSandbox(_common: BuildOptions): Promise<BuildResult[]> {
  return [];
}
