import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Shop, type Trueup } from "../../scripts/story.ts";
import { CLI, started } from "./browser.ts";

const EXAMPLES = fileURLToPath(new URL("../../examples", import.meta.url));
const CONFIG = `version: 1
facts:
  specs: [stock/racy.ts]
agent:
  tools: { lookup_order: read, refund: write }
`;

/** The shop after the edit that hard-codes a price, with something for every view to show. The caller removes it. */
export async function showcase(): Promise<string> {
  const folder = join(fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "trueup-ui-"))), "shop");
  const trueup: Trueup = (expected, args, env) => {
    const options = { cwd: folder, env: { ...process.env, ...env }, encoding: "utf8" } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
    if (status !== expected) throw new Error(`trueup ${args.join(" ")} exited ${status}: ${stdout}${stderr}`);
    return stdout;
  };
  const shop = new Shop(folder);
  await shop.writeBeliefs(trueup);
  trueup(0, ["remember", "Keep prices in cents.", "--why", "Sums of floats round badly.", "--about", "shippingFee"]);
  trueup(0, [
    "plan",
    "regions",
    "--task",
    "Price Europe",
    "--task",
    "Show the fee in the cart",
    "--serves",
    "shipping",
  ]);
  shop.hardCodeThePrice();

  const { run_id, request } = JSON.parse(trueup(0, ["skill", "run", "resolve-drift", "--json"]));
  const answer = ["--result-json", JSON.stringify({ action: "confirm", reason: "A flat fee is simpler." })];
  trueup(0, [
    "skill",
    "respond",
    run_id,
    "--skill",
    "resolve-drift",
    "--sequence",
    String(request.sequence),
    ...answer,
  ]);

  fs.cpSync(join(EXAMPLES, "facts/lost-update/typescript"), join(folder, "stock"), { recursive: true });
  fs.writeFileSync(join(folder, ".trueup/config.yaml"), CONFIG);
  for (const file of ["agent.mjs", "prompt.md"])
    fs.copyFileSync(join(EXAMPLES, "support-agent", file), join(folder, file));
  const model = await started([join(EXAMPLES, "support-agent/model.mjs"), "0"], folder);
  try {
    const env = { OPENAI_BASE_URL: model.line, OPENAI_API_KEY: "unused" };
    trueup(0, ["agent", "record", "--name", "refund", "--", "node", "agent.mjs"], env);
    trueup(1, ["agent", "diff", "refund", "--model", "hasty"], env);
  } finally {
    model.child.kill();
  }
  return folder;
}
