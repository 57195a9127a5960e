import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { install } from "../../src/app/install/install.ts";
import { Repo } from "../support/repo.ts";
import { IS_POSIX, Machine } from "./machine.ts";

const HOOK = ".git/hooks/post-commit";
const CODE = { "a.py": "def fresh():\n    return 1\n" };
const NODE_HOOK = '#!/usr/bin/env node\nrequire("fs").writeFileSync("ran", "");\n';

function script(repo: Repo, file: string, text: string, mode = 0o755) {
  fs.chmodSync(repo.write({ [file]: text }).path(file), mode);
}

/** Whether a commit brings the graph of the workspace in `folder` up to date. */
function commitRefreshes(repo: Repo, folder = ".") {
  const graph = `${folder}/.trueup/graph.json`;
  repo.write({ [graph]: "{}", [`${folder}/a.py`]: CODE["a.py"] }).commit();
  const isRefreshed = repo.read(graph).includes("#fresh");
  repo.remove(graph);
  return isRefreshed;
}

describe.runIf(IS_POSIX)("the post-commit hook", () => {
  test.each<[string, (machine: Machine) => void, boolean]>([
    ["no hook", () => {}, false],
    ["one that exits", (machine) => script(machine, HOOK, "#!/bin/sh\nset -eu\ntouch ran\nexit 0"), true],
    ["one that ends in exec", (machine) => script(machine, HOOK, "#!/usr/bin/env bash\nexec touch ran\n"), true],
    ["one with no #! line", (machine) => script(machine, HOOK, "touch ran\n"), true],
    ["one in JavaScript", (machine) => script(machine, HOOK, NODE_HOOK), true],
    ["one that is turned off", (machine) => script(machine, HOOK, "#!/bin/sh\ntouch ran\n", 0o644), false],
    [
      "a link to a script",
      (machine) => {
        script(machine, "tools/hook", "#!/bin/sh\ntouch ran\n");
        fs.symlinkSync("../../tools/hook", machine.path(HOOK));
      },
      true,
    ],
    [
      "core.hooksPath",
      (machine) => {
        script(machine, "my hooks/post-commit", "#!/bin/sh\ntouch ran\n");
        machine.git("config", "core.hooksPath", "my hooks");
      },
      true,
    ],
    [
      "core.hooksPath outside the repository",
      (machine) => machine.git("config", "core.hooksPath", machine.home.path("hooks")),
      false,
    ],
    [
      "husky",
      (machine) => {
        script(machine, ".husky/_/post-commit", '#!/bin/sh\nsh -e "$(dirname "$0")/../post-commit"\n');
        machine.write({ ".husky/post-commit": "touch ran\n" }).git("config", "core.hooksPath", ".husky/_");
      },
      true,
    ],
  ])("works beside %s, and leaves no trace", async (_, prepare, otherRuns) => {
    const machine = new Machine(CODE, "checkout");
    prepare(machine);
    const before = machine.disk();
    await machine.install("git");
    expect((await machine.install("git")).changes).toEqual([]);
    expect(await machine.problems()).toEqual([]);
    expect(commitRefreshes(machine)).toBe(true);
    expect(machine.has("ran")).toBe(otherRuns);
    fs.rmSync(machine.path("ran"), { force: true });
    await machine.uninstall();
    expect(machine.disk()).toEqual(before);
  });

  test("installed from a linked work tree, it serves both", async () => {
    const machine = new Machine(CODE);
    const tree = new Repo();
    machine.commit().git("worktree", "add", "-q", "--detach", tree.cwd);
    await install.run({ hosts: ["git"] }, tree);
    expect([commitRefreshes(tree), commitRefreshes(machine)]).toEqual([true, true]);
  });

  test("each workspace below the top has its own line", async () => {
    const machine = new Machine({ "one $x/a.py": "", "two/a.py": "" });
    for (const folder of ["one $x", "two"]) await install.run({ hosts: ["git"] }, { cwd: machine.path(folder) });
    expect([commitRefreshes(machine, "one $x"), commitRefreshes(machine, "two")]).toEqual([true, true]);
  });

  test("a hook that reads its own name is not renamed", async () => {
    const machine = new Machine();
    script(machine, HOOK, "#!/usr/bin/env ruby\nrun File.basename($PROGRAM_NAME)\n");
    await expect(machine.install("git")).rejects.toThrow("may depend on its own name");
  });

  test("one that has lost its mode is reported and repaired", async () => {
    const machine = new Machine();
    await machine.install("git");
    fs.chmodSync(machine.path(HOOK), 0o644);
    expect(await machine.problems()).toEqual(["git: Incomplete: post-commit hook."]);
    await machine.install("git");
    expect(commitRefreshes(machine)).toBe(true);
  });
});

test("without a repository it says so", async () => {
  await expect(new Machine().remove(".git").install("git")).rejects.toThrow("not in a git repository");
});
