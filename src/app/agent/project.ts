import fs from "node:fs";
import { join } from "node:path";
import { Scrubber } from "../../agent/capture/scrubber.ts";
import type { AgentConfig } from "../../store/workspace/agent-config.ts";
import { parseConfig } from "../../store/workspace/config.ts";
import { CONFIG_FILE, findRoot, requireFolder, WORKSPACE } from "../../store/workspace/layout.ts";
import { readWorkspaceFile } from "../../store/workspace/workspace.ts";
import { type Variables, variablesFor } from "../../system/capture/variables.ts";
import { confinedEntry } from "../../system/confinement.ts";
import { repositoryTop } from "../../system/git.ts";
import type { Environment } from "../operation.ts";

export interface AgentProject {
  root: string;
  /** Where the command was typed. */
  cwd: string;
  config: AgentConfig;
}

/** Needs no workspace: without one, the root is the top of the git repository, or the folder itself. */
export async function openProject(environment: Environment): Promise<AgentProject> {
  const cwd = requireFolder(environment.cwd);
  const root = findRoot(cwd) ?? repositoryTop(cwd) ?? cwd;
  confinedEntry(join(root, WORKSPACE));
  const hasConfig = fs.existsSync(join(root, CONFIG_FILE));
  return { root, cwd, config: parseConfig(hasConfig ? readWorkspaceFile(root, CONFIG_FILE).text : "").agent };
}

export function scrubberFor({ root, config }: AgentProject, variables: Variables = variablesFor(root)): Scrubber {
  return new Scrubber({ patterns: config.redact, root }, variables);
}
