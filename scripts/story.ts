import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Runs trueup in the copy of the shop, and gives what it printed. Any other exit code is an error. */
export type Trueup = (expectedExit: number, args: string[], env?: Record<string, string>) => string;

const SHOP = fileURLToPath(new URL("../examples/shop", import.meta.url));
const SHIPPING = "src/shipping.js";
const [BY_REGION, HARD_CODED] = ["CENTS_BY_REGION[region]", "490"];

/** A copy of examples/shop, and the edits that the story makes to it. */
export class Shop {
  constructor(readonly folder: string) {
    fs.cpSync(SHOP, folder, { recursive: true });
  }

  /** Records the assistant against its scripted model, and ties an intent to the code, a claim and that scenario. */
  async writeBeliefs(trueup: Trueup): Promise<void> {
    trueup(0, ["init"]);
    const model = spawn(process.execPath, ["agent/scripted-model.js"], {
      cwd: this.folder,
      stdio: ["ignore", "pipe", "inherit"],
    });
    try {
      const address = String((await once(model.stdout, "data"))[0]).trim();
      const env = { OPENAI_BASE_URL: address, OPENAI_API_KEY: "unused" };
      trueup(0, ["agent", "record", "--name", "quote", "--", "node", "agent/main.js"], env);
    } finally {
      model.kill();
    }
    trueup(0, ["link", "scenario:quote", "agent/prompt.md", "agent/tools.js#quoteShipping"]);
    trueup(0, ["intent", "shipping", "-s", "What shipping costs depends on the region."]);
    trueup(0, ["link", "int:shipping", `${SHIPPING}#shippingFee`]);
    trueup(0, ["evidence", "int:shipping", "--claim", "region-sets-the-fee", "--scenario", "quote"]);
    this.commit();
  }

  hardCodeThePrice(): void {
    this.edit(`return ${BY_REGION}`, `return ${HARD_CODED}`);
  }

  mendThePrice(): void {
    this.edit(`return ${HARD_CODED}`, `return ${BY_REGION}`);
  }

  private edit(from: string, to: string): void {
    const file = join(this.folder, SHIPPING);
    fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(from, to));
  }

  /** Where git is installed. Without it, a finding may lack its diff. */
  private commit(): void {
    const identity = ["-c", "user.name=Shop", "-c", "user.email=shop@example.com", "-c", "commit.gpgsign=false"];
    for (const args of [["init"], ["add", "--all"], ["commit", "--no-verify", "--message", "Write the beliefs down"]])
      spawnSync("git", [...identity, ...args], { cwd: this.folder, stdio: "ignore" });
  }
}

/** Answers the request that `printed` ends with, as the coding agent would. */
function resolve(trueup: Trueup, printed: string, answer: { action: string; reason: string }): string {
  const [, run = "", sequence = ""] = /skill respond (\S+) .*--sequence (\d+)/.exec(printed) ?? [];
  return trueup(0, [
    "skill",
    "respond",
    run,
    "--skill",
    "resolve-drift",
    "--sequence",
    sequence,
    "--result-json",
    JSON.stringify(answer),
  ]);
}

/** One plausible edit, caught by all four parts. Gives what the important steps printed. */
export async function tellStory(shop: Shop, trueup: Trueup, chapter: (title: string) => void) {
  chapter("Record the shop's assistant, and write down what must stay true, with its evidence");
  await shop.writeBeliefs(trueup);
  trueup(0, ["check"]);

  chapter(`An edit hard-codes the price: \`return ${BY_REGION}\` becomes \`return ${HARD_CODED}\``);
  shop.hardCodeThePrice();
  const check = trueup(1, ["check"]);

  chapter("A coding agent runs resolve-drift, and tries to confirm the edit instead of fixing it");
  const started = trueup(0, ["skill", "run", "resolve-drift"]);
  const confirmed = resolve(trueup, started, { action: "confirm", reason: "A flat fee is simpler." });

  chapter("It restores the prices, and only now does the skill complete");
  shop.mendThePrice();
  const fixed = resolve(trueup, confirmed, { action: "fix", reason: "The fee follows the region again." });
  trueup(0, ["check"]);
  return { check, confirmed, fixed };
}
