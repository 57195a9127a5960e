import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { doctor } from "../../src/app/install/doctor.ts";
import { install } from "../../src/app/install/install.ts";
import { uninstall } from "../../src/app/install/uninstall.ts";
import { CLI, type Files, PROJECT, Repo, scratchFolder } from "../support/repo.ts";

export const AGENTS = ["claude", "codex", "cursor", "gemini", "antigravity", "windsurf", "devin", "vscode"];
export const IS_POSIX = process.platform !== "win32";

const GIT = execFileSync(IS_POSIX ? "which" : "where", ["git"], { encoding: "utf8" }).split(/\r?\n/)[0];
const SYSTEM_PATH = IS_POSIX ? ["/usr/bin", "/bin"] : [dirname(GIT), dirname(process.execPath)];
const HOST_VARIABLES = [
  "CLAUDECODE",
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_PROJECT_DIR",
  "CODEX_HOME",
  "GEMINI_CLI",
  "XDG_CONFIG_HOME",
];

/** A git repository on a machine with a scratch home, whose PATH has Node and git, and no host. */
export class Machine extends Repo {
  readonly home = new Repo();
  readonly bin = scratchFolder();

  constructor(files: Files = {}, launcher: "path" | "dependency" | "checkout" = "path") {
    super();
    if (IS_POSIX) {
      fs.symlinkSync(process.execPath, join(this.bin, "node"));
      fs.symlinkSync(GIT, join(this.bin, "git"));
    }
    for (const name of HOST_VARIABLES) vi.stubEnv(name, undefined);
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, this.home.cwd);
    vi.stubEnv("PATH", [this.bin, ...SYSTEM_PATH].join(delimiter));
    onTestFinished(() => void vi.unstubAllEnvs());
    this.write(files).git("init", "-q", "-b", "main");
    if (launcher === "path") this.putOnPath();
    if (launcher === "dependency") {
      this.write({ ".gitignore": "node_modules\n" });
      fs.mkdirSync(this.path("node_modules"));
      fs.symlinkSync(PROJECT, this.path("node_modules/trueup"), "junction");
    }
  }

  putOnPath() {
    if (IS_POSIX) fs.symlinkSync(CLI, join(this.bin, "trueup"));
    else fs.writeFileSync(join(this.bin, "trueup.cmd"), `@node "${CLI}" %*\r\n`);
  }

  install(...hosts: string[]) {
    return install.run({ hosts }, this);
  }

  uninstall(...hosts: string[]) {
    return uninstall.run({ hosts }, this);
  }

  /** Each problem as "name: message". */
  async problems() {
    const { checks } = await doctor.run({}, this);
    return checks.filter(({ status }) => status === "problem").map(({ name, message }) => `${name}: ${message}`);
  }

  settings(file: string) {
    return JSON.parse(this.read(file));
  }

  shell(command: string, input: unknown, { folder = ".", env = {} } = {}) {
    const options = { cwd: this.path(folder), input: JSON.stringify(input), env: { ...process.env, ...env } };
    return spawnSync("sh", ["-c", command], { ...options, encoding: "utf8" });
  }

  /** Every folder, link and file of the repository and the home, to the byte and the mode. */
  disk() {
    return { ...entriesIn(this.cwd, ""), ...entriesIn(this.home.cwd, "~/") };
  }
}

function entriesIn(folder: string, prefix: string): Record<string, string> {
  const entries = fs.readdirSync(folder).flatMap((name): [string, string][] => {
    const [path, key] = [join(folder, name), prefix + name];
    if (/^\.git\/(?!hooks|info)|\.local$/.test(key)) return [];
    const stats = fs.lstatSync(path);
    if (stats.isSymbolicLink()) return [[key, `link to ${fs.readlinkSync(path)}`]];
    if (stats.isDirectory()) return [[key, "folder"], ...Object.entries(entriesIn(path, `${key}/`))];
    return [[key, `${stats.mode.toString(8)} ${fs.readFileSync(path, "latin1")}`]];
  });
  return Object.fromEntries(entries);
}
