import type { HookProtocol } from "../hook-protocol.ts";
import { editedFiles, fieldsOf, firstText, patchedFiles, requireFields, requireToolName } from "./payload.ts";

interface Dialect {
  editEvent: string;
  editTools: readonly string[];
  /** A shell tool through which the host also applies patches. */
  patchShell?: string;
}

/** It takes no context. It is read as a start, so that what was said before it is said again at the next edit. */
const BEFORE_COMPACTION = "PreCompact";
const START_EVENTS = ["SessionStart", "SubagentStart", BEFORE_COMPACTION];

/** Claude Code's hook protocol, which other hosts have copied with their own names for events and tools. */
export function claudeStyle({ editEvent, editTools, patchShell }: Dialect): HookProtocol {
  return {
    read(event, payload) {
      if (event !== editEvent && !START_EVENTS.includes(event)) return undefined;
      const fields = requireFields(payload);
      const session = firstText(fields.session_id, fields.sessionId);
      const subagent = firstText(fields.agent_id, fields.agentId);
      const place = {
        cwd: firstText(fields.cwd),
        conversation: session && subagent ? `${session}/${subagent}` : session,
      };
      if (event !== editEvent)
        return { kind: "start", ...place, ...(fields.source === "resume" ? { isResumed: true } : {}) };
      // Not every host that runs this hook applies its matcher.
      const tool = requireToolName(fields.tool_name, fields.toolName);
      const input = fields.tool_input ?? fields.toolArgs;
      const isPatch = tool === patchShell && patchedFiles(fieldsOf(input).command).length > 0;
      if (!isPatch && !editTools.includes(tool)) return undefined;
      return { kind: "edit", files: editedFiles(tool, input), ...place };
    },
    reply: (event, text) =>
      text === undefined || event === BEFORE_COMPACTION
        ? ""
        : JSON.stringify({ hookSpecificOutput: { hookEventName: event, additionalContext: text } }),
  };
}
