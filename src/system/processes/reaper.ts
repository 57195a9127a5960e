import { type ChildProcess, spawn } from "node:child_process";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Each line lists the live groups. Input ends when this process does, however it dies. */
const WATCHDOG = `while read -r line; do live=$line; done
for group in $live; do kill -s KILL -- "-$group"; done
rm -rf -- "$1"`;

/** Sees that commands do not outlive this process, so that a retry never runs beside the attempt before it. */
export class Reaper {
  private readonly leaders = new Set<number>();
  private readonly watchdog: ChildProcess | undefined;

  /** `scratch` is a folder to remove if this process is killed. `onInterrupt` is called on Ctrl-C and its like. */
  constructor(
    scratch: string,
    private readonly onInterrupt: () => void,
  ) {
    for (const signal of SIGNALS) process.on(signal, this.onSignal);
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
    for (const signal of SIGNALS) process.off(signal, this.onSignal);
    this.watchdog?.stdin?.end();
  }

  private report(): void {
    this.watchdog?.stdin?.write(`${[...this.leaders].join(" ")}\n`);
  }

  private readonly onSignal = (signal: NodeJS.Signals): void => {
    this.onInterrupt();
    this.close();
    // Die of the signal, as without this handler, unless a program that embeds us handles it too.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
}
