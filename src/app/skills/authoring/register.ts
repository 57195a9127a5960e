import fs from "node:fs";
import { basename, join, resolve } from "node:path";
import * as z from "zod/mini";
import type { Host } from "../../../hosts/host.ts";
import { HOSTS } from "../../../hosts/registry.ts";
import { TrueupError } from "../../../model/errors.ts";
import { command } from "../../../model/wording.ts";
import {
  type FrontMatter,
  frontMatterOf,
  signatureOf,
  signed,
  startsProgram,
  thinPage,
} from "../../../skills/authoring/skill-page.ts";
import { confinedPath, requireFolder } from "../../../store/workspace/layout.ts";
import { writeAtomically } from "../../../system/atomic-write.ts";
import { pathWithin } from "../../../system/confinement.ts";
import { ifPresent, readText } from "../../../system/files.ts";
import { findLauncher } from "../../install/launcher.ts";
import { isDetected } from "../../install/machine.ts";
import { invalidInput, operation } from "../../operation.ts";
import { flag, name, names } from "../../schemas.ts";
import { readManifest } from "../manifest.ts";
import { projectOf, requireSkillFolder, SKILL_FOLDERS, startOf } from "./places.ts";

export interface RegisteredFile {
  host: string;
  /** From the top of the project. */
  path: string;
  state: "added" | "updated" | "unchanged" | "refused";
  /** Why it was refused, and what to do. */
  reason?: string;
}

export interface RegisterResult {
  /** False if a file was in the way. */
  ok: boolean;
  dryRun: boolean;
  name: string;
  /** What the agent is told to run. */
  command: string;
  files: RegisteredFile[];
  notes: string[];
}

const MACHINE_PATH_NOTE =
  "This trueup is neither installed globally nor a dependency here, so the command holds a path of this machine. Before you commit these files, make it one of those and register again.";

export const registerSkill = operation({
  input: z.strictObject({ dir: name, hosts: names, root: z.optional(name), dryRun: flag }),
  readOnly: false,
  async run({ dir, hosts, root: typedRoot, dryRun }, environment): Promise<RegisterResult> {
    const cwd = requireFolder(environment.cwd);
    const skill = requireSkillFolder(dir, cwd);
    readManifest(skill);
    const root = typedRoot === undefined ? projectOf(skill, cwd) : requireFolder(resolve(cwd, typedRoot));
    const source = root === undefined ? undefined : pathWithin(root, skill);
    if (root === undefined || source === undefined)
      throw invalidInput(`${dir} is not inside this project.`, "Move it there, or name its project with --root.");
    const front = describe(skill, dir);
    const launcher = findLauncher(root);
    const start = startOf(launcher, source);
    const page = signed(thinPage(front, start), source || ".");

    // Every place is judged before any is written, so that an error leaves nothing behind.
    const planned = chooseHosts(hosts, root).map((host) => {
      const path = `${SKILL_FOLDERS[host.name]}/${front.name}/SKILL.md`;
      const target = confinedPath(root, path);
      return { target, file: { host: host.name, path, ...judge(target, page, { root, skill }) } };
    });
    const changed = planned.filter(({ file }) => file.state === "added" || file.state === "updated");
    if (!dryRun) for (const { target } of changed) writeAtomically(target, page);
    const files = planned.map(({ file }) => file);
    return {
      ok: files.every(({ state }) => state !== "refused"),
      dryRun,
      name: front.name,
      command: `${start.trueup} skill run ${start.folder}`,
      files,
      notes: launcher.kind === "absolute" && changed.length > 0 ? [MACHINE_PATH_NOTE] : [],
    };
  },
});

function describe(skill: string, typed: string): FrontMatter {
  const page = readText(confinedPath(skill, "SKILL.md"));
  const front = frontMatterOf(page ?? "", basename(skill));
  const lacking = (what: string, hint: string): TrueupError =>
    new TrueupError({ code: "invalid-skill", message: `${typed} has no ${what}.`, hint });
  if (page === undefined) throw lacking("SKILL.md", `Write one with: ${command("skill", "init", typed)}`);
  if (front.name === "")
    throw lacking("name that a host accepts", "Add `name: my-skill` to the front matter of its SKILL.md.");
  if (front.description === "")
    throw lacking(
      "description",
      "Add `description:` to the front matter of its SKILL.md. Agents choose a skill by it.",
    );
  return front;
}

function chooseHosts(typed: readonly string[], root: string): Host[] {
  const known = HOSTS.filter((host) => Object.hasOwn(SKILL_FOLDERS, host.name));
  const hint = `Name one of ${known.map((host) => host.name).join(", ")}, or leave --host out for all of them.`;
  if (typed.length === 0) return known;
  const named = typed.flatMap((word) => {
    const wanted = word.toLowerCase();
    const hosts = known.filter((host) =>
      wanted === "auto" ? isDetected(host, root) : host.name === wanted || host.aliases?.includes(wanted),
    );
    if (hosts.length > 0) return hosts;
    throw invalidInput(wanted === "auto" ? "No host was detected." : `Skills cannot be registered for ${word}.`, hint);
  });
  return known.filter((host) => named.includes(host));
}

function judge(
  target: string,
  page: string,
  { root, skill }: { root: string; skill: string },
): Pick<RegisteredFile, "state" | "reason"> {
  const refused = (reason: string) => ({ state: "refused", reason }) as const;
  const stats = ifPresent(() => fs.lstatSync(target));
  if (!stats) return { state: "added" };
  const existing = (stats.isFile() && readText(target)) || "";
  if (existing === page) return { state: "unchanged" };
  if (target === join(skill, "SKILL.md"))
    return startsProgram(existing)
      ? { state: "unchanged" }
      : refused(
          "This is the skill's own SKILL.md, which does not start the program. Move the skill's folder elsewhere, such as to skills/, and register it from there.",
        );
  const signature = signatureOf(existing);
  if (!signature) return refused("trueup did not write it. Move it away, or give the skill another name.");
  if (signature.isEdited) return refused("It was edited after trueup wrote it. Delete it to have it written again.");
  // A skill that has moved takes its file along.
  const owner = resolve(root, signature.source);
  if (owner !== skill && fs.existsSync(join(owner, "SKILL.md")))
    return refused(`It belongs to the skill in ${signature.source}. Give one of them another name.`);
  return { state: "updated" };
}
