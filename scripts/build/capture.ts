import { type BuildOptions, type BuildResult, build } from "esbuild";

/** The preload of an agent's Node processes, and `trueup/agent`. */
export function buildCapture(common: BuildOptions): Promise<BuildResult[]> {
  return Promise.all([
    build({
      ...common,
      entryPoints: { "capture/preload": "src/system/capture/preload/main.ts" },
      outExtension: { ".js": ".cjs" },
      format: "cjs",
    }),
    build({ ...common, entryPoints: { "capture/agent": "sdk/typescript/agent.ts" }, format: "esm" }),
    build({
      ...common,
      entryPoints: { "capture/agent": "sdk/typescript/agent.ts" },
      outExtension: { ".js": ".cjs" },
      format: "cjs",
    }),
  ]);
}
