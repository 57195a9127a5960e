// For trying another tool, or a reviewer, on the planted defects:
// npx tsx bench/facts/planted/cli.ts write bosatsu|typescript LINES SEED FOLDER KEY.json
// npx tsx bench/facts/planted/cli.ts score KEY.json FINDINGS.json
import fs from "node:fs";
import { writeFile } from "../../support/folders.ts";
import { printTable } from "../../support/report.ts";
import { generate } from "./generate.ts";
import { findingOf, type KeyEntry, score } from "./score.ts";

const USAGE = "Arguments: write bosatsu|typescript LINES SEED FOLDER KEY.json, or: score KEY.json FINDINGS.json";

function write([language, lines = "", seed = "", folder, keyFile]: string[]): void {
  const isLanguage = language === "bosatsu" || language === "typescript";
  if (!isLanguage || !/^\d+$/.test(lines) || !/^\d+$/.test(seed) || !folder || !keyFile) throw new Error(USAGE);
  if (fs.existsSync(folder) && fs.readdirSync(folder).length > 0) throw new Error(`${folder} is not empty.`);
  const { files, key } = generate({ language, lines: Number(lines), seed: Number(seed) });
  for (const [path, text] of files) writeFile(folder, path, text);
  fs.writeFileSync(keyFile, `${JSON.stringify(key, undefined, 2)}\n`);
}

function scoreFile([keyFile, findingsFile]: string[]): void {
  if (!keyFile || !findingsFile) throw new Error(USAGE);
  const key: KeyEntry[] = JSON.parse(fs.readFileSync(keyFile, "utf8"));
  const given = JSON.parse(fs.readFileSync(findingsFile, "utf8"));
  const findings = given?.cards ?? given;
  if (!Array.isArray(findings)) throw new Error(`${findingsFile} is neither a list of findings nor an agenda.`);
  const { ranks, others } = score(findings.map(findingOf), key);
  printTable(
    `${ranks.size} of ${key.length} defects found; ${others} other findings`,
    key.map(({ id, kinds }) => ({
      defect: id,
      family: kinds[0] ?? "",
      "first finding": ranks.get(id) ?? "**missed**",
    })),
  );
}

const [command, ...rest] = process.argv.slice(2);
try {
  if (command === "write") write(rest);
  else if (command === "score") scoreFile(rest);
  else throw new Error(USAGE);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 2;
}
