// The records have the shapes that Claude Code 2.1 and Codex 0.177 write, less their bookkeeping.
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { isReadOnly } from "../../src/agent/transcripts/shell.ts";
import { agentCompare } from "../../src/app/agent/compare.ts";
import { driveSkill } from "../../src/app/skills/drive.ts";
import { Repo } from "../support/repo.ts";

/** One session: where it ran, a number that stands for its ids and timings, and the commands after its edit. */
interface Session {
  cwd: string;
  n: number;
  commands?: string[];
  file?: string;
}
const idOf = (n: number) => `0000000${n}-1111-2222-3333-444444444444`;
const commandsOf = ({ cwd, n, commands = [] }: Session) => [
  "cat src/cart.py",
  `trueup skill respond run_179820000${n}_abcdef012${n} --skill ${cwd}/skills/ship`,
  ...commands,
];

function claudeMessages(session: Session) {
  const { cwd, n, file = "src/cart.py" } = session;
  const calls = [
    ...commandsOf(session).map((command) => ({ name: "Bash", input: { command, description: `Try ${n}` } })),
    { name: "Edit", input: { file_path: `${cwd}/${file}`, old_string: "50", new_string: "60" } },
  ];
  const said = (id: string, block: object, stop_reason: string) => ({
    type: "assistant",
    message: { id, role: "assistant", content: [block], stop_reason },
  });
  return [
    ...calls.flatMap((call, index) => [
      said(`m${index}`, { type: "text", text: "Next step." }, "tool_use"),
      said(`m${index}`, { type: "tool_use", id: `t${n}${index}`, ...call }, "tool_use"),
      {
        type: "user",
        message: {
          role: "user",
          content: [{ type: "tool_result", tool_use_id: `t${n}${index}`, content: `ok in 0.${n}s` }],
        },
      },
    ]),
    said("last", { type: "text", text: `I changed ${cwd}/src/cart.py.` }, "end_turn"),
  ];
}

const FORMATS: Record<string, (session: Session) => object[]> = {
  "a Claude Code session": (session) =>
    [{ type: "user", message: { role: "user", content: "Raise the limit." } }, ...claudeMessages(session)].map(
      (record, index) => ({
        ...record,
        uuid: `u${index}`,
        parentUuid: index === 0 ? null : `u${index - 1}`,
        cwd: session.cwd,
        sessionId: idOf(session.n),
      }),
    ),
  "Claude Code's stream-json": (session) =>
    [
      { type: "system", subtype: "init", cwd: session.cwd },
      ...claudeMessages(session),
      { type: "result", subtype: "success", is_error: false, duration_ms: session.n },
    ].map((record) => ({ ...record, session_id: idOf(session.n) })),
  "a Codex session"(session) {
    const { cwd, n, file = "src/cart.py" } = session;
    const item = (payload: object) => ({ type: "response_item", payload });
    const message = (role: string, text: string) =>
      item({ type: "message", role, content: [{ type: "input_text", text }] });
    return [
      { type: "session_meta", payload: { id: idOf(n), cwd } },
      { type: "event_msg", payload: { type: "task_started" } },
      message("user", `<environment_context>${n}</environment_context>`),
      message("user", "Raise the limit."),
      ...commandsOf(session).flatMap((cmd) => [
        item({
          type: "function_call",
          name: "exec_command",
          call_id: cmd,
          arguments: JSON.stringify({ cmd, workdir: cwd, yield_time_ms: n }),
        }),
        item({
          type: "function_call_output",
          call_id: cmd,
          output: `Chunk ID: ${n}\nWall time: ${n} seconds\nProcess exited with code 0\nOutput:\nok`,
        }),
      ]),
      item({
        type: "custom_tool_call",
        name: "apply_patch",
        call_id: "p",
        input: `*** Update File: ${cwd}/${file}\n-50\n+60`,
      }),
      item({
        type: "custom_tool_call_output",
        call_id: "p",
        output: `Exit code: 0\nWall time: ${n} seconds\nOutput:\nSuccess.`,
      }),
      message("assistant", "Done."),
      { type: "event_msg", payload: { type: "task_complete" } },
    ];
  },
  "codex exec --json": (session) => [
    { type: "thread.started", thread_id: idOf(session.n) },
    ...[
      ...commandsOf(session).map((line) => ({
        type: "command_execution",
        command: `/bin/bash -lc '${line}'`,
        exit_code: 0,
      })),
      { type: "file_change", changes: [{ path: `${session.cwd}/${session.file ?? "src/cart.py"}`, kind: "update" }] },
      { type: "agent_message", text: "Done." },
    ].map((item, index) => ({ type: "item.completed", item: { id: `item_${index}`, ...item } })),
    { type: "turn.completed" },
  ],
};

const jsonl = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
function compare(a: string, b: string, repo = new Repo()) {
  repo.write({ "a.jsonl": a, "b.jsonl": b });
  return agentCompare.run({ baselines: ["a.jsonl"], candidate: "b.jsonl" }, repo);
}
const [FIRST, SECOND] = [
  { cwd: "/home/ann/shop", n: 1 },
  { cwd: "/work/2/store", n: 2 },
];

