import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as trueup from "../../src/index.ts";
import { LogWriter, readLog } from "../../src/store/log/event-log.ts";
import { moveFile, writeAtomically } from "../../src/system/atomic-write.ts";
import { CLI, Repo } from "../support/repo.ts";

const systemError = (code: string) => Object.assign(new Error(`${code}: refused, write`), { code, syscall: "write" });

function spied<Name extends "writeFileSync" | "renameSync">(name: Name) {
  const spy = vi.spyOn(fs, name);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test("a line that a full disk tore is gone when the next is appended", () => {
  const path = new Repo().path("log.jsonl");
  const log = new LogWriter(path);
  log.append("first", "{}");
  spied("writeFileSync").mockImplementationOnce((descriptor) => {
    fs.writeSync(descriptor as number, '{"seq":2,');
    throw systemError("ENOSPC");
  });
  expect(() => log.append("lost", "{}")).toThrow(`${path} could not be written (ENOSPC: refused).`);
  log.append("second", "{}");
  log.close();
  expect(readLog(path).events.map(({ type }) => type)).toEqual(["first", "second"]);
});

test.for(["EPERM", "EACCES", "EBUSY"])("on Windows, a rename outlasts a passing %s", (code) => {
  const repo = new Repo().write({ a: "new" });
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("win32");
  onTestFinished(() => platform.mockRestore());
  spied("renameSync").mockImplementationOnce(() => {
    throw systemError(code);
  });
  moveFile(repo.path("a"), repo.path("b"));
  expect(repo.read("b")).toBe("new");
});

test("a file is replaced though .local is on another file system, and what a crash left long ago is swept", async () => {
  const [old, recent] = [".trueup/.local/tmp/.trueup-1-a.tmp", ".trueup/.local/tmp/.trueup-2-a.tmp"];
  const repo = (await Repo.with({ "a.txt": "old" })).write({ [old]: "", [recent]: "" });
  fs.utimesSync(repo.path(old), 1, 1);
  spied("renameSync").mockImplementationOnce(() => {
    throw systemError("EXDEV");
  });
  writeAtomically(repo.path("a.txt"), "new");
  expect(repo.read("a.txt")).toBe("new");
  expect(fs.readdirSync(repo.path(".trueup/.local/tmp"))).toEqual([".trueup-2-a.tmp"]);
  expect(fs.readdirSync(repo.cwd).sort()).toEqual([".trueup", "a.txt"]);
});

test("a hook that a killed install had moved aside is called again, or put back", async () => {
  const repo = await Repo.with({}, { git: true });
  const [hook, script] = [".git/hooks/post-commit", "#!/usr/bin/env python3\n"];
  fs.chmodSync(repo.write({ [hook]: script }).path(hook), 0o755);
  await trueup.install({ hosts: ["git"] }, repo);
  const wrapper = repo.read(hook);
  await trueup.install({ hosts: ["git"] }, repo.remove(hook));
  expect(repo.read(hook)).toBe(wrapper);
  await trueup.uninstall({}, repo.remove(hook));
  expect(repo.read(hook)).toBe(script);
});

describe.runIf(process.platform === "linux")("output", () => {
  const functions = Array.from({ length: 100 }, (_, index) => `def f${index}(): pass\n`).join("");
  const shell = (repo: Repo, line: string) =>
    spawnSync("sh", ["-c", `trueup() { "$0" "$CLI" "$@"; }; ${line}`, process.execPath], {
      cwd: repo.cwd,
      encoding: "utf8",
      env: { ...process.env, CLI },
    });

  test.for([
    ["ulimit -f 1; trueup symbols --json > out", "EFBIG"],
    ["trueup check > /dev/full", "ENOSPC"],
  ])("that is cut short is an error: %s", async ([line, code]) => {
    const { status, stderr } = shell(await Repo.with({ "a.py": functions }), line);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`The output could not be written (${code}`)]);
  });

  test("goes into a named pipe and through a link, and replaces neither", async () => {
    const repo = await Repo.with({ "a.py": "def f(): pass\n", "real.json": "" });
    shell(repo, "mkfifo pipe; ln -s real.json link; timeout 60 cat pipe > copy & trueup export -o pipe; wait");
    await trueup.exportGraph({ output: "link" }, repo);
    expect(fs.statSync(repo.path("pipe")).isFIFO()).toBe(true);
    for (const file of ["copy", "real.json"]) expect(repo.read(file)).toContain("sym:a.py#f");
  });
});
