import { spawn } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const CLI = fileURLToPath(new URL("../../dist/cli/trueup.js", import.meta.url));

export const CHROMIUM =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
    .find((path) => fs.existsSync(path));

export function launch() {
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts a program, and gives the first line that it prints. */
export async function started(args: string[], cwd: string) {
  const child = spawn(process.execPath, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const ended = new Promise((done) => child.on("exit", done));
  for await (const line of createInterface(child.stdout)) return { child, ended, line };
  throw new Error(`${args.join(" ")} printed nothing.`);
}

export async function startUi(cwd: string, ...args: string[]) {
  const { line, ...running } = await started([CLI, "ui", "--json", ...args], cwd);
  const url: string = JSON.parse(line).url;
  const { origin, searchParams } = new URL(url);
  const token = searchParams.get("token");
  const ask = async (name: string, input: unknown = {}) => {
    const init = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(input) };
    return JSON.parse(await (await fetch(`${origin}/api/${name}`, init)).text());
  };
  const stop = () => {
    running.child.kill("SIGINT");
    return running.ended;
  };
  return { url, origin, token, ask, stop };
}
