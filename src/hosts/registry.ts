import { isJsonObject } from "../model/json.ts";
import { antigravity } from "./antigravity.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { cursor } from "./cursor.ts";
import { devin } from "./devin.ts";
import { gemini } from "./gemini.ts";
import { git } from "./git.ts";
import type { HookProtocol } from "./hook-protocol.ts";
import type { Host } from "./host.ts";
import { mcp } from "./mcp.ts";
import { vscode } from "./vscode.ts";
import { windsurf } from "./windsurf.ts";

export const HOSTS: readonly Host[] = [claude, codex, cursor, gemini, antigravity, windsurf, devin, vscode, git, mcp];

/** The host that made a call to `hook HOST`, which may be one that runs Claude Code's hooks. */
export function senderOf(host: string, payload: unknown): Host | undefined {
  const guest = host === claude.name && isJsonObject(payload) ? HOSTS.find(({ sent }) => sent?.(payload)) : undefined;
  return guest ?? HOSTS.find(({ name }) => name === host);
}

/** How to read and answer a call to `hook HOST`. Undefined if no host of that name sends a payload. */
export function hookProtocolOf(host: string, payload: unknown): HookProtocol | undefined {
  return senderOf(host, payload)?.protocol;
}
