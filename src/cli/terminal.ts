import fs from "node:fs";
import { asTrueupError, errorCode } from "../model/errors.ts";
import { printable } from "../report/layout.ts";
import { highlighted, wantsColour } from "./colour.ts";

export const EXIT = { holds: 0, failed: 1, couldNotRun: 2 } as const;

const BAR_WIDTH = 30;
const REDRAW_MS = 80;

export function print(text: string): void {
  write(process.stdout, text);
}

function write(stream: NodeJS.WriteStream, text: string): void {
  stream.write(`${wantsColour(stream) ? highlighted(printable(text)) : printable(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, undefined, process.stdout.isTTY ? 2 : undefined)}\n`);
}

export function printError(error: unknown, asJson: boolean): void {
  const { code, message, hint } = asTrueupError(error);
  if (process.env.TRUEUP_DEBUG) console.error(error);
  if (asJson) printJson({ error: { code, message, hint } });
  else write(process.stderr, `error: ${message}\n${hint}`);
  process.exitCode = EXIT.couldNotRun;
}

/** A reader that stops early, as `head` does, is no failure, and must not turn a failed check into a pass. A full disk is one. */
export function tolerateClosedOutput(): void {
  // Node writes to a file once, and does not notice when only a part was taken.
  if (fs.fstatSync(1).isFile())
    process.stdout._write = (chunk: Buffer, _encoding, done) => {
      try {
        fs.writeFileSync(1, chunk);
        done();
      } catch (error) {
        done(error as Error);
      }
    };
  process.stdout.on("error", (error) => {
    if (errorCode(error) === "EPIPE") return;
    error.message = `The output could not be written (${error.message.split(",")[0]}).`;
    printError(error, false);
  });
  // There is nowhere left to report this, and an unheard error would exit 1, as a failed check does.
  process.stderr.on("error", () => {});
}

/** A bar on a terminal, once the work has taken long enough to notice. Elsewhere, nothing. */
export function progressBar(): ((done: number, total: number) => void) | undefined {
  if (!process.stderr.isTTY) return undefined;
  let nextDraw = Date.now() + 2 * REDRAW_MS;
  return (done, total) => {
    if (done < total && Date.now() < nextDraw) return;
    nextDraw = Date.now() + REDRAW_MS;
    const bar = "#".repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, "-");
    if (done < total) showStatus(`Indexing [${bar}] ${done}/${total}`, { isPassing: true });
    else clearStatus();
  };
}

let passingWidth = 0;

/** A passing line is drawn only on a terminal, where the next one replaces it. */
export function showStatus(line: string, { isPassing } = { isPassing: false }): void {
  clearStatus();
  if (!isPassing) write(process.stderr, line);
  else if (process.stderr.isTTY) {
    const shown = printable(line)
      .replaceAll("\n", " ")
      .slice(0, (process.stderr.columns || 80) - 1);
    process.stderr.write(shown);
    passingWidth = shown.length;
  }
}

/** With spaces, which a terminal that knows no escape codes understands too. */
export function clearStatus(): void {
  if (passingWidth > 0) process.stderr.write(`\r${" ".repeat(passingWidth)}\r`);
  passingWidth = 0;
}

export async function askYesOrNo(question: string): Promise<boolean> {
  const { createInterface } = await import("node:readline/promises");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
