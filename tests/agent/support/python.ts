import { join } from "node:path";
import { installed, succeeds } from "../../import/tools.ts";

const PACKAGES = ["openai==3.76.1", "httpx==0.29.0", "requests==2.34.2", "aiohttp==3.14.5"];

/** A Python with the HTTP libraries that agents use. */
export function agentPython() {
  const python = (venv: string) => join(venv, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  const venv = installed(
    `python-${PACKAGES[0]?.replace("==", "-")}`,
    (folder) =>
      ["python3", "python"].some((name) => succeeds(name, ["-m", "venv", "--clear", folder])) &&
      succeeds(python(folder), ["-m", "pip", "install", "--quiet", ...PACKAGES]),
  );
  return venv && python(venv);
}
