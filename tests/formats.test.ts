import { expect, test } from "vitest";
import { build, check, importDocs, show, status } from "../src/index.ts";
import { Repo } from "./support/repo.ts";
import { filesIn } from "./support/samples.ts";

/** tests/formats/ is frozen, and so are the sample projects that its links point into. Add files; never edit or regenerate one. */
function frozen(version: string) {
  const renamed = (folder: string, name: (path: string) => string) =>
    Object.entries(filesIn(folder)).map(([path, text]) => [name(path), text]);
  const files = [
    // Kept under another name, so that no coding agent takes it for this project's rules.
    ...renamed(`tests/formats/${version}/files`, (path) => path.replace(".md.txt", ".md")),
    ...renamed(`tests/formats/${version}/workspace`, (path) => `.trueup/${path}`),
  ];
  return new Repo().write({ ...filesIn("tests/data/languages"), ...Object.fromEntries(files) });
}

test("version 1 opens whole, and the fingerprints of every language still match", async () => {
  const repo = frozen("v1");
  const stored = repo.snapshot(".trueup");
  expect(repo.json("check")).toMatchObject({ findings: [], links: { clean: 281 } });
  expect(await check({}, repo)).toMatchObject({ findings: [], links: { clean: 281 } });
  expect(await status({}, repo)).toMatchObject({
    intents: 17,
    memories: 2,
    tasks: { open: 1, done: 2 },
    proposedLinks: 1,
  });
  expect(await show({ locator: "task:launch/1" }, repo)).toMatchObject({
    serves: ["int:settings"],
    links: [{ why: "Read it again." }],
  });
  expect(await show({ locator: "mem:d834a9b4b7" }, repo)).toMatchObject({
    statement: "Count units.",
    supersededBy: ["mem:d0976b4f66"],
  });
  await build({}, repo);
  await importDocs({}, repo);
  expect(repo.snapshot(".trueup")).toEqual(stored);
});
