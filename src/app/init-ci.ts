import fs from "node:fs";
import { join } from "node:path";
import { isSeq, parseDocument } from "yaml";
import { type CiService, type Setup, WORKFLOWS } from "../hosts/ci/workflows.ts";
import { TrueupError } from "../model/errors.ts";
import { joinPath } from "../model/paths.ts";
import { confinedPath, WORKSPACE } from "../store/workspace/layout.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { VERSION } from "../system/build-id.ts";
import { pathWithin } from "../system/confinement.ts";
import { readText } from "../system/files.ts";
import { repositoryTop } from "../system/git.ts";

export interface CiSetupResult {
  /** From the top of the repository. */
  file: string;
  /** False if it was there already, just as it would be written. */
  written: boolean;
  /** To add to .gitlab-ci.yml, when that exists and the job is in a file of its own. */
  include?: string;
  /** The package that the job takes from npm's registry, since the project does not depend on trueup. */
  fromRegistry?: string;
  /** Offered, and never written: only the team knows who should own these. */
  codeowners: { file: string; lines: string[] };
}

const RELEASE = `trueup@${VERSION}`;
const GITLAB_MAIN = ".gitlab-ci.yml";
const GITLAB_OWN = ".gitlab/trueup.yml";
const INSTALLS: [lockfile: string, commands: string[]][] = [
  ["pnpm-lock.yaml", ["npm install --global pnpm", "pnpm install --frozen-lockfile"]],
  ["yarn.lock", ["corepack enable", "yarn install --frozen-lockfile"]],
  ["package-lock.json", ["npm ci"]],
  ["package.json", ["npm install --no-package-lock"]],
];

function setupOf(root: string, folder: string): Setup {
  const install = INSTALLS.find(([file]) => fs.existsSync(join(root, file)))?.[1] ?? [];
  const isDependency = /"(?:d|devD)ependencies"\s*:\s*\{[^}]*"trueup"\s*:/.test(
    readText(join(root, "package.json")) ?? "",
  );
  if (isDependency) return { install, trueup: "npx --no-install trueup", folder };
  return { install: [...install, `npm install --global ${RELEASE}`], trueup: "trueup", folder };
}

function pipelineIn(text: string): Setup["pipeline"] {
  const stages = parseDocument(text).get("stages");
  return {
    hasTestStage: !isSeq(stages) || stages.toJSON().includes("test"),
    runsOnMergeRequests: /^[^#\n]*(?:merge_request|MergeRequest-Pipelines)/im.test(text),
  };
}

/** Writes a service's workflow. A file that someone has edited is never replaced. */
export function setUpCi(root: string, service: CiService): CiSetupResult {
  const top = repositoryTop(root) ?? root;
  const folder = pathWithin(top, root) ?? "";
  const setup = setupOf(root, folder);
  const main = service === "gitlab" ? readText(join(top, GITLAB_MAIN)) : undefined;
  const pipeline = main === undefined || main === WORKFLOWS.gitlab(setup) ? undefined : pipelineIn(main);
  const text = WORKFLOWS[service]({ ...setup, pipeline });
  const file = { github: ".github/workflows/trueup.yml", gitlab: pipeline ? GITLAB_OWN : GITLAB_MAIN }[service];
  if (fs.existsSync(join(top, file)) && readText(join(top, file)) !== text)
    throw new TrueupError({
      code: "file-exists",
      message: `${file} exists, and is not what trueup would write.`,
      hint: "Keep it, or delete it and run this again.",
    });
  const written = !fs.existsSync(join(top, file));
  if (written) writeAtomically(confinedPath(top, file), text);

  const owners = `.${service}/CODEOWNERS`;
  const owned = [
    `${joinPath(folder, WORKSPACE)}/`,
    ...new Set([file, ...(service === "gitlab" ? [GITLAB_MAIN] : [])]),
    owners,
  ];
  return {
    file,
    written,
    include: file === GITLAB_OWN ? `include:\n  - local: ${GITLAB_OWN}` : undefined,
    fromRegistry: setup.trueup === "trueup" ? RELEASE : undefined,
    codeowners: { file: owners, lines: owned.map((path) => `/${path.replaceAll(" ", "\\ ")} @your-team`) },
  };
}
