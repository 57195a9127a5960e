// Prints the outputs of action.yml, from the reports in a folder and the exit code.
import fs from "node:fs";
import { join } from "node:path";

const SEVERITIES = ["NONE", "LOW", "MEDIUM", "HIGH", "CRITICAL"];
const [folder, exitCode] = process.argv.slice(2);

function read(name) {
  try {
    return JSON.parse(fs.readFileSync(join(folder, name), "utf8"));
  } catch {
    return {};
  }
}

const { findings = [] } = read("report.json");
const { worst_severity, rule_ids = [] } = read("agent.json");
const severities = [worst_severity, ...findings.map(({ severity }) => severity)];
const outputs = {
  "exit-code": exitCode,
  "worst-severity": exitCode === "2" ? "ERROR" : (SEVERITIES.findLast((each) => severities.includes(each)) ?? "NONE"),
  "rule-ids": [...new Set([...findings.map(({ rule }) => rule), ...rule_ids])].sort().join(","),
  "report-path": join(folder, "report.json"),
  "reports-folder": folder,
};
for (const [name, value] of Object.entries(outputs)) console.log(`${name}=${value.replace(/[\r\n]/g, " ")}`);
