import fs from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./repo.ts";

/** Every file below a folder of the project, by its path there. */
export function filesIn(folder: string): Record<string, string> {
  const root = join(PROJECT, folder);
  const files = fs
    .readdirSync(root, { recursive: true, encoding: "utf8" })
    .filter((file) => fs.statSync(join(root, file)).isFile());
  return Object.fromEntries(
    files.sort().map((file) => [file.replaceAll("\\", "/"), fs.readFileSync(join(root, file), "utf8")]),
  );
}

export function sampleProject(language: string) {
  return filesIn(`tests/data/languages/${language}`);
}
