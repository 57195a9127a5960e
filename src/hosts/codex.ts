import type { Host } from "./host.ts";
import { claudeStyle } from "./protocols/claude-style.ts";

const EDIT_TOOLS = ["apply_patch", "Edit", "Write"];

export const codex: Host = {
  name: "codex",
  title: "Codex",
  protocol: claudeStyle({ editEvent: "PostToolUse", editTools: EDIT_TOOLS }),
};
