import fs from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { CI_SERVICES } from "../hosts/ci/workflows.ts";
import { INITIAL_CONFIG } from "../store/workspace/config.ts";
import { CONFIG_FILE, confinedPath, findRoot, requireFolder, WORKSPACE } from "../store/workspace/layout.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { pathWithin } from "../system/confinement.ts";
import { type CiSetupResult, setUpCi } from "./init-ci.ts";
import { operation } from "./operation.ts";

export interface InitResult {
  /** The workspace's folder, from where the command ran. */
  workspace: string;
  created: string[];
  ci?: CiSetupResult;
}

const INITIAL_FILES = { [`${WORKSPACE}/.gitignore`]: ".local/\n", [CONFIG_FILE]: INITIAL_CONFIG };

export const init = operation({
  input: z.strictObject({ ci: z.optional(z.enum(CI_SERVICES)) }),
  readOnly: false,
  async run({ ci }, environment): Promise<InitResult> {
    const cwd = requireFolder(environment.cwd);
    // A second workspace below the first would hide the first one's beliefs from every command run there.
    const root = findRoot(cwd) ?? cwd;
    const missing = Object.entries(INITIAL_FILES).filter(([file]) => !fs.existsSync(join(root, file)));
    for (const [file, text] of missing) writeAtomically(confinedPath(root, file), text);
    const depth = pathWithin(root, cwd)?.split("/").filter(Boolean).length ?? 0;
    return {
      workspace: "../".repeat(depth) + WORKSPACE,
      created: missing.map(([file]) => file),
      ci: ci && setUpCi(root, ci),
    };
  },
});
