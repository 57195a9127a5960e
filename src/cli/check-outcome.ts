import { resolve } from "node:path";
import type { CheckResult } from "../app/gate/result.ts";
import type { CiFormat } from "../report/formats/index.ts";
import { VERSION } from "../system/build-id.ts";
import type { Invocation, Outcome } from "./action.ts";
import { showStatus } from "./terminal.ts";

type Format = "text" | "json" | CiFormat;
export const FORMATS: readonly Format[] = ["text", "json", "sarif", "junit", "markdown", "github", "html"];

export interface ReportOptions {
  format?: Format;
  output?: string;
}

/** Windows PowerShell reads a program's output in the console's code page, and `>` would save any other letter garbled. */
function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

async function rendered(format: Format, result: CheckResult): Promise<string> {
  if (format === "json") return JSON.stringify(result);
  const { checkText, summaryLines } = await import("../report/findings.ts");
  if (format === "text") return (await import("../report/layout.ts")).printable(checkText(result));
  const { render } = await import("../report/formats/index.ts");
  return render(format, { result, summary: summaryLines(result), version: VERSION });
}

export async function reported(
  result: CheckResult,
  { options, environment }: Invocation<ReportOptions>,
): Promise<Outcome> {
  const { output, format = options.json ? "json" : "text" } = options;
  if (output === undefined) options.json ||= format === "json";
  else {
    const path = resolve(environment.cwd, output);
    const { writeOutput } = await import("../system/atomic-write.ts");
    writeOutput(path, `${await rendered(format, result)}\n`);
  }
  // The report may be on its way to a file, and a log that shows only a failed exit explains nothing.
  if (result.error && !options.json) showStatus(`error: ${result.error.message}\n${result.error.hint}`);
  const shown = output === undefined ? format : "text";
  return {
    result,
    json: async () => (result.shard ? asciiJson(result) : undefined),
    ok: result.ok,
    couldNotRun: result.error !== undefined,
    text: () => rendered(shown, result),
    isEscaped: shown !== "text",
  };
}
