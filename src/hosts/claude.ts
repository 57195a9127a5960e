import { shippedSkillsIn, skillIn } from "./guide.ts";
import { group, type Host } from "./host.ts";
import { claudeStyle } from "./protocols/claude-style.ts";

export const CLAUDE_EDIT_TOOLS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];

const SETTINGS = ".claude/settings.json";
const PERSONAL_SETTINGS = ".claude/settings.local.json";
const MANAGED_SETTINGS = [
  "/etc/claude-code",
  "/Library/Application Support/ClaudeCode",
  "C:/Program Files/ClaudeCode",
].map((folder) => `${folder}/managed-settings.json`);
/** The shell expands it. VS Code runs these hooks without the variable. */
const ROOT = "${CLAUDE_PROJECT_DIR:-.}";

export const claude: Host = {
  name: "claude",
  title: "Claude Code",
  aliases: ["claude-code"],
  signs: {
    paths: [".claude", "CLAUDE.md", "~/.claude", "~/.claude.json"],
    programs: ["claude"],
    variables: ["CLAUDECODE", "CLAUDE_CONFIG_DIR"],
  },
  parts: [
    { kind: "mcp", file: ".mcp.json", key: "mcpServers" },
    {
      kind: "hooks",
      file: SETTINGS,
      personalFile: PERSONAL_SETTINGS,
      key: "hooks",
      root: ROOT,
      events: { PostToolUse: group(CLAUDE_EDIT_TOOLS), SessionStart: group() },
    },
    {
      kind: "statusline",
      // In the shared settings it would replace each teammate's own.
      file: PERSONAL_SETTINGS,
      root: ROOT,
      otherFiles: (variables) => [
        SETTINGS,
        `${variables.CLAUDE_CONFIG_DIR || "~/.claude"}/settings.json`,
        ...MANAGED_SETTINGS,
      ],
    },
    skillIn(".claude"),
    ...shippedSkillsIn(".claude"),
  ],
  nextStep: "Restart it, and approve the trueup server when it asks.",
  protocol: claudeStyle({ editEvent: "PostToolUse", editTools: CLAUDE_EDIT_TOOLS }),
};
