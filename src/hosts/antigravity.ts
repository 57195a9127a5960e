import type { HookProtocol } from "./hook-protocol.ts";
import { group, type Host, handler } from "./host.ts";
import { editedFiles, fieldsOf, firstText, requireFields } from "./protocols/payload.ts";

const EDIT_TOOLS = ["write_to_file", "replace_file_content", "multi_replace_file_content"];

const protocol: HookProtocol = {
  read(event, payload) {
    const fields = requireFields(payload);
    const place = { cwd: firstText(fields.workspacePaths), conversation: firstText(fields.conversationId) };
    // No documented event marks a start. `invocationNum` is 0 after every prompt, but only the first has no steps before it.
    const isFirstCall = Number(fields.invocationNum ?? 0) === 0 && Number(fields.initialNumSteps) <= 1;
    if (event === "PreInvocation") return { kind: isFirstCall ? "start" : "turn", ...place };
    // It also calls this hook after steps that are not tool calls.
    const call = fieldsOf(fields.toolCall);
    const tool = firstText(call.name) ?? "";
    if (event !== "PostToolUse" || !EDIT_TOOLS.includes(tool) || firstText(fields.error)) return undefined;
    return { kind: "edit", files: editedFiles(tool, call.args), isDeferred: true, ...place };
  },
  reply: (event, text) =>
    JSON.stringify(text === undefined || event === "PostToolUse" ? {} : { injectSteps: [{ ephemeralMessage: text }] }),
};

export const antigravity: Host = {
  name: "antigravity",
  title: "Antigravity",
  signs: {
    // Not .agents itself, where several hosts keep skills.
    paths: [
      ".agent",
      ".agents/rules",
      ".agents/mcp_config.json",
      ".agents/hooks.json",
      ...["", "-ide", "-cli"].map((edition) => `~/.gemini/antigravity${edition}`),
    ],
    programs: ["antigravity", "agy"],
  },
  parts: [
    { kind: "mcp", file: ".agents/mcp_config.json", key: "mcpServers" },
    {
      kind: "hooks",
      file: ".agents/hooks.json",
      key: "trueup",
      events: { PostToolUse: group(EDIT_TOOLS), PreInvocation: handler() },
    },
    { kind: "guide", file: ".agents/rules/trueup.md", frontMatter: { trigger: "always_on" } },
  ],
  nextStep: "Restart it, and trust this folder.",
  protocol,
};
