import fs from "node:fs";
import { resolve } from "node:path";
import { TrueupError } from "../../model/errors.ts";
import { ifPresent } from "../../system/files.ts";
import { RunStore } from "./run-store.ts";

export interface SkillFolder {
  dir: string;
  runs: RunStore;
}

/** `stateDir`, an existing folder, holds the runs in place of the skill's own. */
export function openSkill(typed: string, cwd: string, stateDir?: string): SkillFolder {
  const path = resolve(cwd, typed);
  const dir = ifPresent(() => fs.realpathSync.native(path));
  if (dir === undefined || !fs.statSync(dir).isDirectory())
    throw new TrueupError({
      code: "not-a-skill",
      message: `${path} is not a folder.`,
      hint: "Name the folder that holds the skill's skill.json.",
    });
  // Printed commands must work where trueup was started, and -C may have pointed elsewhere.
  const shown = resolve(typed) === path ? typed : path;
  return { dir, runs: new RunStore(stateDir ? fs.realpathSync.native(stateDir) : dir, shown) };
}
