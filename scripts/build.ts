// Bundles the package into dist/: npm run build

import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { buildCapture } from "./build/capture.ts";
import { buildCompiler } from "./build/compiler.ts";
import { DeferredModules } from "./build/deferred.ts";
import { copyGrammars } from "./build/grammars.ts";
import { writeLicences } from "./build/licences.ts";
import { buildPlainScripts } from "./build/plain-scripts.ts";
import { buildSandbox } from "./build/sandbox.ts";
import { buildWeb } from "./build/web.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");
const manifest = JSON.parse(fs.readFileSync(join(root, "package.json"), "utf8"));
/** Each is a file of src/cli and a folder of dist. */
const PLAIN_SCRIPTS = ["quick", "respond", "check", "program"];

function sourceDigest(): string {
  const sources = fs
    .readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"));
  const hash = createHash("sha256").update(JSON.stringify(manifest));
  for (const file of sources.sort()) hash.update(fs.readFileSync(join(root, "src", file)));
  return hash.digest("hex").slice(0, 16);
}

async function bundle(): Promise<Metafile[]> {
  for (const folder of ["chunks", "parts", "cli", ...PLAIN_SCRIPTS, "skill/compiled"])
    fs.rmSync(join(dist, folder), { recursive: true, force: true });
  // Every output lies one folder below dist/, which `assetPath` relies on.
  const define = { TRUEUP_BUILD_ID: JSON.stringify(sourceDigest()), TRUEUP_VERSION: JSON.stringify(manifest.version) };
  const common: BuildOptions = {
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    platform: "node",
    target: "node20",
    mainFields: ["module", "main"],
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    // zod is bundled too, and is a dependency only because the library's types name it.
    external: ["@photostructure/sqlite"],
    define,
    metafile: true,
    logLevel: "warning",
  };
  const deferred = new DeferredModules(join(root, "src"));
  // The commands that agents run most are plain scripts, as the launcher is: see src/cli/main.ts.
  const scripts = await Promise.all(
    PLAIN_SCRIPTS.map((name) =>
      buildPlainScripts(name, {
        ...common,
        plugins: [largePartsAreSeparate, deferred.plugin({ keepsSkills: name === "respond" })],
      }),
    ),
  );
  fs.mkdirSync(join(dist, "cli"), { recursive: true });
  DeferredModules.writeLoader(join(dist, "cli"));
  const bundles = await Promise.all([
    build({
      ...common,
      entryPoints: {
        "lib/cli": "src/cli/program.ts",
        "lib/index": "src/index.ts",
        "workers/ui": "src/app/ui/worker.ts",
        "workers/parse": "src/store/index/worker.ts",
        ...deferred.entryPoints,
        "workers/inquiry": "src/app/skills/inquiries/worker.ts",
      },
      chunkNames: "chunks/[name]-[hash]",
      splitting: true,
      format: "esm",
      // Bundled CommonJS packages call `require` for Node's own modules.
      banner: {
        js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
      },
    }),
    build({
      ...common,
      entryPoints: { "cli/trueup": "src/cli/main.ts" },
      format: "cjs",
      plugins: [programIsSeparate, builtinsAreNotCopied],
    }),
    // The skill SDK, as `trueup/skill` and inside the runner that starts a TypeScript skill.
    build({ ...common, entryPoints: { "skill/index": "sdk/typescript/index.ts" }, format: "esm" }),
    build({
      ...common,
      entryPoints: { "skill/run": "sdk/typescript/runner/run.ts", "skill/compile": "sdk/typescript/runner/compile.ts" },
      outExtension: { ".js": ".cjs" },
      format: "cjs",
    }),
  ]);
  const extras = await Promise.all([buildCapture, buildCompiler, buildSandbox, buildWeb].map((part) => part(common)));
  fs.writeFileSync(join(dist, "cli/package.json"), '{ "type": "commonjs" }\n');
  fs.chmodSync(join(root, manifest.bin.trueup), 0o755);
  return [...scripts, ...bundles, ...extras.flat()].flatMap(({ metafile }) => metafile ?? []);
}

const programIsSeparate: Plugin = {
  name: "program-is-separate",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^\.\/program\.ts$/ }, () => ({ path: "../lib/cli.js", external: true })),
};

/** For a default import in CommonJS, esbuild copies every property of the module, which each run would pay for. */
const builtinsAreNotCopied: Plugin = {
  name: "builtins-are-not-copied",
  setup(bundler) {
    bundler.onResolve({ filter: /^node:(fs|crypto)$/, namespace: "file" }, ({ path }) => ({
      path,
      namespace: "whole",
    }));
    bundler.onLoad({ filter: /./, namespace: "whole" }, ({ path }) => ({
      contents: `export default require("${path}")`,
    }));
  },
};

/** What the plain scripts rarely or never need stays out of them. */
const largePartsAreSeparate: Plugin = {
  name: "large-parts-are-separate",
  setup(bundler) {
    bundler.onResolve({ filter: /\/mcp\/server\.ts$|\/app\/(import|install)\// }, ({ path }) => ({
      path,
      external: true,
    }));
    bundler.onResolve({ filter: /^gpt-tokenizer\/bpeRanks\// }, ({ path }) => ({
      path: `../vocabularies/${basename(path)}.json`,
      external: true,
    }));
  },
};

async function writeVocabularies(): Promise<void> {
  fs.mkdirSync(join(dist, "vocabularies"), { recursive: true });
  for (const name of ["o200k_base", "cl100k_base"]) {
    const { default: ranks } = await import(`gpt-tokenizer/bpeRanks/${name}`);
    fs.writeFileSync(join(dist, "vocabularies", `${name}.json`), JSON.stringify(ranks));
  }
}

writeLicences(root, dist, await bundle());
copyGrammars(root, dist);
await writeVocabularies();
