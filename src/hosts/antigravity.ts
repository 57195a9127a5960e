import type { HookProtocol } from "./hook-protocol.ts";
import type { Host } from "./host.ts";
import { editedFiles, fieldsOf, firstText, requireFields } from "./protocols/payload.ts";

const EDIT_TOOLS = ["write_to_file", "replace_file_content", "multi_replace_file_content"];

const protocol: HookProtocol = {
  read(event, payload) {
    const fields = requireFields(payload);
    const place = { cwd: firstText(fields.workspacePaths), conversation: firstText(fields.conversationId) };
    if (event === "SessionStart") return { kind: "start", ...place };
    if (event === "PreInvocation") return { kind: "turn", ...place };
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
  protocol,
};
