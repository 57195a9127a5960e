import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { check, intent, link } from "../../src/index.ts";
import { CLI, type Files, Repo } from "../support/repo.ts";

export const CONFIG = ".trueup/config.yaml";
export const CLAIMS = ".trueup/claims/prices.json";

export const CART = `def is_full(lines):
    return len(lines) >= 50


def weight(lines, packing):
    return sum(line.grams for line in lines) + packing
`;

export const PRICES = `package Shop/Prices

export total, shipping

def shipping(region: Int) -> Int:
  region.times(3)

def total(net: Int, region: Int) -> Int:
  net.add(shipping(region))
`;

export const claims = (...list: object[]) => JSON.stringify({ claims: list }, null, 2);
export const REACHES = { kind: "reaches", package: "Shop/Prices", binding: "total", param: "region" };

/** A git repository with `int:limit` on `is_full` and `int:weight` on `weight`, not yet committed. */
export async function shop(files: Files = {}) {
  const repo = await Repo.with({ "cart.py": CART }, { git: true });
  for (const [slug, symbol] of [
    ["limit", "is_full"],
    ["weight", "weight"],
  ]) {
    await intent({ slug, statement: `The ${slug} is as agreed.` }, repo);
    await link({ from: slug, to: [`sym:cart.py#${symbol}`] }, repo);
  }
  return repo.write(files);
}

/** Commits what there is to main, and starts a branch. */
export function branch(repo: Repo) {
  repo.commit().git("checkout", "-q", "-b", "work");
  return repo;
}

export const since = (repo: Repo) => check({ since: "main" }, repo);
export const rules = ({ findings }: { findings: { rule: string; subject?: string }[] }) =>
  findings.map(({ rule, subject }) => `${rule} ${subject}`);

const AGENT = `import fs from "node:fs";
fs.appendFileSync("starts.log", process.argv[2] + "\\n");
const messages = [{ role: "user", content: fs.readFileSync("prompts/" + process.argv[2] + ".txt", "utf8") }];
const headers = { "content-type": "application/json" };
const body = JSON.stringify({ model: "m", messages });
await (await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", headers, body })).text();
`;

/** Records a scenario for each name, against a model on loopback. Each sends prompts/NAME.txt, and logs its start. */
export async function record(repo: Repo, ...names: string[]) {
  const answer = { choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: "Done." } }] };
  const server = createServer((request, response) => {
    request
      .resume()
      .on("end", () => response.setHeader("content-type", "application/json").end(JSON.stringify(answer)));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const env = { ...process.env, OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
  repo.write({ "agent.mjs": AGENT, ".gitignore": "starts.log\n" });
  for (const name of names) {
    if (!repo.has(`prompts/${name}.txt`)) repo.write({ [`prompts/${name}.txt`]: `Please ${name}.\n` });
    const args = [CLI, "agent", "record", "--name", name, "--", "node", "agent.mjs", name];
    await promisify(execFile)(process.execPath, args, { cwd: repo.cwd, env });
  }
  return repo.write({ "starts.log": "" });
}
