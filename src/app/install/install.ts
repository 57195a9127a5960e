import fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Host } from "../../hosts/host.ts";
import { mcp } from "../../hosts/mcp.ts";
import { HOSTS } from "../../hosts/registry.ts";
import { findRoot, requireFolder } from "../../store/workspace/layout.ts";
import { ifPresent } from "../../system/files.ts";
import { init } from "../init.ts";
import { invalidInput, operation } from "../operation.ts";
import { flag, names } from "../schemas.ts";
import { whileLocked } from "../session.ts";
import type { FileChange } from "./draft.ts";
import {
  HOST_NAMES,
  hostNamed,
  inspect,
  isWired,
  openProject,
  type Project,
  personalPlaces,
  wiringsOf,
} from "./host-wiring.ts";
import { anchored, type Launcher, type ServerCommand, serverCommand } from "./launcher.ts";
import { isDetected, isUserLevel } from "./machine.ts";
import { excludeIfNew } from "./parts/git-exclude.ts";

export interface InstalledHost {
  name: string;
  title: string;
  /** What is wired, such as "hooks". */
  parts: string[];
  notes: string[];
}

export interface InstallResult {
  dryRun: boolean;
  createdWorkspace: boolean;
  launcher: Launcher["kind"];
  hosts: InstalledHost[];
  changes: FileChange[];
  /** To paste into the settings of a host that trueup does not know. */
  snippet?: { mcpServers: { trueup: ServerCommand } };
  notes: string[];
}

export const install = operation({
  input: z.strictObject({ hosts: names, dryRun: flag }),
  readOnly: false,
  async run({ hosts, dryRun }, environment): Promise<InstallResult> {
    const cwd = requireFolder(environment.cwd);
    const existing = findRoot(cwd);
    const root = existing ?? cwd;
    if (!existing) refuseHome(root);
    const facts = { dryRun, createdWorkspace: existing === undefined };
    // Before the workspace is made, so that a refusal leaves nothing behind.
    const preview = wire(hosts, openProject(root));
    if (dryRun) return { ...facts, ...preview };
    await init.run({}, environment);
    return whileLocked(environment, async () => {
      const project = openProject(root);
      const result = wire(hosts, project);
      if (!existing) project.draft.originals.noteNewWorkspace();
      project.draft.commit();
      return { ...facts, ...result };
    });
  },
});

/** There, a project's settings would be the user's, and apply to every project. */
function refuseHome(root: string): void {
  if (root !== ifPresent(() => fs.realpathSync.native(homedir())) || fs.existsSync(join(root, ".git"))) return;
  throw invalidInput("This is your home folder, not a project.", "Run trueup install at the top of a repository.");
}

function wire(typed: readonly string[], project: Project): Omit<InstallResult, "dryRun" | "createdWorkspace"> {
  const { draft, launcher } = project;
  const named = typed.map((name) => hostNamed(name) ?? mcp);
  const chosen = HOSTS.filter((host) =>
    named.length > 0 ? named.includes(host) : host.signs && (isDetected(host, draft.root) || isWired(host, project)),
  );
  const hosts = chosen.filter((host) => host !== mcp).map((host) => wireHost(host, project, named.includes(host)));
  draft.requireWritable();
  const needsSnippet = hosts.length === 0 || chosen.includes(mcp);
  return {
    launcher: launcher.kind,
    hosts,
    changes: draft.changes(),
    ...(needsSnippet && {
      snippet: { mcpServers: { trueup: serverCommand(anchored(launcher, draft.root), draft.root) } },
    }),
    notes: [
      ...(chosen.length === 0 ? [`No host was detected. Name one with --host: ${HOST_NAMES}.`] : []),
      ...typed
        .filter((name) => !hostNamed(name))
        .map((name) => `trueup cannot wire ${name} itself. It knows: ${HOST_NAMES}.`),
      ...(launcher.kind === "absolute" && hosts.length > 0 ? [MACHINE_PATH_NOTE] : []),
    ],
  };
}

const MACHINE_PATH_NOTE =
  "This trueup is neither installed globally nor a dependency here, so the commands hold a path of this machine. Before you commit them, make it one of those and run trueup install again.";

function wireHost(host: Host, project: Project, isNamed: boolean): InstalledHost {
  const earlierChanges = project.draft.changes().length;
  const parts: string[] = [];
  const notes: string[] = [];
  for (const wiring of wiringsOf(host, project)) {
    const userFile = wiring.places.find(isUserLevel);
    if (userFile !== undefined && !isNamed) {
      if (inspect(wiring).state === "present") parts.push(wiring.label);
      else
        notes.push(
          `Its ${wiring.label} goes in ${userFile}, which is changed only by: trueup install --host ${host.name}`,
        );
      continue;
    }
    const note = wiring.add();
    if (note !== undefined) notes.push(note);
    if (note === undefined || wiring.kind === "post-commit") parts.push(wiring.label);
  }
  for (const place of personalPlaces(host)) excludeIfNew(project.draft, place);
  if (host.nextStep && project.draft.changes().length > earlierChanges) notes.push(host.nextStep);
  return { name: host.name, title: host.title, parts, notes };
}
