import fs from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { PROJECT } from "./repo.ts";

/** Whether tests that need something outside the repository can run. Without it they are skipped, and in CI they fail. */
export function available(what: string, isPresent: boolean) {
  if (isPresent) return true;
  test(`needs ${what}`, (context) => {
    if (process.env.CI === "true") throw new Error(`${what} is missing.`);
    context.skip(`${what} is missing.`);
  });
  return false;
}

/** The path of a file in the shared test data, if it is there. */
export function sharedFile(name: string) {
  const path = join(PROJECT, "../shared/data", name);
  return available(`../shared/data/${name}`, fs.existsSync(path)) ? path : undefined;
}
