import * as trueup from "../../src/index.ts";
import { type Files, Repo } from "../support/repo.ts";

export const SHIPPING = "sym:src/price.ts#shipping";
export const INTENT = ".trueup/intents/rule.md";
export const REACHES = { kind: "reaches", package: "src/price.ts", binding: "shipping", param: "region" };

/** A command that counts its runs, and passes while shipping depends on the region. */
export const TEST = "node test.cjs";

const FILES = {
  "src/price.ts": `const BASE = 5;
export function shipping(weight: number, region: string): number {
  return weight * (region === "eu" ? BASE : 9);
}
`,
  "src/cart.ts": `import { shipping } from "./price.ts";
export const quote = (region: string) => shipping(1, region);
export const total = (weight: number, region: string) => 10 + shipping(weight, region);
`,
  "test.cjs": `const fs = require("node:fs");
fs.appendFileSync("runs.log", "x");
const text = fs.readFileSync("src/price.ts", "utf8");
if (!text.includes('"eu"') || !text.includes("BASE = 5")) {
  for (let i = 0; i < 100; i++) console.log("line " + i);
  console.log("\\x1b[31mexpected 5 for eu\\x1b[0m in " + __filename);
  process.exitCode = 1;
}
`,
};

export async function shop(files: Files = {}, config = "check:\n  factDiff: false\n") {
  const repo = await Repo.with({ ...FILES, ...files });
  return repo.write({ ".trueup/config.yaml": config }).govern(SHIPPING);
}

export const cite = (repo: Repo, request: Omit<Parameters<typeof trueup.evidence>[0], "from">) =>
  trueup.evidence({ from: "int:rule", ...request }, repo);
export const hardCode = (repo: Repo) => repo.edit("src/price.ts", '(region === "eu" ? BASE : 9)', "BASE");
export const refactor = (repo: Repo) => repo.edit("src/price.ts", "return weight *", "return 1 * weight *");
export const runs = (repo: Repo) => (repo.has("runs.log") ? repo.read("runs.log").length : 0);
export const graphFindings = async (repo: Repo) => (await trueup.check({ only: ["graph"] }, repo)).findings;
