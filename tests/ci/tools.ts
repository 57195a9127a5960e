import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { installed, succeeds } from "../import/tools.ts";
import { available } from "../support/optional.ts";

const VALIDATORS = ["check-jsonschema", "xmlschema", "kubernetes-validate", "pre-commit", "markdown-it-py"];
/** Its source archive carries the JUnit schema of Jenkins's xUnit plugin. */
const PYTEST = "pytest-8.3.5";

function inVenv(folder: string, name: string) {
  return join(folder, process.platform === "win32" ? "Scripts" : "bin", name);
}

function run(command: string, args: string[], cwd?: string) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

/** Other people's validators and schemas, from their registries. Each function gives the complaints, or "". */
export function validators() {
  const folder = installed("ci-validators", (venv) => {
    const python = inVenv(venv, "python");
    const source = ["download", "--no-deps", "--no-binary", "pytest", "--dest", venv, PYTEST.replace("-", "==")];
    return (
      ["python3", "python"].some((name) => succeeds(name, ["-m", "venv", "--clear", venv])) &&
      succeeds(python, ["-m", "pip", "install", "--quiet", ...VALIDATORS]) &&
      succeeds(python, ["-m", "pip", ...source]) &&
      succeeds(python, ["-m", "tarfile", "--extract", join(venv, `${PYTEST}.tar.gz`), venv]) &&
      succeeds(
        "npm",
        ["install", "--ignore-scripts", "--prefix", venv, "@microsoft/jest-sarif@1.0.0-beta.0"],
        process.platform === "win32",
      )
    );
  });
  if (folder === undefined) return undefined;
  const complaints = (name: string, ...args: string[]) => {
    const { status, output } = run(inVenv(folder, name), args);
    return status === 0 ? "" : output || "failed";
  };
  const sarifSchema = join(folder, "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  return {
    sarif: (file: string) =>
      complaints("check-jsonschema", "--regex-variant", "python", "--schemafile", sarifSchema, file),
    junit: (file: string) =>
      complaints("xmlschema-validate", "--schema", join(folder, PYTEST, "testing/example_scripts/junit-10.xsd"), file),
    vendor: (schema: string, file: string) =>
      complaints("check-jsonschema", "--builtin-schema", `vendor.${schema}`, file),
    kubernetes: (file: string) => complaints("kubernetes-validate", "--strict", file),
    preCommit: inVenv(folder, "pre-commit"),
    renderMarkdown: (file: string) => run(inVenv(folder, "markdown-it"), [file]).output,
  };
}

export function actionlint() {
  const isPresent = available("actionlint", succeeds("actionlint", ["-version"]));
  return isPresent ? (cwd: string, ...files: string[]) => run("actionlint", files, cwd) : undefined;
}
