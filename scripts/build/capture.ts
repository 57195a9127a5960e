import type { BuildOptions, BuildResult } from "esbuild";

export async function buildCapture(_common: BuildOptions): Promise<BuildResult[]> {
  return [];
}
