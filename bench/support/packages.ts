// Pinned packages, fetched once into bench/.work through each ecosystem's own client.
import fs from "node:fs";
import { join } from "node:path";
import { cachedFolder, writeFile } from "./folders.ts";
import { run } from "./process.ts";

/** The files of an npm package, such as `rxjs@7.8.1`. */
export function npmSources(spec: string): Promise<string> {
  return cachedFolder(`npm/${spec}`, async (cwd) => {
    const tarball = (await run({ cwd, argv: ["npm", "pack", "--silent", spec] })).stdout.trim();
    await run({ cwd, argv: ["tar", "-xzf", tarball, "--strip-components=1"] });
    fs.rmSync(join(cwd, tarball));
  });
}

/** The files of a wheel, such as `django==5.2.20`. */
export function pypiSources(spec: string): Promise<string> {
  return cachedFolder(`pypi/${spec}`, (cwd) =>
    run({ cwd, argv: ["python3", "-m", "pip", "install", "--no-deps", "--no-compile", "--target", ".", spec] }),
  );
}

export async function crateSources(name: string, version: string): Promise<string> {
  const folder = await cachedFolder(`crates/${name}@${version}`, async (cwd) => {
    writeFile(cwd, "Cargo.toml", `[package]\nname = "fetch"\n[workspace]\n[dependencies]\n${name} = "=${version}"\n`);
    writeFile(cwd, "src/lib.rs", "");
    await run({ cwd, argv: ["cargo", "vendor", "--respect-source-config"] });
  });
  return join(folder, "vendor", name);
}

/** The files of a Go module whose path is in lower case, such as `github.com/spf13/cobra@v1.8.1`. */
export async function goModuleSources(spec: string): Promise<string> {
  const folder = await cachedFolder(`go/${spec}`, (cwd) =>
    run({ cwd, argv: ["go", "mod", "download", "-modcacherw", spec], env: { GOMODCACHE: cwd } }),
  );
  return join(folder, spec);
}

/** The sources jar of `group:artifact:version`. */
export function mavenSources(spec: string): Promise<string> {
  return cachedFolder(`maven/${spec}`, async (cwd) => {
    await run({ cwd, argv: ["mvn", "-B", "dependency:copy", `-Dartifact=${spec}:jar:sources`, "-DoutputDirectory=."] });
    await run({ cwd, argv: ["jar", "-xf", `${spec.split(":").slice(1).join("-")}-sources.jar`] });
  });
}

/** Installs an npm package by itself, and returns the path of one of its programs. */
export async function npmProgram(spec: string, program: string): Promise<string> {
  const folder = await cachedFolder(`tools/${spec}`, (cwd) =>
    run({ cwd, argv: ["npm", "install", "--prefix", cwd, "--ignore-scripts", "--no-audit", "--no-fund", spec] }),
  );
  return join(folder, "node_modules", ".bin", program);
}

/** Installs a Python package in a virtual environment of its own, and returns the path of one of its programs. */
export async function pythonProgram(spec: string, program: string): Promise<string> {
  const folder = await cachedFolder(`tools/${spec}`, async (cwd) => {
    await run({ argv: ["python3", "-m", "venv", cwd] });
    await run({ argv: [join(cwd, "bin", "pip"), "install", spec] });
  });
  return join(folder, "bin", program);
}
