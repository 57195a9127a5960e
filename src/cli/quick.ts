import fs from "node:fs";
import { errorCode } from "../model/errors.ts";
import { decodeText } from "../model/text.ts";
import type { Invocation } from "./action.ts";
import type { QuickCall } from "./quick-call.ts";
import type { RespondOptions } from "./skill-outcomes.ts";

export { exercised } from "../system/exercised.ts";

/** `hook` and `statusline` run after every edit, so they skip the argument parser. They always exit 0. */

/** A host writes its input at once. One that leaves the pipe open and silent must not be waited for. */
const INPUT_WAIT_MS = { hook: 2000, statusline: 300 };

export async function runQuick({ words: [name, host = "", event = ""], flags, cwd }: QuickCall): Promise<void> {
  if (name === "hook") {
    const [{ hook }, { briefingText }] = await Promise.all([
      import("../app/hooks/hook.ts"),
      import("../report/briefing.ts"),
    ]);
    write(await hook({ host, event, cwd, readInput: () => readInput(INPUT_WAIT_MS.hook), render: briefingText }));
    return;
  }
  const [{ statusline }, { statuslineText }] = await Promise.all([
    import("../app/statusline.ts"),
    import("../report/statusline.ts"),
  ]);
  const input = parsedOrEmpty(await readInput(INPUT_WAIT_MS.statusline));
  const checksForUpdates = flags.includes("--update-check") || process.env.TRUEUP_UPDATE_CHECK === "1";
  const result = await statusline(input, { cwd, checksForUpdates });
  write(flags.includes("--json") ? JSON.stringify(result) : statuslineText(result));
}

/** An agent waits on `skill respond` at every step of a skill. It prints and exits as the full program does. */
export async function respondQuickly(invocation: Invocation<RespondOptions>): Promise<void> {
  const [{ respondOutcome }, { present }, { printError, tolerateClosedOutput }] = await Promise.all([
    import("./skill-outcomes.ts"),
    import("./action.ts"),
    import("./terminal.ts"),
  ]);
  const asJson = invocation.options.json === true;
  tolerateClosedOutput();
  try {
    await present(await respondOutcome(invocation), asJson);
  } catch (error) {
    printError(error, asJson);
  }
}

function parsedOrEmpty(json: string): object {
  try {
    return Object(JSON.parse(json));
  } catch {
    return {};
  }
}

/** All of standard input, or as much as has come when the wait is over. */
function readInput(waitMs: number): Promise<string> {
  const decoded = (chunks: Buffer[]): string => decodeText(Buffer.concat(chunks))?.text ?? "";
  try {
    const input = fs.fstatSync(0);
    if (input.isCharacterDevice()) return Promise.resolve("");
    if (input.isFile()) return Promise.resolve(decoded([fs.readFileSync(0)]));
  } catch {
    return Promise.resolve("");
  }
  return new Promise((done) => {
    const chunks: Buffer[] = [];
    const finish = (): void => {
      clearTimeout(timer);
      process.stdin.destroy();
      done(decoded(chunks));
    };
    const timer = setTimeout(finish, waitMs);
    process.stdin
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("end", finish)
      .on("error", finish);
  });
}

function write(text: string): void {
  if (text === "") return;
  const bytes = Buffer.from(text.endsWith("\n") ? text : `${text}\n`);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += fs.writeSync(1, bytes, written);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") return;
    }
  }
}
