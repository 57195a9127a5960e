import { shippedSkillsIn, skillIn } from "./guide.ts";
import { group, HOOK_TIMEOUT_SECONDS, type Host } from "./host.ts";
import { claudeStyle } from "./protocols/claude-style.ts";

const EDIT_TOOLS = ["write_file", "replace"];
const SETTINGS = ".gemini/settings.json";
const HANDLER = { timeout: HOOK_TIMEOUT_SECONDS * 1000 };

export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  aliases: ["gemini-cli"],
  // Not ~/.gemini itself, which Antigravity makes too.
  signs: {
    paths: [".gemini", "GEMINI.md", "~/.gemini/settings.json"],
    programs: ["gemini"],
    variables: ["GEMINI_CLI"],
  },
  parts: [
    { kind: "mcp", file: SETTINGS, key: "mcpServers" },
    {
      kind: "hooks",
      file: SETTINGS,
      key: "hooks",
      root: ".",
      events: { AfterTool: group(EDIT_TOOLS, HANDLER), SessionStart: group(undefined, HANDLER) },
    },
    skillIn(".agents"),
    ...shippedSkillsIn(".agents"),
  ],
  nextStep: "Restart it, and trust this folder.",
  protocol: claudeStyle({ editEvent: "AfterTool", editTools: EDIT_TOOLS }),
};
