import fs from "node:fs";
import { join } from "node:path";
import { cachedFolder } from "../support/folders.ts";
import { attempt, run } from "../support/process.ts";

const PLATFORMS = ["manylinux1_x86_64", "manylinux2010_x86_64", "manylinux2014_x86_64"];
const PYTHONS = ["3.8", "3.6"];

/** A release from PyPI, unpacked and never installed: its wheel, or its source archive if it has none. */
export function releaseSources(spec: string): Promise<string> {
  return cachedFolder(`releases/${spec}`, async (cwd) => {
    const download = ["python3", "-m", "pip", "download", "--no-deps", "--dest", ".", spec];
    const wheel = ["--only-binary=:all:", ...PLATFORMS.flatMap((platform) => ["--platform", platform])];
    for (const python of PYTHONS)
      if ((await attempt({ cwd, argv: [...download, ...wheel, "--python-version", python] })).status === 0) break;
    if (fs.readdirSync(cwd).length === 0) await run({ cwd, argv: download });
    const [archive = ""] = fs.readdirSync(cwd);
    const unpack = archive.endsWith(".whl")
      ? ["python3", "-m", "zipfile", "--extract", archive, "."]
      : ["tar", "-xzf", archive, "--strip-components=1"];
    await run({ cwd, argv: unpack });
    fs.rmSync(join(cwd, archive));
  });
}
