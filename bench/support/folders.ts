import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
const WORK = join(REPOSITORY, "bench", ".work");

/** A folder under bench/.work that `fill` prepares once. One that was interrupted is prepared again. */
export async function cachedFolder(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(WORK, name.replace(/[^\w.@=/-]/g, "-"));
  const marker = `${folder}.ready`;
  if (fs.existsSync(marker) && fs.existsSync(folder)) return folder;
  console.error(`Fetching ${name}`);
  remove(folder);
  fs.mkdirSync(folder, { recursive: true });
  await fill(folder);
  fs.writeFileSync(marker, "");
  return folder;
}

let scratchRoot: string | undefined;

/**
 * An empty folder that is deleted at exit, unless BENCH_KEEP is set. It lies outside this repository, whose
 * .gitignore and workspace the measured tools would otherwise find.
 */
export function scratchFolder(): string {
  if (scratchRoot === undefined) {
    const root = fs.mkdtempSync(join(tmpdir(), "trueup-bench-"));
    process.on("exit", () => (process.env.BENCH_KEEP ? console.error(`Kept ${root}`) : remove(root)));
    scratchRoot = root;
  }
  return fs.mkdtempSync(join(scratchRoot, "run-"));
}

export function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true });
}

/** Regular files, as sorted relative paths with `/`. */
export function filesIn(folder: string, extensions?: readonly string[]): string[] {
  return fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => (extensions?.includes(extname(path)) ?? true) && fs.lstatSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll("\\", "/"))
    .sort();
}

export function readFile(folder: string, path: string): string {
  return fs.readFileSync(join(folder, path), "utf8");
}

export function writeFile(folder: string, path: string, content: string | Uint8Array): void {
  fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
  fs.writeFileSync(join(folder, path), content);
}
