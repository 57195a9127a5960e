import { shippedSkillsIn, skillIn } from "./guide.ts";
import { group, type Host } from "./host.ts";
import { claudeStyle } from "./protocols/claude-style.ts";

const EDIT_TOOLS = ["edit", "write", "apply_patch", "notebook_edit"];

/** Devin CLI, and the agent that took Cascade's place when Windsurf became Devin Desktop. */
export const devin: Host = {
  name: "devin",
  title: "Devin",
  aliases: ["devin-desktop", "devin-cli"],
  signs: { paths: [".devin", "~/.config/devin"], programs: ["devin"] },
  parts: [
    { kind: "mcp", file: ".devin/mcp_config.json", key: "mcpServers" },
    {
      kind: "hooks",
      file: ".devin/config.json",
      personalFile: ".devin/config.local.json",
      key: "hooks",
      events: { PostToolUse: group(EDIT_TOOLS), SessionStart: group() },
    },
    skillIn(".agents"),
    ...shippedSkillsIn(".agents"),
  ],
  nextStep: "Start a new session, and see that /hooks lists trueup. No hook runs in Restricted Mode.",
  protocol: claudeStyle({ editEvent: "PostToolUse", editTools: EDIT_TOOLS }),
};
