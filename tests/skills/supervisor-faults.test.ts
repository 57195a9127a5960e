import { createHash } from "node:crypto";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { skillStatus } from "../../src/app/skills/history.ts";
import { LogWriter, readLog } from "../../src/store/log/event-log.ts";
import { DEPLOY, eventually, GATE, Skill } from "./supervisor-support.ts";

const FAMILY =
  "sh -c 'sleep 300 & echo $! >> started; wait' & sh -c 'trap \"\" INT TERM; echo $$ >> started; exec sleep 300'";
const command = (text: string, options = {}) =>
  `return ctx.runCommand("work", ${JSON.stringify(text)}, ${JSON.stringify(options)});`;

describe.skipIf(process.platform === "win32")("commands and signals", () => {
  test("after kill -9 a command is interrupted: it cannot be typed in, and runs again only on --retry", async () => {
    const skill = Skill.of(command(GATE));
    const { child, ended } = await skill.beginUntilStarted();
    expect(skill.do("status")).toMatchObject({ exit: 0, status: "running" });
    child.kill("SIGKILL");
    await ended;
    await skill.expectStartedAreDead();
    expect(skill.do("status")).toMatchObject({ exit: 1, status: "interrupted", request: { sequence: 1 } });
    expect(skill.text("status")).toMatch(/ --retry --sequence 1\n$/);

    skill.write({ go: "" });
    const result = { exit_code: 0, stdout: "", stderr: "" };
    const attempts = [
      skill.do("respond", "--sequence", "1", "--result-json", JSON.stringify(result)),
      skill.send({ sequence: 1, request_id: "work", result }),
    ];
    for (const attempt of attempts) expect(attempt).toMatchObject({ exit: 1, error: { code: "not-answerable" } });
    expect(skill.do("resume")).toMatchObject({ exit: 1, status: "interrupted" });
    expect(skill.linesOf("started")).toHaveLength(1);
    expect(skill.do("resume", "--retry")).toMatchObject({ exit: 0, status: "completed" });
    skill.do("resume", "--retry");
    expect(skill.linesOf("started")).toHaveLength(2);
    expect(fs.readdirSync(skill.path(".yield/scratch"))).toEqual([]);
  });

  test("a repeatable command runs again on a plain resume, and finished parallel ones do not", async () => {
    const skill = Skill.of(`return ctx.runCommands("all", [
      "echo once >> effects; echo first", { command: ${JSON.stringify(`${GATE}; echo second`)}, repeatable: true },
    ]).map((each) => each.stdout);`);
    const { child, ended } = await skill.beginUntilStarted();
    await eventually(() => expect(skill.read(skill.logFile)).toContain("command.completed"));
    child.kill("SIGKILL");
    await ended;
    expect(skill.write({ go: "" }).do("resume").result).toEqual(["first\n", "second\n"]);
    expect(skill.linesOf("effects")).toEqual(["once"]);
  });

  test("a timeout kills grandchildren, even one in a session of its own", async () => {
    const detach = `node -e 'const c = require("child_process").spawn("sleep", ["300"], { detached: true }); console.log(String(c.pid))' >> started`;
    const skill = Skill.of(command(`${detach} & ${FAMILY}`, { timeoutSeconds: 3 }));
    expect(skill.begin().result).toMatchObject({ exit_code: -1, timed_out: true });
    expect(skill.linesOf("started")).toHaveLength(3);
    await skill.expectStartedAreDead();
  });

  test.each(["SIGINT", "SIGTERM"] as const)(
    "%s kills grandchildren, and is not the command's result",
    async (signal) => {
      const skill = Skill.of(command(FAMILY));
      const { child, ended } = await skill.beginUntilStarted(2);
      child.kill(signal);
      await ended;
      expect(child.signalCode).toBe(signal);
      await skill.expectStartedAreDead();
      expect(skill.do("status")).toMatchObject({ status: "interrupted", request: { request: { id: "work" } } });
    },
  );

  test("cancel stops a command that is running", async () => {
    const skill = Skill.of(command(FAMILY));
    const { ended } = await skill.beginUntilStarted(2);
    expect(skill.do("cancel").status).toBe("cancelled");
    expect(await ended).toMatchObject({ exit: 1, status: "cancelled" });
    await skill.expectStartedAreDead();
  });

  test("a command has empty input, real pipes and none of the program's variables, and may leave a server", () => {
    const text =
      "cat; echo a >&2; echo b > /dev/stderr; printf '\\377'$YIELD_JOURNAL$TRUEUP_STREAM; sleep 300 & echo $! > started; exit 3";
    const skill = Skill.of(command(text));
    expect(skill.begin().result).toEqual({ exit_code: 3, stdout: "\ufffd", stderr: "a\nb\n" });
    expect(process.kill(Number(skill.read("started")))).toBe(true);
  });
});

test("a last line torn at any byte opens as the run before it, and the next write repairs it", async () => {
  const skill = Skill.of(`ctx.askUser("é", "Café?"); ctx.require(true, "ok"); return "é";`);
  skill.begin();
  skill.answer(1, "café");
  const path = skill.path(skill.logFile);
  const whole = fs.readFileSync(path);
  const statusAfter = ["interrupted", "waiting", "interrupted", "interrupted", "completed"];
  for (let length = whole.indexOf("\n"); length <= whole.length; length++) {
    fs.writeFileSync(path, whole.subarray(0, length));
    // An event that lacks only its line end is whole.
    const count = whole.subarray(0, length + 1).filter((byte) => byte === 10).length;
    expect((await skillStatus.run({ run: skill.id }, skill)).status).toBe(statusAfter[count - 1]);
    const writer = new LogWriter(path, readLog(path));
    writer.append("note", "{}");
    writer.close();
    expect(
      readLog(path)
        .events.map(({ type }) => type)
        .indexOf("note"),
    ).toBe(count);
  }
}, 120_000);