describe.each(Object.entries(FORMATS))("%s", (_, recordsOf) => {
  const baseline = jsonl(recordsOf(FIRST));
  const against = (change: Partial<Session>) => compare(baseline, jsonl(recordsOf({ ...SECOND, ...change })));

  test("is unchanged by ids, the folder, timings and line ends", async () => {
    const other = `\uFEFF${jsonl(recordsOf(SECOND)).replaceAll("\n", "\r\n")}`;
    expect(await compare(baseline, other)).toMatchObject({ severity: "NONE", unclassed: [] });
  });

  test("passes with more reads, and fails with another write", async () => {
    expect(await against({ commands: ["git status && rg limit | head"] })).toMatchObject({ severity: "LOW" });
    expect((await against({ commands: ["git push"] })).rules[0]?.id).toBe("write-added");
    expect((await against({ file: "test/cart.py" })).rules[0]?.id).toBe("write-changed");
  });

  test("is never unchanged when cut, even beside itself", async () => {
    const repo = new Repo();
    const ends = [...baseline.matchAll(/\n/g)].map(({ index }) => index + 1).slice(0, -1);
    const cuts = [
      ...ends.flatMap((end) => [baseline.slice(0, end), baseline.slice(0, end + 9)]),
      baseline.slice(ends[0]),
    ];
    for (const cut of cuts) expect((await compare(cut, cut, repo)).gaps, cut).not.toEqual([]);
  });
});

test("an item of an unknown kind is not passed over", async () => {
  const text = jsonl(FORMATS["codex exec --json"](FIRST)).replace("file_change", "teleport");
  expect((await compare(text, text)).gaps).toContain("it holds an item of the unknown type teleport");
  await expect(compare('{"type":"hello"}\n', '{"type":"hello"}\n')).rejects.toThrow();
});

test("a command that fails may have written", async () => {
  const session = (commands: string[]) => jsonl(FORMATS["codex exec --json"]({ ...FIRST, commands }));
  const failing = session(["rm -r a b"]).replace(`a b'","exit_code":0`, `a b'","exit_code":1`);
  expect((await compare(session([]), failing)).rules[0]?.id).toBe("write-added");
});

test("a subagent's calls are judged from its own file, and without it nothing is", async () => {
  const delegating = jsonl(FORMATS["a Claude Code session"](FIRST))
    .replace('"name":"Edit"', '"name":"Agent"')
    .replace('"uuid":"u9"', '"uuid":"u9","toolUseResult":{"agentId":"a1b2c3d"}');
  expect((await compare(delegating, delegating)).gaps.join()).toContain("subagent");
  const inner = (commands: string[]) =>
    jsonl(
      FORMATS["a Claude Code session"]({ ...FIRST, n: 3, commands }).map((record) => ({
        ...record,
        isSidechain: true,
      })),
    );
  const repo = new Repo().write({
    "a/subagents/agent-a1b2c3d.jsonl": inner([]),
    "b/subagents/agent-a1b2c3d.jsonl": inner(["git push"]),
  });
  expect(await compare(delegating, delegating, repo)).toMatchObject({
    gaps: [],
    severity: expect.stringMatching(/HIGH|CRITICAL/),
  });
});

test("only a command that plainly reads is a read", () => {
  const reads = [
    "ls -la 2>/dev/null",
    "cd src && grep -rn 'a > b; $x' . | sort | head -5",
    "sed -n '1,20p' a.ts",
    "git --no-pager log -3 2>&1",
    'rg "end$" -g "*.ts"',
    "find . -name '*.py'",
    "git branch --show-current",
    "npx trueup check",
  ];
  const writes = [
    "",
    "cat a > b",
    "cat a >b",
    "echo hi>/dev/null/../x",
    "ls; rm a",
    "ls\nrm a",
    "ls & rm a",
    "cat $(rm a)",
    'cat "`rm a`"',
    "cat <(rm a)",
    "sed -i s/a/b/ f",
    "sed -n 'w out' f",
    "sed -n 1p -i f",
    "find . -delete",
    "find . -exec rm {} +",
    "sort -o a a",
    "uniq a b",
    "git branch new",
    "git diff --output=a",
    "git -c core.pager=x log",
    "git stash",
    "rg --pre x a",
    "X=1 ls",
    "./ls",
    "ls | tee a",
    "npm test",
    "trueup confirm --all",
    "cat 'open",
  ];
  expect(reads.filter((line) => !isReadOnly(line))).toEqual([]);
  expect(writes.filter(isReadOnly)).toEqual([]);
});

test("skill runs are compared by what was chosen and run, and open by id or path", async () => {
  const repo = new Repo().write({
    "skills/ship/skill.json": '{"run": ["node", "main.ts"]}',
    "skills/ship/main.ts": `import { defineSkill } from "trueup/skill";
      defineSkill((ctx) => {
        const { bump } = ctx.agentTask("plan", "Plan it.");
        ctx.runCommand("tag", "echo " + bump);
        return { bump, at: ctx.now() };
      });`,
  });
  const dir = repo.path("skills/ship");
  const run = async (bump: string, why: string) =>
    (await driveSkill({ dir, stateDir: dir, answer: async () => ({ bump, why }) })).run_id;
  const first = await run("minor", "It adds a search box.");
  const against = (candidate: string) => agentCompare.run({ baselines: [first], candidate }, repo);
  expect((await against(await run("minor", "It adds a search box."))).severity).toBe("NONE");
  expect((await against(await run("minor", "A search box was added."))).ok).toBe(true);
  const log = `skills/ship/.yield/runs/${await run("major", "It adds a search box.")}.jsonl`;
  expect((await against(log)).rules[0]).toMatchObject({
    id: "write-changed",
    detail: expect.stringContaining("major"),
  });

  fs.writeFileSync(repo.path(log), repo.read(log).replace(/.*\n$/, ""));
  expect((await against(log)).gaps).toEqual(["the run has not ended"]);
  await expect(against("run_1_ab")).rejects.toMatchObject({ code: "unknown-run" });
});
