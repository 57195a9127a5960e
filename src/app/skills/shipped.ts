import fs from "node:fs";
import { join, resolve } from "node:path";
import { SHIPPED_SKILLS } from "../../hosts/guide.ts";
import { digest } from "../../model/digest.ts";
import { localPath, WORKSPACE } from "../../store/workspace/layout.ts";
import { assetPath } from "../../system/assets.ts";
import { makeFolder } from "../../system/atomic-write.ts";
import { ifPresent } from "../../system/files.ts";
import { userCache } from "../../system/user-cache.ts";
import { isSkill } from "./nearby.ts";

export interface ShippedSkill {
  name: string;
  dir: string;
}

/** The skill of the package that `typed` names or leads to. A folder of the user's own comes before a name. */
export function shippedSkill(typed: string, cwd: string): ShippedSkill | undefined {
  const path = resolve(cwd, typed);
  const name = SHIPPED_SKILLS.find((each) => path.endsWith(each));
  if (name === undefined) return undefined;
  const dir = fs.realpathSync.native(assetPath(`../skills/${name}`));
  const isMeant = isSkill(path) ? ifPresent(() => fs.realpathSync.native(path)) === dir : typed === name;
  return isMeant ? { name, dir } : undefined;
}

/** Where a shipped skill keeps its runs for one repository, since the package may be shared, read-only or replaced. */
export function shippedStateFolder(name: string, project: string): string {
  if (fs.existsSync(join(project, WORKSPACE))) return localPath(project, `skills/${name}`);
  const cache = join(userCache(), "skills");
  makeFolder(cache, { disposable: true });
  return join(fs.realpathSync.native(cache), digest(project), name);
}
