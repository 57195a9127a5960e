import fs from "node:fs";
import { join } from "node:path";
import { filesIn, scratchFolder, writeFile } from "./folders.ts";
import { crateSources, goModuleSources, mavenSources, npmSources, pypiSources } from "./packages.ts";
import { run } from "./process.ts";

/** Real code at a pinned version. */
export interface Corpus {
  name: string;
  /** Returns the package's folder, which must not be edited. */
  fetch(): Promise<string>;
  /** The part of the package to take. Its files keep this prefix. */
  folder: string;
}

function corpus(name: string, fetch: (name: string) => Promise<string>, folder = "."): Corpus {
  return { name, fetch: () => fetch(name), folder };
}

async function goRoot(): Promise<string> {
  return (await run({ argv: ["go", "env", "GOROOT"] })).stdout.trim();
}

export const CORPORA = {
  bats: corpus("bats@1.11.1", npmSources, "lib"),
  cobra: corpus("github.com/spf13/cobra@v1.8.1", goModuleSources),
  django: corpus("django==5.2.20", pypiSources, "django"),
  edge: corpus("edge-js@23.1.1", npmSources, "src"),
  expo: corpus("expo-modules-core@2.1.2", npmSources, "ios"),
  express: corpus("express@4.18.2", npmSources, "lib"),
  /** The one corpus that is not pinned: it comes with the installed Go. */
  goStandardLibrary: corpus("Go's standard library", goRoot, "src"),
  graphileWorker: corpus("graphile-worker@0.16.6", npmSources, "sql"),
  reactAndroid: corpus("react-native@0.76.5", npmSources, "ReactAndroid/src/main/java"),
  reactCommon: corpus("react-native@0.76.5", npmSources, "ReactCommon"),
  reactScripts: corpus("react-native@0.76.5", npmSources, "scripts"),
  regexSyntax: corpus("regex-syntax 0.8.5", () => crateSources("regex-syntax", "0.8.5"), "src"),
  rxjs: corpus("rxjs@7.8.1", npmSources, "src/internal"),
  scalaXml: corpus("org.scala-lang.modules:scala-xml_2.13:2.3.0", mavenSources, "scala"),
  treeSitter: corpus("tree-sitter@0.21.1", npmSources, "vendor/tree-sitter/lib/src"),
  wordpressBlocks: corpus("@wordpress/block-library@9.14.0", npmSources, "src"),
  zod: corpus("zod@3.25.76", npmSources, "src"),
} satisfies Record<string, Corpus>;

/** A scratch git repository with the corpus committed, or only its files with one of `extensions`. */
export async function checkOut({ fetch, folder }: Corpus, extensions?: readonly string[]): Promise<string> {
  const from = join(await fetch(), folder);
  const root = scratchFolder();
  // Written rather than copied: Go's files are read-only.
  for (const path of filesIn(from, extensions)) writeFile(root, join(folder, path), fs.readFileSync(join(from, path)));
  await commitAll(root);
  return root;
}

export async function commitAll(root: string): Promise<void> {
  // No automatic gc: it would run in the background of a measurement.
  const settings = ["user.name=bench", "user.email=bench@example.invalid", "commit.gpgSign=false", "gc.auto=0"];
  const git = ["git", ...settings.flatMap((setting) => ["-c", setting])];
  for (const args of [["init"], ["add", "--all"], ["commit", "--quiet", "--message", "Add the files"]])
    await run({ cwd: root, argv: [...git, ...args] });
}
