import { expect, test } from "vitest";
import { hookProtocolOf } from "../../src/hosts/registry.ts";

const read = (host: string, event: string, payload: unknown) => hookProtocolOf(host, payload)?.read(event, payload);
const reply = (host: string, event: string, text?: string, payload = {}) =>
  hookProtocolOf(host, payload)?.reply(event, text, payload);
const tool = (tool_name: string, tool_input: unknown, more = {}) => ({
  session_id: "s",
  cwd: "/r",
  tool_name,
  tool_input,
  ...more,
});

const PATCH = [
  "*** Begin Patch",
  "*** Update File: src/a b.ts",
  "*** Move to: src/c.ts",
  "@@",
  " *** Add File: quoted.ts",
  "+*** Add File: added-text.ts",
  "*** Delete File: old.ts",
  "*** Add File: new.ts",
  "*** End Patch",
];
const PATCHED = ["src/a b.ts", "src/c.ts", "old.ts", "new.ts"];

test.each([
  ["claude", "PostToolUse", tool("Write", { file_path: "/r/a.ts", content: PATCH.join("\n") }), ["/r/a.ts"]],
  ["claude", "PostToolUse", tool("MultiEdit", { file_path: "/r/a.ts", edits: [{ old_string: "1" }] }), ["/r/a.ts"]],
  ["claude", "PostToolUse", tool("NotebookEdit", { notebook_path: "/r/a.ipynb" }), ["/r/a.ipynb"]],
  ["codex", "PostToolUse", tool("apply_patch", { command: PATCH.join("\n") }), PATCHED],
  ["codex", "PostToolUse", tool("apply_patch", PATCH.join("\r\n")), PATCHED],
  ["codex", "PostToolUse", tool("Bash", { command: `apply_patch <<'END'\n${PATCH.join("\n")}\nEND` }), PATCHED],
  ["gemini", "AfterTool", tool("replace", { file_path: "a.ts" }), ["a.ts"]],
  ["cursor", "postToolUse", tool("Write", '{"file_path": "/r/a.ts"}'), ["/r/a.ts"]],
  ["vscode", "PostToolUse", tool("editFiles", { files: ["a.ts", "b.ts"] }), ["a.ts", "b.ts"]],
  [
    "vscode",
    "PostToolUse",
    tool("multi_replace_string_in_file", { replacements: [{ filePath: "a" }, { filePath: "a" }] }),
    ["a"],
  ],
  ["vscode", "PostToolUse", tool("apply_patch", { input: PATCH.join("\n") }), PATCHED],
  ["claude", "PostToolUse", tool("create_file", { filePath: "a.ts" }, { hookEventName: "PostToolUse" }), ["a.ts"]],
  ["devin", "PostToolUse", tool("edit", { file_path: "/r/a.ts" }, { cwd: undefined }), ["/r/a.ts"]],
  ["windsurf", "post_write_code", { trajectory_id: "s", tool_info: { file_path: "/r/a.ts" } }, ["/r/a.ts"]],
])("%s %s finds the edited files (%#)", (host, event, payload, files) => {
  expect(read(host, event, payload)).toMatchObject({ kind: "edit", conversation: "s", files });
});

test.each([
  ["claude", "PostToolUse", tool("Read", { file_path: "/r/a.ts" })],
  ["claude", "PreToolUse", tool("Edit", { file_path: "/r/a.ts" })],
  ["claude", "PostToolUse", tool("read_file", { filePath: "/r/a.ts" }, { sessionId: "s" })],
  ["codex", "PostToolUse", tool("Bash", { command: "ls" })],
  ["devin", "PostToolUse", tool("todo_write", { todos: [] })],
  ["cursor", "postToolUse", tool("Read", { file_path: "/r/a.ts" })],
  ["antigravity", "PostToolUse", { conversationId: "s", stepIdx: 2 }],
])("%s %s ignores what edits nothing (%#)", (host, event, payload) => {
  expect(read(host, event, payload)).toBeUndefined();
});

test("a payload that makes no sense is an error, not an edit of nothing", () => {
  expect(() => read("claude", "PostToolUse", [])).toThrow("not a JSON object");
  expect(() => read("claude", "PostToolUse", {})).toThrow("names no tool");
  expect(() => read("claude", "PostToolUse", tool("Edit", { target: "a.ts" }))).toThrow("names no file");
  expect(hookProtocolOf("constructor", {})).toBeUndefined();
});

test("a subagent is a conversation of its own", () => {
  const conversationOf = (more: object) =>
    read("claude", "PostToolUse", tool("Edit", { file_path: "a" }, more))?.conversation;
  expect(new Set([{}, { agent_id: "x" }, { agent_id: "y" }].map(conversationOf)).size).toBe(3);
});

test.each(["startup", "clear", "compact"])("a start from %s is a new context", (source) => {
  expect(read("codex", "SessionStart", { session_id: "s", cwd: "/r", source })).toEqual({
    kind: "start",
    cwd: "/r",
    conversation: "s",
  });
});

test("Cursor is read and answered alike through its own hook and through Claude Code's", () => {
  const payload = {
    cursor_version: "3",
    conversation_id: "c",
    workspace_roots: ["/c:/r"],
    tool_name: "Write",
    tool_input: { file_path: "a" },
  };
  expect(read("claude", "PostToolUse", payload)).toEqual({
    kind: "edit",
    cwd: "c:/r",
    conversation: "c",
    files: ["a"],
  });
  expect(read("cursor", "postToolUse", payload)).toEqual(read("claude", "PostToolUse", payload));
  expect(reply("claude", "PostToolUse", "Hi", payload)).toBe('{"additional_context":"Hi"}');
  expect(reply("cursor", "preCompact", "Hi")).toBe("");
});

test("Antigravity hears of an edit at its next turn", () => {
  const common = { conversationId: "c", workspacePaths: ["/r"] };
  const edit = { ...common, toolCall: { name: "write_to_file", args: { TargetFile: "/r/a.ts" } } };
  expect(read("antigravity", "PostToolUse", edit)).toMatchObject({ files: ["/r/a.ts"], isDeferred: true, cwd: "/r" });
  const kindAt = (invocationNum: number, initialNumSteps: number) =>
    read("antigravity", "PreInvocation", { ...common, invocationNum, initialNumSteps })?.kind;
  expect([kindAt(0, 1), kindAt(1, 3), kindAt(0, 9)]).toEqual(["start", "turn", "turn"]);
  expect(reply("antigravity", "PostToolUse", "Hi")).toBe("{}");
  expect(reply("antigravity", "PreInvocation", "Hi")).toBe('{"injectSteps":[{"ephemeralMessage":"Hi"}]}');
});

test("Claude Code's reply names the event, and silence is empty", () => {
  expect(reply("claude", "SessionStart", "Hi")).toBe(
    '{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":"Hi"}}',
  );
  expect(reply("claude", "PostToolUse")).toBe("");
});
