import type { Host } from "./host.ts";
import { claudeStyle } from "./protocols/claude-style.ts";

export const CLAUDE_EDIT_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  protocol: claudeStyle({ editEvent: "PostToolUse", editTools: CLAUDE_EDIT_TOOLS }),
};
