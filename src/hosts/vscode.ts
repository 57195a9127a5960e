import { CLAUDE_EDIT_TOOLS } from "./claude.ts";
import type { Host } from "./host.ts";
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
  protocol: claudeStyle({ editEvent: "PostToolUse", editTools: EDIT_TOOLS }),
  sent: (payload) => "hookEventName" in payload || "sessionId" in payload || "timestamp" in payload,
};