test("a run cut after any event goes on to the same end, and repeats a command only on --retry", () => {
  const skill = Skill.of(
    `ctx.askUser("q", "Go?"); ctx.runCommand("c", "echo c >> effects"); ctx.require(true, "ok"); return 7;`,
  );
  skill.begin();
  skill.answer(1, "yes");
  const lines = skill.linesOf(skill.logFile);
  for (let count = 1; count < lines.length; count++) {
    skill.write({ effects: "", [skill.logFile]: `${lines.slice(0, count).join("\n")}\n${lines[count]?.slice(0, 30)}` });
    if (count === 1) skill.do("resume");
    const isMidCommand = count === 4;
    expect(skill.answer(1, "yes").status).toBe(isMidCommand ? "interrupted" : "completed");
    expect(skill.linesOf("effects")).toHaveLength(count < 4 ? 1 : 0);
    expect(skill.do("resume", "--retry").result).toBe(7);
    expect(skill.events().filter(({ type }) => type === "requirement.passed")).toHaveLength(1);
  }
});

test("damage before the last line is an error that names the line, and a newer format is left alone", () => {
  const skill = Skill.of(DEPLOY);
  skill.begin();
  const lines = skill.linesOf(skill.logFile);
  const errorWith = (edited: string[]) =>
    skill.write({ [skill.logFile]: `${edited.join("\n")}\n` }).answer(2, "yes").error;
  expect(errorWith(lines.with(1, "{")).message).toContain("line 2");
  expect(errorWith(lines.toSpliced(2, 1)).message).toContain("event 3 is missing");
  expect(errorWith(lines.map((line) => line.replace(/"log_version":\d+/, '"log_version":99'))).code).toBe(
    "newer-format",
  );
});

test("20 MB of output keeps its ends in the log and the whole in a blob", () => {
  const skill = Skill.of(
    `const { stdout, ...rest } = ctx.runCommand("big", "node big.cjs"); ctx.askUser("q", "Go?");
     return { ...rest, ends: stdout.slice(0, 6) + stdout.slice(-4), isClean: !stdout.includes("\\ufffd") };`,
    { "big.cjs": `process.stdout.write("start" + "é".repeat(10_000_000) + "end")` },
  );
  skill.begin();
  const { result } = skill.answer(2, "yes");
  const hex = createHash("sha256")
    .update(`start${"é".repeat(10_000_000)}end`)
    .digest("hex");
  expect(result).toMatchObject({ truncated: true, ends: "startééend", isClean: true, stdout_blob: `sha256:${hex}` });
  expect(fs.statSync(skill.path(`.yield/blobs/${skill.id}/${hex}`)).size).toBe(20_000_008);
  expect(fs.statSync(skill.path(skill.logFile)).size).toBeLessThan(600_000);
  skill.call("prune", "my skill", "--older-than", "0");
  expect(skill.has(`.yield/blobs/${skill.id}`)).toBe(false);
});

test("a large envelope arrives whole, from our SDK and from a program that exits straight after printing", () => {
  const question = "é".repeat(3_000_000);
  const text = '"é".repeat(3_000_000)';
  for (const skill of [Skill.of(`ctx.askUser("q", ${text});`), Skill.plain(`ask(1, "q", ${text});`)])
    expect(skill.begin().request.request.payload.question === question).toBe(true);
});

test("what a program prints goes to stderr", () => {
  const ours = Skill.of(`console.log("noise"); ctx.askUser("q", "Go?");`);
  const theirs = Skill.plain(`console.log('{"type":"request"}'); process.stdout.write("noise"); ask(1, "q");`);
  for (const skill of [ours, theirs])
    expect(skill.begin()).toMatchObject({ status: "waiting", stderr: expect.stringContaining("noise") });
});

test("a program that skips a step or asks for it for ever fails", () => {
  expect(Skill.plain(`ask(2, "deploy");`).begin()).toMatchObject({ exit: 1, status: "failed", request: null });
  const looping = Skill.plain(
    `say(envelope(1, { id: "c", kind: "run_command", payload: { command: "echo c >> effects" } }));`,
  );
  expect(looping.begin()).toMatchObject({ status: "failed", divergence: { sequence: 1 } });
  expect(looping.linesOf("effects")).toEqual(["c"]);
  const twice = Skill.plain(
    `console.log(JSON.stringify(envelope(1, { id: "q", kind: "ask_user", payload: { question: "?" } }))); end();`,
  );
  expect(twice.begin()).toMatchObject({ status: "failed", reason: expect.stringContaining("2 outputs") });
});

test("a crash keeps the answer, and the run goes on once the cause is gone", () => {
  const skill = Skill.of(`ctx.askUser("q", "Go?"); return (await import("node:fs")).readFileSync("data.txt", "utf8");`);
  skill.begin();
  expect(skill.answer(1, "yes")).toMatchObject({
    exit: 1,
    status: "failed",
    reason: expect.stringContaining("ENOENT"),
  });
  expect(skill.write({ "data.txt": "here" }).do("resume")).toMatchObject({ exit: 0, result: "here" });
});

test("one process serves every command between two questions", () => {
  const skill = Skill.of(`(await import("node:fs")).appendFileSync("launches", "x\\n");
    return Array.from({ length: 40 }, (_, n) => ctx.runCommand("c", "echo " + n).stdout).join("");`);
  expect(skill.begin().result).toBe(Array.from({ length: 40 }, (_, n) => `${n}\n`).join(""));
  expect(skill.linesOf("launches")).toHaveLength(1);
});
