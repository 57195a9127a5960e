import { GUIDE_DESCRIPTION, shippedSkillsIn } from "./guide.ts";
import type { HookProtocol } from "./hook-protocol.ts";
import { type Host, handler, WORKSPACE_FOLDER } from "./host.ts";
import { editedFiles, firstText, requireFields, requireToolName } from "./protocols/payload.ts";

const EDIT_TOOLS = ["Write", "Edit", "MultiEdit", "StrReplace", "ApplyPatch", "EditNotebook", "Delete"];

/** A hook in Claude Code's settings is called with that host's name for the event, which differs only in case. */
function ownName(event: string): string {
  return event.charAt(0).toLowerCase() + event.slice(1);
}

const protocol: HookProtocol = {
  read(event, payload) {
    const fields = requireFields(payload);
    const place = {
      // Cursor writes a Windows root as /c:/folder.
      cwd: firstText(fields.cwd, fields.workspace_roots)?.replace(/^\/(?=[a-z]:[\\/])/i, ""),
      conversation: firstText(fields.conversation_id, fields.session_id),
    };
    switch (ownName(event)) {
      case "sessionStart":
      case "preCompact":
        return { kind: "start", ...place };
      case "afterFileEdit":
        return { kind: "edit", files: editedFiles(event, fields), isDeferred: true, ...place };
      case "postToolUse": {
        const tool = requireToolName(fields.tool_name);
        if (!EDIT_TOOLS.includes(tool)) return undefined;
        return { kind: "edit", files: editedFiles(tool, fields.tool_input), ...place };
      }
      default:
        return undefined;
    }
  },
  // `preCompact` takes no context. It is wired so that what was said before it is said again at the next edit.
  reply: (event, text) =>
    text === undefined || ownName(event) === "preCompact" ? "" : JSON.stringify({ additional_context: text }),
};

export const cursor: Host = {
  name: "cursor",
  title: "Cursor",
  signs: { paths: [".cursor", ".cursorrules", "~/.cursor"], programs: ["cursor", "cursor-agent"] },
  parts: [
    { kind: "mcp", file: ".cursor/mcp.json", key: "mcpServers", extra: { type: "stdio" }, root: WORKSPACE_FOLDER },
    {
      kind: "hooks",
      file: ".cursor/hooks.json",
      key: "hooks",
      scaffold: { version: 1 },
      root: ".",
      events: {
        postToolUse: handler({ matcher: EDIT_TOOLS.join("|") }),
        sessionStart: handler(),
        preCompact: handler(),
      },
    },
    {
      kind: "guide",
      file: ".cursor/rules/trueup.mdc",
      frontMatter: { description: GUIDE_DESCRIPTION, alwaysApply: true },
    },
    ...shippedSkillsIn(".cursor"),
  ],
  nextStep: "Turn on the trueup server in its MCP settings.",
  protocol,
  sent: (payload) => "cursor_version" in payload,
};
