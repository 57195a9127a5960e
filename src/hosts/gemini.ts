import type { Host } from "./host.ts";
import { claudeStyle } from "./protocols/claude-style.ts";

const EDIT_TOOLS = ["write_file", "replace"];

export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  protocol: claudeStyle({ editEvent: "AfterTool", editTools: EDIT_TOOLS }),
};
