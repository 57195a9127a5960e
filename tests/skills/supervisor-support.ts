import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, onTestFinished, vi } from "vitest";
import { CLI, type Files, Repo } from "../support/repo.ts";

export const DEPLOY = `
  ctx.runCommand("build", "echo build >> effects");
  if (ctx.askUser("stage", "Stage it?", [{ value: "yes", label: "Go" }, { value: "no" }]) === "no") ctx.refused("declined");
  if (ctx.askUser("ship", "Ship it?", [{ value: "yes" }, { value: "no" }]) === "no") ctx.blocked("held");
  ctx.runCommand("deploy", "echo deploy >> effects");
  return { shipped: true };`;

/** A command that says its id, and then lasts until the file `go` exists. */
export const GATE = "echo $$ >> started; until [ -e go ]; do sleep 0.05; done";

/** A skill in the folder `my skill` of a scratch repository, driven through the built CLI. */
export class Skill extends Repo {
  id = "";

  constructor(
    files: Files,
    readonly home = new Repo(),
  ) {
    super(home.path("my skill"));
    this.write(files);
  }

  static of(body: string, files: Files = {}) {
    return new Skill({
      "skill.json": '{"version":1,"language":"typescript","run":["node","main.ts"]}',
      "main.ts": `import { defineSkill } from "trueup/skill";\ndefineSkill(async (ctx) => {${body}\n});\n`,
      ...files,
    });
  }

  /** A Yield program with no SDK. It has `entries`, and `ask` and `end` to make its output. */
  static plain(body: string) {
    return new Skill({
      "skill.json": '{"version":1,"yield_version":"0.2.0","run":["sh","-c","exec node main.cjs"]}',
      "main.cjs": `
        const journal = require("fs").readFileSync(process.env.YIELD_JOURNAL, "utf8");
        const { run_id, skill, entries } = JSON.parse(journal);
        const say = (output) => { console.log(typeof output === "string" ? output : JSON.stringify(output)); process.exit(0); };
        const envelope = (sequence, request) => ({ type: "request", envelope: { protocol: "yield.v1", run_id, skill, sequence, request } });
        const ask = (sequence, id, question = id) => say(envelope(sequence, { id, kind: "ask_user", payload: { question } }));
        const end = (requirements) => say({ type: "terminal", terminal: { status: "completed" }, requirements });
        ${body}`,
    });
  }

  /** The JSON of `trueup skill …`, with the exit code. */
  call(...args: string[]) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, "skill", ...args, "--json"], {
      cwd: this.home.cwd,
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });
    return { exit: status, stderr, ...JSON.parse(stdout) };
  }

  begin(...flags: string[]) {
    const position = this.call("run", "my skill", ...flags);
    this.id = position.run_id;
    return position;
  }

  args(verb: string, ...flags: string[]) {
    return [verb, this.id, "--skill", "my skill", ...flags];
  }

  do(verb: string, ...flags: string[]) {
    return this.call(...this.args(verb, ...flags));
  }

  text(verb: string, ...flags: string[]) {
    return this.home.run(["skill", ...this.args(verb, ...flags)]).stdout;
  }

  answer(sequence: number, value: string, ...flags: string[]) {
    return this.do("respond", "--sequence", String(sequence), "--value", value, ...flags);
  }

  send(envelope: object) {
    this.home.write({ "response.json": JSON.stringify({ run_id: this.id, status: "completed", ...envelope }) });
    return this.do("resume", "--response", "response.json");
  }

  background(...args: string[]) {
    const child = spawn(process.execPath, [CLI, "skill", ...args, "--json"], { cwd: this.home.cwd });
    onTestFinished(() => void child.kill());
    const ended = Promise.all([child.stdout.toArray(), new Promise((done) => child.on("exit", done))]);
    return { child, ended: ended.then(([out, exit]) => ({ exit, ...JSON.parse(out.join("") || "{}") })) };
  }

  /** Starts a run, and waits until `started` holds this many process ids. */
  async beginUntilStarted(count = 1) {
    const run = this.background("run", "my skill");
    await eventually(() => expect(this.linesOf("started")).toHaveLength(count));
    this.id = this.call("list", "my skill").runs[0].run_id;
    return run;
  }

  get logFile() {
    return `.yield/runs/${this.id}.jsonl`;
  }

  events() {
    return this.linesOf(this.logFile).map((line) => JSON.parse(line));
  }

  linesOf(file: string) {
    return this.has(file) ? this.read(file).split("\n").filter(Boolean) : [];
  }

  async expectStartedAreDead() {
    await eventually(() => expect(this.linesOf("started").map(Number).filter(isAlive)).toEqual([]));
  }
}

export function eventually(check: () => void) {
  return vi.waitFor(check, { timeout: 20_000, interval: 25 });
}

export function isAlive(pid: number) {
  try {
    process.kill(pid, 0);
    // In a container, nothing may ever collect an orphan that has died.
    return process.platform !== "linux" || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "latin1"));
  } catch {
    return false;
  }
}
