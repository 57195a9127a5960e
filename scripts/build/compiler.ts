import type { BuildOptions, BuildResult } from "esbuild";

export async function buildCompiler(_common: BuildOptions): Promise<BuildResult[]> {
  return [];
}
