import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { basename, join } from "node:path";
import { CLI, PROJECT, scratchFolder } from "../../support/repo.ts";
import { expectToFit, jsonLines } from "./schemas.ts";

export const TOOLCHAINS = {
  typescript: [process.execPath, "--version"],
  python: [process.platform === "win32" ? "python" : "python3", "--version"],
  go: ["go", "version"],
  rust: ["cargo", "--version"],
};

export function hasToolchain(language: keyof typeof TOOLCHAINS) {
  const [program, ...args] = TOOLCHAINS[language];
  return spawnSync(program, args).status === 0;
}

/** Copies a conformance program to the same depth below `root`, where its relative path to sdk/ still holds. */
export function copyProgram(root: string, language: string) {
  const path = join("tests/skills/conformance", language);
  const filter = (source: string) => ![".yield", "target"].includes(basename(source));
  fs.cpSync(join(PROJECT, path), join(root, path), { recursive: true, filter });
  fs.symlinkSync(join(PROJECT, "sdk"), join(root, "sdk"), "junction");
  return join(root, path);
}

/** One run, driven through the built CLI. Every envelope and log event on the way is held to its schema. */
export class Run {
  readonly scratch = scratchFolder();
  readonly env: NodeJS.ProcessEnv;
  id = "";

  constructor(
    readonly dir: string,
    env: NodeJS.ProcessEnv = {},
  ) {
    this.env = { ...process.env, CONFORMANCE_TRACE: join(this.scratch, "trace"), ...env };
    fs.writeFileSync(join(this.scratch, "trace"), "");
  }

  start(input: unknown, ...args: string[]) {
    return this.cli("run", this.dir, "--input", this.file(input), ...args);
  }

  verb(verb: string, ...args: string[]) {
    return this.cli(verb, this.id, "--skill", this.dir, ...args);
  }

  say(sequence: number, value: string, ...args: string[]) {
    return this.verb("respond", "--sequence", String(sequence), "--value", value, ...args);
  }

  give(sequence: number, result: unknown) {
    return this.verb("respond", "--sequence", String(sequence), "--result-json", JSON.stringify(result));
  }

  resume(response: object) {
    return this.verb("resume", "--response", this.file({ run_id: this.id, status: "completed", ...response }));
  }

  get trace() {
    return fs.readFileSync(join(this.scratch, "trace"), "utf8");
  }

  get events() {
    return jsonLines(join(this.dir, ".yield/runs", `${this.id}.jsonl`));
  }

  logged(type: string) {
    return this.events.filter((event) => event.type === type).map(({ data }) => data);
  }

  get requests() {
    return this.logged("operation.requested").map(({ request }) => request);
  }

  private file(value: unknown) {
    const path = join(this.scratch, "given.json");
    fs.writeFileSync(path, JSON.stringify(value));
    return path;
  }

  private cli(...args: string[]) {
    const options = { cwd: this.scratch, env: this.env, encoding: "utf8", maxBuffer: 2 ** 26 } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, "skill", ...args, "--json"], options);
    if (stdout === "") throw new Error(`skill ${args[0]} printed nothing: ${stderr}`);
    const answer = JSON.parse(stdout);
    this.id ||= answer.run_id ?? "";
    if (answer.request) expectToFit("envelope", answer.request);
    if (this.id) for (const event of this.events) expectToFit("event", event);
    return { ...answer, exit: status, stdout, stderr };
  }
}
