import { execFileSync, spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import * as trueup from "../../src/index.ts";

export const PROJECT = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(PROJECT, "dist/cli/trueup.js");

export type Files = Record<string, string | Buffer>;

export function scratchFolder() {
  const folder = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "trueup é ")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A scratch repository, removed when the test ends. Its path has a space and an accent. */
export class Repo {
  constructor(readonly cwd = scratchFolder()) {}

  static async with(files: Files, { git = false } = {}) {
    const repo = new Repo().write(files);
    if (git) repo.git("init", "-q", "-b", "main");
    await trueup.init({}, repo);
    return repo;
  }

  path(file: string) {
    return join(this.cwd, file);
  }

  write(files: Files) {
    for (const [file, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(this.path(file)), { recursive: true });
      fs.writeFileSync(this.path(file), content);
    }
    return this;
  }

  read(file: string) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  has(file: string) {
    return fs.existsSync(this.path(file));
  }

  edit(file: string, from: string | RegExp, to: string) {
    const text = this.read(file).replaceAll(from, to);
    if (text === this.read(file)) throw new Error(`${file} does not hold ${from}`);
    return this.write({ [file]: text });
  }

  remove(...files: string[]) {
    for (const file of files) fs.rmSync(this.path(file), { recursive: true });
    return this;
  }

  /** Every file below a folder, less caches and git's own. */
  snapshot(folder = ".") {
    const files = fs
      .readdirSync(this.path(folder), { recursive: true, encoding: "utf8" })
      .map((file) => file.replaceAll("\\", "/"));
    const kept = files.filter(
      (file) => !/(^|\/)\.(local|git)\//.test(file) && fs.statSync(this.path(join(folder, file))).isFile(),
    );
    return Object.fromEntries(kept.sort().map((file) => [file, this.read(join(folder, file))]));
  }

  git(...args: string[]) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    return execFileSync("git", [...identity, ...args], { cwd: this.cwd, encoding: "utf8", stdio: "pipe" });
  }

  commit() {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", "Change");
    return this;
  }

  /** Links code to the intent `int:rule`. */
  async govern(...to: string[]) {
    await trueup.intent({ slug: "rule", statement: "It must hold." }, this);
    await trueup.link({ from: "int:rule", to }, this);
    return this;
  }

  /** Each link as "state" or "state now". */
  async states() {
    const { links } = await trueup.drift({ all: true }, this);
    return links.map(({ state, now }) => (now ? `${state} ${now}` : state));
  }

  async ids(...paths: string[]) {
    return (await trueup.symbols({ paths }, this)).symbols.map(({ id }) => id);
  }

  /** Runs the built CLI. */
  run(args: string[], options: { input?: string; env?: Record<string, string | undefined> } = {}) {
    const env = { ...process.env, ...options.env };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
      ...options,
      env,
      cwd: this.cwd,
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  }

  json(...args: string[]) {
    const { status, stdout } = this.run([...args, "--json"]);
    return { status, ...JSON.parse(stdout) };
  }

  start(...args: string[]) {
    const child = spawn(process.execPath, [CLI, ...args], { cwd: this.cwd, stdio: "ignore" });
    return { child, ended: new Promise((done) => child.on("exit", done)) };
  }
}
