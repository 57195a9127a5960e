import fs from "node:fs";
import { errorCode } from "../model/errors.ts";
import { parsedJson } from "../model/json.ts";
import { decodeText } from "../model/text.ts";
import { readHostInput } from "../system/host-input.ts";
import type { QuickCall } from "./quick-call.ts";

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
  const input: object = Object(parsedJson(await readInput(INPUT_WAIT_MS.statusline).catch(() => "")));
  const checksForUpdates = flags.includes("--update-check") || process.env.TRUEUP_UPDATE_CHECK === "1";
  const result = await statusline(input, { cwd, checksForUpdates });
  write(flags.includes("--json") ? JSON.stringify(result) : statuslineText(result));
}

async function readInput(waitMs: number): Promise<string> {
  return decodeText(await readHostInput(waitMs))?.text ?? "";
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
