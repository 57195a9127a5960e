import { type ChildProcess, spawn } from "node:child_process";
import { onTermination } from "./termination.ts";

/**
 * Each line lists the live commands, which each lead a group and a session. Input ends when this process does,
 * however it dies. Programs such as `timeout` make a group of their own, which /proc shows to be in the session.
 */
const WATCHDOG = `scratch=$1 live=
while read -r line; do live=$line; done
for group in $live; do kill -s KILL -- "-$group"; done
[ -z "$live" ] || for file in /proc/[0-9]*/stat; do
  read -r stat < "$file" || continue
  set -- \${stat##*) }
  case " $live " in *" $4 "*) kill -s KILL -- "-$3" ;; esac
done
rm -rf -- "$scratch"`;

/** Sees that commands do not outlive this process, so that a retry never runs beside the attempt before it. */
export class Reaper {
  private readonly leaders = new Set<number>();
  private readonly watchdog: ChildProcess | undefined;
  private readonly withdraw: () => void;

  /** `scratch` is a folder to remove if this process is killed. `onInterrupt` is called on Ctrl-C and its like. */
  constructor(scratch: string, onInterrupt: () => void) {
    this.withdraw = onTermination(() => {
      onInterrupt();
      this.close();
    });
    if (process.platform === "win32") return;
    this.watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "trueup-watchdog", scratch], {
      cwd: "/",
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    // Commands still run without a watchdog.
    this.watchdog.on("error", () => {}).stdin?.on("error", () => {});
    this.watchdog.unref();
  }

  watch(leader: number): void {
    this.leaders.add(leader);
    this.report();
  }

  release(leader: number): void {
    this.leaders.delete(leader);
    this.report();
  }

  close(): void {
    this.withdraw();
    this.watchdog?.stdin?.end();
  }

  private report(): void {
    this.watchdog?.stdin?.write(`${[...this.leaders].join(" ")}\n`);
  }
}
