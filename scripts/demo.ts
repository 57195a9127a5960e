// Shows the main job on a scratch copy of examples/shop: npm start
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { format } from "prettier";
import { command } from "../src/model/wording.ts";

const cli = fileURLToPath(new URL("../dist/cli/trueup.js", import.meta.url));
const shop = fs.mkdtempSync(join(tmpdir(), "trueup-demo-"));

function step(title: string): void {
  console.log(`\n=== ${title}`);
}

function trueup(expectedExit: number, ...args: string[]): void {
  console.log(`\n$ ${command(...args)}`);
  const { status } = spawnSync(process.execPath, [cli, ...args], {
    cwd: shop,
    stdio: ["ignore", "inherit", "inherit"],
  });
  if (status !== expectedExit) throw new Error(`That should have exited ${expectedExit}, not ${status}.`);
  if (status !== 0) console.log(`(exit code ${status})`);
}

async function editSources(change: (source: string) => string | Promise<string>): Promise<void> {
  for (const name of fs.readdirSync(join(shop, "src"))) {
    const file = join(shop, "src", name);
    fs.writeFileSync(file, await change(fs.readFileSync(file, "utf8")));
  }
}

try {
  fs.cpSync(fileURLToPath(new URL("../examples/shop", import.meta.url)), shop, { recursive: true });

  step("1. Write down what must stay true, and link it to the code");
  trueup(0, "init");
  trueup(0, "intent", "cart-limit", "-s", "A cart holds at most 50 lines.");
  trueup(0, "link", "int:cart-limit", "sym:src/cart.ts#Cart.add");
  trueup(0, "check");

  step("2. Prettier changes quotes, semicolons, parentheses and wrapping: silent");
  await editSources((source) => format(source, { parser: "typescript", printWidth: 50 }));
  trueup(0, "check");

  step("3. Cart.add is renamed to Cart.addLine: followed");
  await editSources((source) => source.replace("add(", "addLine("));
  trueup(0, "drift");
  trueup(0, "build");

  step("4. The comparison is rewritten: drift");
  await editSources((source) => source.replace("length >= MAX_LINES", "length + 1 > MAX_LINES"));
  trueup(1, "check");

  step("5. The intent still holds, so confirm it");
  trueup(0, "confirm", "int:cart-limit", "--why", "The same limit, written another way.");
  trueup(0, "check");
} finally {
  fs.rmSync(shop, { recursive: true, force: true });
}
