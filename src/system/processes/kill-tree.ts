import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { ifPossible } from "../files.ts";

/** The first line of a watchdog's script. */
export const WATCHDOG_MARK = ": trueup-watchdog";

interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** Known only on Linux. */
  session: number;
}

function processTable(): ProcessRow[] {
  const row = ([pid, parent, group, session]: (string | undefined)[]): ProcessRow => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: Number(session),
  });
  if (process.platform !== "linux") {
    const { stdout } = spawnSync("ps", ["-A", "-o", "pid=,ppid=,pgid="], { encoding: "utf8" });
    return (stdout ?? "").split("\n").map((line) => row(line.trim().split(/\s+/)));
  }
  // Slim containers have no `ps`.
  const pids = (ifPossible(() => fs.readdirSync("/proc")) ?? []).filter((name) => /^\d+$/.test(name));
  return pids.map((pid) => {
    const stat = ifPossible(() => startOf(`/proc/${pid}/stat`)) ?? "";
    const [, parent, group, session] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return row([pid, parent, group, session]);
  });
}

/** Room for a process's id and name, and the fields that follow them. */
const statBytes = Buffer.allocUnsafe(256);

/** `readFileSync` takes a new buffer of 64 KiB for each file of /proc, and reads it twice. */
function startOf(path: string): string {
  const descriptor = fs.openSync(path, "r");
  try {
    return statBytes.toString("latin1", 0, fs.readSync(descriptor, statBytes));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** The watchdog of a trueup among the descendants is spared: it cleans up after that one, and then ends. */
function isWatchdog(pid: number): boolean {
  const command =
    process.platform === "linux"
      ? ifPossible(() => fs.readFileSync(`/proc/${pid}/cmdline`, "latin1").replaceAll("\0", " "))
      : spawnSync("ps", ["-o", "command=", "-p", String(pid)], { encoding: "utf8" }).stdout;
  return command?.startsWith(`/bin/sh -c ${WATCHDOG_MARK}`) === true;
}

/** Kills a child, the process group and session that it leads if any, and descendants that have left them. */
export function killTree(root: number): void {
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/pid", String(root), "/t", "/f"], { windowsHide: true });
    return;
  }
  const table = processTable();
  const doomed = new Set([root]);
  // A set's iterator also visits what is added on the way.
  for (const ancestor of doomed)
    for (const { pid, parent, group, session } of table)
      if ([parent, group, session].includes(ancestor) && !(pid === group && isWatchdog(pid))) doomed.add(pid);
  for (const pid of doomed) {
    ifPossible(() => process.kill(-pid, "SIGKILL"));
    ifPossible(() => process.kill(pid, "SIGKILL"));
  }
}
