// The Go and Rust SDKs on the wire, with journals that are written here and no supervisor.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PROJECT, Repo } from "../support/repo.ts";
import { BUILD_TIMEOUT, hasProgram } from "./compiled.ts";

const LANGUAGES = [
  { language: "go", program: "go" },
  { language: "rust", program: "cargo" },
] as const;

interface Launch {
  entries?: { request: object; response: object }[];
  pending?: object;
  /** Respells the journal's text. */
  spell?: (text: string) => string;
  env?: Record<string, string>;
  input?: string;
}

function launch(dir: string, { entries = [], pending, spell = (text) => text, env, input = "" }: Launch) {
  const journal = { run_id: "run_1", skill: { name: "s", digest: "sha256:0" }, entries, pending };
  const folder = new Repo().write({ "journal.json": spell(JSON.stringify(journal)) });
  const [program, ...args] = JSON.parse(fs.readFileSync(join(dir, "skill.json"), "utf8")).run;
  const variables = { ...process.env, YIELD_JOURNAL: folder.path("journal.json"), ...env };
  return spawnSync(program, args, { cwd: dir, env: variables, input, encoding: "utf8" });
}

/** The entries of a run that gets these results, one process a step. */
function record(dir: string, results: unknown[], env?: Launch["env"]) {
  const entries: NonNullable<Launch["entries"]> = [];
  for (const result of results) {
    const { request, sequence } = JSON.parse(launch(dir, { entries, ...(env && { env }) }).stdout).envelope;
    entries.push({ request, response: { sequence, request_id: request.id, status: "completed", result } });
  }
  return entries;
}

const sha256 = (text: string) => `sha256:${createHash("sha256").update(text).digest("hex")}`;

for (const { language, program } of LANGUAGES) {
  if (!hasProgram(program)) continue;
  const dir = join(PROJECT, "tests/skills/conformance", language);
  const output = (options: Launch) => JSON.parse(launch(dir, options).stdout);
  const echo = { exit_code: 0, stderr: "", stdout: "out" };
  const basic = [{ scenario: "basic" }, { value: "yes" }, { n: 2 }, echo, { value: "NAME" }];

  describe(`the ${language} SDK`, BUILD_TIMEOUT, () => {
    test("the program in its README completes", () => {
      const readme = fs.readFileSync(join(PROJECT, "sdk", language, "README.md"), "utf8");
      const files = [...readme.matchAll(/^`(\S+)`:\n\n```\w*\n(.*?)^```/gms)].map(([, name, text]) => [name, text]);
      const skill = new Repo().write(Object.fromEntries(files));
      fs.cpSync(join(PROJECT, "sdk", language), skill.path("trueup-sdk"), { recursive: true });
      // The same versions as the other programs, so that they are not built again.
      if (language === "rust") fs.copyFileSync(skill.path("trueup-sdk/Cargo.lock"), skill.path("Cargo.lock"));
      const entries = record(skill.cwd, [echo, { summary: "Fine." }, { value: "yes" }]);
      const { terminal } = JSON.parse(launch(skill.cwd, { entries }).stdout);
      expect(terminal).toEqual({ status: "completed", result: { summary: "Fine." } });
    });

    test("replays a journal in another spelling, with 2.0 for 2 and half a surrogate pair", () => {
      const spell = (text: string) =>
        text
          .replaceAll("&", "\\u0026")
          .replace('"zebra":1', '"zebra":1.0')
          .replace('"n":2', '"n":2.0')
          .replace("NAME", String.raw`\ud83d \ud83d\ude00 \\ud83d`);
      const { terminal } = output({ entries: record(dir, basic), spell });
      expect(terminal.result).toMatchObject({ n: 2, name: "\ufffd 😀 \\ud83d" });
    });

    test("digests are SHA-256 on both sides of a block's end", () => {
      const entries = record(dir, basic.slice(0, 4));
      for (const length of [55, 56, 64, 1000]) {
        const stdout = "x".repeat(length - JSON.stringify({ ...echo, stdout: "" }).length);
        const [{ evidence_digest }] = output({
          entries,
          spell: (text) => text.replace('"out"', `"${stdout}"`),
        }).requirements;
        expect(evidence_digest).toBe(sha256(JSON.stringify({ ...echo, stdout })));
      }
    });

    test("never takes a failed response, or one to another request, for an answer", () => {
      const entries = record(dir, basic.slice(0, 2));
      const failed = launch(dir, { entries, spell: (text) => text.replace('"completed"', '"failed"') });
      expect(failed).toMatchObject({ stdout: "", stderr: expect.stringContaining('the status "failed"') });
      const misplaced = launch(dir, {
        env: { TRUEUP_STREAM: "@" },
        input: `${JSON.stringify(entries[1]?.response)}\n`,
      });
      expect(misplaced.status).not.toBe(0);
      expect(misplaced.stderr).toContain('while waiting for "input"');
    });

    test("a version marker keeps its recorded value, and is 0 before a pending request", () => {
      const env = { CONFORMANCE_EDIT: "versioned" };
      const entries = record(dir, [{ scenario: "edited" }, { value: "a" }, 1, echo, { value: "b" }], env);
      const spell = (text: string) => text.replace('"latest":2', '"latest":1');
      expect(output({ entries, env, spell }).terminal.result).toEqual({ version: 1 });
      const pending = entries[4]?.request ?? {};
      expect(output({ entries: entries.slice(0, 2), pending, env }).envelope.request).toEqual(pending);
    });
  });
}
