import type { HookProtocol } from "./hook-protocol.ts";
import type { Host } from "./host.ts";
import { editedFiles, firstText, requireFields } from "./protocols/payload.ts";

const EDIT_EVENT = "post_write_code";

const protocol: HookProtocol = {
  read(event, payload) {
    if (event !== EDIT_EVENT) return undefined;
    const fields = requireFields(payload);
    return { kind: "edit", files: editedFiles(event, fields.tool_info), conversation: firstText(fields.trajectory_id) };
  },
  // Windsurf shows this to the person. It has no reply that reaches the model.
  reply: (_, text) => text ?? "",
};

export const windsurf: Host = {
  name: "windsurf",
  title: "Windsurf",
  signs: { paths: [".windsurf", ".windsurfrules", "~/.codeium/windsurf"], programs: ["windsurf"] },
  parts: [
    { kind: "mcp", file: "~/.codeium/windsurf/mcp_config.json", key: "mcpServers" },
    {
      kind: "hooks",
      file: ".windsurf/hooks.json",
      key: "hooks",
      root: ".",
      events: { [EDIT_EVENT]: (command) => ({ command, show_output: true }) },
    },
    { kind: "guide", file: ".windsurf/rules/trueup.md", frontMatter: { trigger: "always_on" } },
  ],
  nextStep: "Refresh its MCP servers.",
  protocol,
};
