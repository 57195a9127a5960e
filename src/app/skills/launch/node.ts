import fs from "node:fs";
import { resolve } from "node:path";
import { TrueupError } from "../../../model/errors.ts";
import { assetPath } from "../../../system/assets.ts";
import type { LaunchManifest, LaunchPlan } from "./plan.ts";

const ENTRY = /^[^-].*\.m?[jt]s$/;
/** The author has chosen another way to load the program. */
const OWN_LOADER = /^(?:--import|--require|-r|--loader|--experimental-loader)(?:=|$)/;
/** The runner does their work, and Node 20 refuses them. */
const TYPE_FLAGS = /^--experimental-(?:strip|transform)-types$/;

/** Has `node main.ts` go through the runner in sdk/typescript/runner/, on the Node that runs the supervisor. */
export function nodePlan(dir: string, { run: [program, ...args] }: LaunchManifest): LaunchPlan | undefined {
  const at = args.findIndex((arg) => ENTRY.test(arg));
  const entry = args[at];
  const flags = args.slice(0, at).filter((flag) => !TYPE_FLAGS.test(flag));
  if (program !== "node" || entry === undefined || flags.some((flag) => OWN_LOADER.test(flag))) return undefined;
  if (!fs.existsSync(resolve(dir, entry))) {
    throw new TrueupError({
      code: "missing-program",
      message: `${resolve(dir, entry)} does not exist.`,
      hint: 'Write it, or correct "run" in skill.json.',
    });
  }
  return {
    argv: [process.execPath, "--experimental-vm-modules", ...flags, assetPath("skill/run.cjs"), ...args.slice(at)],
    env: {},
  };
}
