import { shippedSkillsIn, skillIn } from "./guide.ts";
import { group, type Host } from "./host.ts";
import { claudeStyle } from "./protocols/claude-style.ts";

const EDIT_TOOLS = ["apply_patch", "Edit", "Write"];

export const codex: Host = {
  name: "codex",
  title: "Codex",
  signs: { paths: [".codex", "~/.codex"], programs: ["codex"], variables: ["CODEX_HOME"] },
  parts: [
    { kind: "mcp", file: ".codex/config.toml", key: "mcp_servers" },
    {
      kind: "hooks",
      file: ".codex/hooks.json",
      key: "hooks",
      events: { PostToolUse: group(EDIT_TOOLS), SessionStart: group() },
    },
    skillIn(".agents"),
    ...shippedSkillsIn(".agents"),
  ],
  nextStep: "Trust this project, then trust the hooks in /hooks. Until then it skips them.",
  protocol: claudeStyle({ editEvent: "PostToolUse", editTools: EDIT_TOOLS, patchShell: "Bash" }),
};
