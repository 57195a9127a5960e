// Shows the main job on a scratch copy of examples/shop: npm start
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { command } from "../src/model/wording.ts";
import { Shop, type Trueup, tellStory } from "./story.ts";

const cli = fileURLToPath(new URL("../dist/cli/trueup.js", import.meta.url));
const shop = new Shop(fs.mkdtempSync(join(tmpdir(), "trueup-demo-")));

/** A skill's step is written for a coding agent. A person wants its state, and why it was sent back. */
function abridged(step: string): string {
  const context = /^Context: (.*)$/m.exec(step)?.[1];
  if (context === undefined) return step;
  const { finding, sentBack } = JSON.parse(context);
  const why = sentBack === undefined ? "" : `Sent back: ${sentBack.split("\n")[0]}\n`;
  return `${step.split("\n")[0]}\n${why}It asks the agent to fix, confirm or supersede: ${finding.message}\n`;
}

const trueup: Trueup = (expectedExit, args, env) => {
  console.log(`\n$ ${command(...args)}`);
  const { status, stdout } = spawnSync(process.execPath, [cli, ...args], {
    cwd: shop.folder,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  process.stdout.write(args[0] === "skill" ? abridged(stdout) : stdout);
  if (status !== expectedExit) throw new Error(`That should have exited ${expectedExit}, not ${status}.`);
  if (status !== 0) console.log(`(exit code ${status})`);
  return stdout;
};

let chapters = 0;
try {
  await tellStory(shop, trueup, (title) => console.log(`\n=== ${++chapters}. ${title}`));
} finally {
  fs.rmSync(shop.folder, { recursive: true, force: true });
}
