import fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { transcriptIn } from "../../agent/transcripts/formats.ts";
import type { Transcript } from "../../agent/transcripts/transcript.ts";
import { SHIPPED_SKILLS } from "../../hosts/guide.ts";
import { TrueupError } from "../../model/errors.ts";
import { ifPossible, readText } from "../../system/files.ts";
import { skillsBelow } from "../skills/nearby.ts";
import { requireReadable } from "../skills/run-store.ts";
import { shippedStateFolder } from "../skills/shipped.ts";
import type { AgentProject } from "./project.ts";

const SKILL_RUN = /^run_\d+_[0-9a-f]+$/;
const SESSION = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const SKILL_DEPTH = 5;

/** Undefined if the text, which is that of the file at `path`, is no transcript. */
export function openTranscript(path: string, text: string): Transcript | undefined {
  const folder = dirname(path);
  return transcriptIn(text, {
    subagent(id) {
      const places = [join(folder, basename(path, ".jsonl"), "subagents"), folder];
      const files = /^[\w-]+$/.test(id) ? places.map((place) => join(place, `agent-${id}.jsonl`)) : [];
      const file = files.find((each) => fs.existsSync(each));
      return file && readText(file);
    },
    projectOf(start) {
      requireReadable(path, start);
      const isInPlace = basename(dirname(folder)) === ".yield" && typeof start.project === "string";
      return isInPlace ? resolve(folder, "../..", String(start.project)) : undefined;
    },
  });
}

function skillLog({ root, cwd }: AgentProject, id: string): string | undefined {
  const logIn = (folders: string[]): string | undefined =>
    folders.map((folder) => join(folder, ".yield/runs", `${id}.jsonl`)).find((path) => fs.existsSync(path));
  const shipped = SHIPPED_SKILLS.map((name) => shippedStateFolder(name, root));
  return logIn([cwd, root, ...shipped]) ?? logIn(skillsBelow(root, SKILL_DEPTH));
}

function sessionFile(id: string): string | undefined {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME } = process.env;
  const folders = [
    join(CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "projects"),
    join(CODEX_HOME || join(homedir(), ".codex"), "sessions"),
  ];
  for (const folder of folders) {
    const files = ifPossible(() => fs.readdirSync(folder, { recursive: true, encoding: "utf8" }));
    const file = files?.sort().find((each) => each.endsWith(`${id}.jsonl`));
    if (file !== undefined) return join(folder, file);
  }
  return undefined;
}

/** The file of a skill's run or a coding agent's session. Undefined if `typed` is not such an id. */
export function transcriptWithId(project: AgentProject, typed: string): string | undefined {
  const isRun = SKILL_RUN.test(typed);
  if (!isRun && !SESSION.test(typed)) return undefined;
  const path = isRun ? skillLog(project, typed) : sessionFile(typed);
  if (path !== undefined) return path;
  throw new TrueupError({
    code: "unknown-run",
    message: isRun
      ? `No skill in this repository has a run ${typed}.`
      : `Neither Claude Code nor Codex has a session ${typed} here.`,
    hint: `Give the path of its file${isRun ? `: SKILL/.yield/runs/${typed}.jsonl` : "."}`,
  });
}
