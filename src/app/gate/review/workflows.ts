import fs from "node:fs";
import { join, posix } from "node:path";
import { sorted } from "../../../model/order.ts";
import { ifPossible, readText } from "../../../system/files.ts";
import { fileAt, repositoryTop } from "../../../system/git.ts";
import { changesSince, folderInRepository } from "../../../system/git-changes.ts";
import { filesHolding } from "../../../system/git-search.ts";
import { linesRunBy, MANIFEST, pathsIn, type Scripts, scriptsIn } from "../../evidence/test-files.ts";
import type { Change } from "../context.ts";
import type { Draft } from "./draft.ts";

const WORKFLOW =
  /^\.(?:github|gitea|forgejo)\/(?:workflows|actions)\/.+\.ya?ml$|^\.(?:gitlab|circleci|buildkite|woodpecker)\/.+\.ya?ml$|(?:^|\/)(?:\.gitlab-ci|\.travis|\.drone|\.woodpecker|azure-pipelines|bitbucket-pipelines)\.ya?ml$|(?:^|\/)Jenkinsfile$/;
const SCRIPT = /\.(?:sh|ps1|mk)$|(?:^|\/)(?:(?:GNU)?[Mm]akefile|[Jj]ustfile)$|^\.?ci\/[^.]+$/;
const OWNERS = /(?:^|\/)CODEOWNERS$/;
const STARTS_GATE = /\btrueup\b.*\b(?:check|drift|merge|gate)\b/;

/** The gate is only as strong as the job that runs it. That lies at the repository's top, which may be above the workspace. */
export function workflowChanges({ commit, files }: Change, root: string): Draft[] {
  const top = repositoryTop(root) ?? root;
  const folder = folderInRepository(root) ?? "";
  const changed = sorted(folder === "" ? files : changesSince(top, commit).tracked);
  const manifest = posix.join(folder, MANIFEST);
  const suspects = changed.filter(
    (file) => file === manifest || [WORKFLOW, SCRIPT, OWNERS].some((kind) => kind.test(file)),
  );
  if (suspects.length === 0) return [];

  const scripts = scriptsIn(() => fileAt(top, commit, manifest));
  const gateScripts = filesHolding(top, "trueup", ".trueup", commit).filter(
    (file) => SCRIPT.test(file) && STARTS_GATE.test(activeLines(fileAt(top, commit, file)).join("\n")),
  );
  const guardingLines = (file: string, text: string | undefined): string[] => {
    if (file === manifest) return gateLines(scriptsIn(() => text));
    const lines = activeLines(text);
    if (OWNERS.test(file)) return lines.some((line) => line.includes(".trueup")) ? lines : [];
    const runsGate = linesRunBy(lines, scripts).some(
      (line) =>
        (WORKFLOW.test(file) ? /\btrueup\b/ : STARTS_GATE).test(line) ||
        pathsIn(line).some((path) => gateScripts.includes(path)),
    );
    return runsGate ? lines : [];
  };

  return suspects.flatMap((file): Draft[] => {
    const before = guardingLines(file, fileAt(top, commit, file));
    const text = ifPossible(() => readText(join(top, file)));
    if (before.length === 0 || before.join("\n") === guardingLines(file, text).join("\n")) return [];
    const kind = fs.existsSync(join(top, file)) ? "edited" : "removed";
    const role = OWNERS.test(file) ? "says who approves changes to the beliefs" : "runs trueup";
    const location = { file: posix.relative(`/${folder}`, `/${file}`), line: 1 };
    return [{ kind, part: "graph", subject: file, message: `${file}, which ${role}, was ${kind}.`, location }];
  });
}

function activeLines(text = ""): string[] {
  return text.split("\n").flatMap((line) => (/^\s*(?:#|$)/.test(line) ? [] : line.trimEnd()));
}

function gateLines(scripts: Scripts): string[] {
  const starting = [...scripts].filter(([, line]) =>
    linesRunBy([line], scripts).some((each) => STARTS_GATE.test(each)),
  );
  return sorted(starting.map((entry) => entry.join(": ")));
}
