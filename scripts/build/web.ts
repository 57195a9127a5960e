import fs from "node:fs";
import { join } from "node:path";
import { type BuildOptions, type BuildResult, build } from "esbuild";

/** The page of `trueup ui`. */
export async function buildWeb({ absWorkingDir, outdir }: BuildOptions): Promise<BuildResult[]> {
  const bundle = await build({
    absWorkingDir,
    outdir,
    entryPoints: [
      { in: "src/web/main.tsx", out: "web/app" },
      { in: "src/web/styles/index.css", out: "web/app" },
    ],
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    metafile: true,
    logLevel: "warning",
  });
  for (const name of ["index.html", "icon.svg"])
    fs.copyFileSync(join(absWorkingDir as string, "src/web", name), join(outdir as string, "web", name));
  return [bundle];
}
