import { CLAUDE_EDIT_TOOLS } from "./claude.ts";
import { GUIDE_DESCRIPTION } from "./guide.ts";
import { type Host, handler, WORKSPACE_FOLDER } from "./host.ts";
import { claudeStyle } from "./protocols/claude-style.ts";

const EDIT_TOOLS = [
  "create_file",
  "replace_string_in_file",
  "multi_replace_string_in_file",
  "insert_edit_into_file",
  "edit_notebook_file",
  "apply_patch",
  "editFiles",
  "createFile",
  // So that nothing is lost if Claude Code's payload comes to look like this host's.
  ...CLAUDE_EDIT_TOOLS,
];

export const vscode: Host = {
  name: "vscode",
  title: "VS Code",
  aliases: ["copilot", "vs-code", "code"],
  signs: {
    paths: [".vscode", ".github/copilot-instructions.md", ".github/hooks", "~/.copilot", "~/.vscode"],
    programs: ["code"],
  },
  parts: [
    { kind: "mcp", file: ".vscode/mcp.json", key: "servers", extra: { type: "stdio" }, root: WORKSPACE_FOLDER },
    {
      kind: "hooks",
      file: ".github/hooks/trueup.json",
      key: "hooks",
      root: ".",
      events: { PostToolUse: handler(), SessionStart: handler(), PreCompact: handler() },
    },
    {
      kind: "guide",
      file: ".github/instructions/trueup.instructions.md",
      frontMatter: { description: GUIDE_DESCRIPTION, applyTo: "**" },
    },
  ],
  nextStep: "Trust the trueup server when it asks.",
  protocol: claudeStyle({ editEvent: "PostToolUse", editTools: EDIT_TOOLS }),
  sent: (payload) => "hookEventName" in payload || "sessionId" in payload || "timestamp" in payload,
};
