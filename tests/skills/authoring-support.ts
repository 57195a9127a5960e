import fs from "node:fs";
import { join } from "node:path";
import { type Files, PROJECT, Repo } from "../support/repo.ts";

export function gitRepo(files: Files = {}): Repo {
  const repo = new Repo().write(files);
  repo.git("init", "-q", "-b", "main");
  return repo;
}

export const TYPESCRIPT_MANIFEST = '{"version":1,"language":"typescript","run":["node","main.ts"]}';

/** A repository whose skill `s` has this body and these fixtures. */
export function skillRepo(body: string, fixtures: Record<string, unknown>): Repo {
  return gitRepo({
    "s/skill.json": TYPESCRIPT_MANIFEST,
    "s/main.ts": `import { defineSkill } from "trueup/skill";\ndefineSkill((ctx) => {\n${body}\n});\n`,
    ...Object.fromEntries(
      Object.entries(fixtures).map(([file, content]) => [
        `s/fixtures/${file}.json`,
        typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, undefined, 2),
      ]),
    ),
  });
}

/** A real run of a copy of an example, through the built CLI, as an agent drives one. */
export class ExampleRun {
  position;
  private readonly dir: string;

  constructor(
    private readonly repo: Repo,
    example: string,
    input: unknown,
  ) {
    this.dir = `tools/${example}`;
    fs.cpSync(join(PROJECT, "examples/skills", example), repo.path(this.dir), { recursive: true });
    repo.write({ "tools/input.json": JSON.stringify(input) });
    this.position = this.call("run", this.dir, "--input", "tools/input.json");
  }

  get asks(): string | undefined {
    return this.position.request?.request.id;
  }

  answer(id: string, result: unknown): this {
    if (this.asks !== id) throw new Error(`The run is not at ${id}: ${JSON.stringify(this.position)}`);
    const { run_id, request } = this.position;
    const json = JSON.stringify(typeof result === "string" ? { value: result } : result);
    this.position = this.call(
      "respond",
      run_id,
      "--skill",
      this.dir,
      "--sequence",
      `${request.sequence}`,
      "--result-json",
      json,
    );
    return this;
  }

  private call(...args: string[]) {
    return JSON.parse(this.repo.run(["skill", ...args, "--json"]).stdout);
  }
}
