import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { type BuildOptions, type BuildResult, build } from "esbuild";

/** The worker, the scripts that it runs inside QuickJS, and QuickJS itself. */
export async function buildSandbox(common: BuildOptions): Promise<BuildResult[]> {
  const bundles = await Promise.all([
    build({
      ...common,
      entryPoints: { "sandbox/worker": "src/system/sandbox/worker.ts" },
      outExtension: { ".js": ".mjs" },
      format: "esm",
    }),
    build({
      ...common,
      entryPoints: {
        "sandbox/guest": "src/system/sandbox/guest/index.ts",
        "sandbox/spec": "src/system/spec-guest/index.ts",
      },
      format: "iife",
    }),
  ]);
  const wasm = createRequire(import.meta.url).resolve("@jitl/quickjs-wasmfile-release-sync/wasm");
  fs.copyFileSync(wasm, join(common.outdir as string, "sandbox/quickjs.wasm"));
  return bundles;
}
