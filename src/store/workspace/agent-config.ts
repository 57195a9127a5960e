import type { Fields } from "./yaml-fields.ts";

export interface AgentConfig {
  /** Regular expressions for text that must never reach a recording. */
  redact: string[];
}

export function agentConfigIn(fields: Fields): AgentConfig {
  return { redact: fields.texts("redact") };
}
