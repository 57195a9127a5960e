import { spawnSync } from "node:child_process";
import { homedir } from "node:os";

const TIME_LIMIT_MS = 3000;

/** A package's latest version, from the registry that the user's npm is set to. Undefined on any failure. */
export function latestRelease(name: "trueup"): string | undefined {
  const args = [
    "view",
    name,
    "version",
    "--fetch-retries=0",
    `--fetch-timeout=${TIME_LIMIT_MS - 1000}`,
    "--no-update-notifier",
  ];
  // From the home folder, so that no repository's .npmrc chooses where the request goes.
  const options = {
    cwd: homedir(),
    encoding: "utf8",
    timeout: TIME_LIMIT_MS,
    killSignal: "SIGKILL",
    windowsHide: true,
  } as const;
  // On Windows npm is a batch file, which only a shell can start.
  const { stdout } =
    process.platform === "win32"
      ? spawnSync(`npm ${args.join(" ")}`, { ...options, shell: true })
      : spawnSync("npm", args, options);
  return /^\d+\.\d+\.\d+$/.exec(stdout?.trim() ?? "")?.[0];
}
