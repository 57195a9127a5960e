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

const trueup: Trueup = (expectedExit, args, env) => {
  console.log(`\n$ ${command(...args)}`);
  const { status, stdout } = spawnSync(process.execPath, [cli, ...args], {
    cwd: shop.folder,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  process.stdout.write(stdout);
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
