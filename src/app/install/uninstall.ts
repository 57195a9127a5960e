import fs from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Host } from "../../hosts/host.ts";
import { HOSTS } from "../../hosts/registry.ts";
import { INITIAL_CONFIG } from "../../store/workspace/config.ts";
import { CONFIG_FILE, findRoot, requireFolder, WORKSPACE } from "../../store/workspace/layout.ts";
import { readText } from "../../system/files.ts";
import { operation } from "../operation.ts";
import { flag, names } from "../schemas.ts";
import { whileLocked } from "../session.ts";
import type { FileChange } from "./draft.ts";
import {
  hostNamed,
  inspect,
  isWired,
  openProject,
  type Project,
  personalPlaces,
  unknownHost,
  wiringsOf,
} from "./host-wiring.ts";
import { includeIfGone } from "./parts/git-exclude.ts";

export interface UninstallResult {
  dryRun: boolean;
  /** Only one that `install` made and nobody has used. */
  removedWorkspace: boolean;
  changes: FileChange[];
  notes: string[];
}

export const uninstall = operation({
  input: z.strictObject({ hosts: names, dryRun: flag }),
  readOnly: false,
  async run({ hosts, dryRun }, environment): Promise<UninstallResult> {
    const cwd = requireFolder(environment.cwd);
    // The wiring can outlive the workspace.
    const root = findRoot(cwd);
    const chosen = hosts.length === 0 ? HOSTS : hosts.map(requireHost);
    const work = async (): Promise<UninstallResult> => {
      const project = openProject(root ?? cwd);
      const { draft } = project;
      const staying = HOSTS.filter((host) => !chosen.includes(host) && isWired(host, project));
      const inUse = staying.flatMap((host) => wiringsOf(host, project).flatMap(({ places }) => places));
      const notes = new Set(chosen.flatMap((host) => unwire(host, project, inUse)));
      draft.requireWritable();
      const changes = draft.changes();
      if (!dryRun && changes.length > 0) draft.commit();
      const removedWorkspace = staying.length === 0 && draft.originals.madeWorkspace && isUnused(draft.root);
      return { dryRun, removedWorkspace, changes, notes: [...notes] };
    };
    if (dryRun || root === undefined) return work();
    const result = await whileLocked(environment, work);
    if (result.removedWorkspace) fs.rmSync(join(root, WORKSPACE), { recursive: true });
    return result;
  },
});

function requireHost(name: string): Host {
  const host = hostNamed(name);
  if (host) return host;
  throw unknownHost(name);
}

/** Returns notes on what was left. */
function unwire(host: Host, project: Project, inUse: readonly string[]): string[] {
  const wirings = wiringsOf(host, project).filter(({ places }) => !places.some((place) => inUse.includes(place)));
  // `install` never writes through such a link, so there is nothing of ours behind it.
  const reachable = wirings.filter((wiring) => inspect(wiring).error?.code !== "outside-repository");
  for (const wiring of reachable) wiring.remove();
  if (reachable.length === wirings.length)
    for (const place of personalPlaces(host)) includeIfGone(project.draft, place);
  return reachable
    .filter((wiring) => wiring.kind !== "post-commit" && wiring.find().state === "custom")
    .map(({ label, places }) => `Your own version of the ${label} in ${places.join(" or ")} was kept.`);
}

function isUnused(root: string): boolean {
  const entries = fs.readdirSync(join(root, WORKSPACE)).filter((entry) => entry !== ".local");
  return entries.sort().join() === ".gitignore,config.yaml" && readText(join(root, CONFIG_FILE)) === INITIAL_CONFIG;
}
