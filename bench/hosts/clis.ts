// The hosts whose CLI installs from npm, and how to run each one offline, with telemetry off, in a scratch home.
import { dirname, join } from "node:path";
import { type Api, anthropicApi, geminiApi, responsesApi, type ToolCall } from "./scripted-model.ts";

export interface Scene {
  root: string;
  home: string;
  modelUrl: string;
}

export interface HostCli {
  spec: string;
  /** From the path of the package's program, the command that starts it. */
  start(program: string): string[];
  /** The user's own settings: what a person would have trusted or turned off. */
  homeFiles(scene: Scene): Record<string, string>;
  variables(scene: Scene): Record<string, string>;
  /** How `mcp list` shows a server that it accepts. */
  listed: RegExp;
  api: Api;
  /** They change `return 50` to `return 60` in cart.py. */
  edit(root: string): ToolCall[];
  converse: string[];
}

const PROMPT = "Raise the limit.";
const NO_KEY = "not-a-key";
const replacement = (root: string): object => ({
  file_path: join(root, "cart.py"),
  old_string: "return 50",
  new_string: "return 60",
});

export const CLIS: Record<string, HostCli> = {
  claude: {
    spec: "@anthropic-ai/claude-code@2.1.358",
    // The package's own launcher for installs that ran no scripts.
    start: (program) => [process.execPath, join(dirname(program), "../@anthropic-ai/claude-code/cli-wrapper.cjs")],
    homeFiles: ({ root }) => ({
      ".claude.json": JSON.stringify({ projects: { [root]: { hasTrustDialogAccepted: true } } }),
      ".claude/settings.json": JSON.stringify({ enabledMcpjsonServers: ["trueup"] }),
    }),
    variables: ({ modelUrl }) => ({
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: NO_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      // It connects in the background, and on a busy machine the scripted conversation can end first.
      MCP_CONNECTION_NONBLOCKING: "0",
      MCP_CONNECT_TIMEOUT_MS: "30000",
    }),
    listed: /^trueup: .*Connected/m,
    api: anthropicApi,
    edit: (root) => [
      { name: "Read", input: { file_path: join(root, "cart.py") } },
      { name: "Edit", input: replacement(root) },
    ],
    converse: ["-p", PROMPT, "--permission-mode", "acceptEdits"],
  },
  codex: {
    spec: "@openai/codex@0.177.3",
    start: (program) => [program],
    homeFiles: ({ root, modelUrl }) => ({
      ".codex/config.toml": `model_provider = "scripted"
model = "gpt-5.5"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }
model_providers.scripted = { name = "scripted", base_url = "${modelUrl}/v1", wire_api = "responses" }
projects.${JSON.stringify(root)}.trust_level = "trusted"
`,
    }),
    variables: () => ({}),
    listed: /^trueup .*enabled/m,
    api: responsesApi,
    edit: () => [
      {
        name: "apply_patch",
        input: "*** Begin Patch\n*** Update File: cart.py\n@@\n-    return 50\n+    return 60\n*** End Patch\n",
      },
    ],
    // The flag stands in for the person who trusts these hooks in /hooks.
    converse: ["exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust", PROMPT],
  },
  gemini: {
    spec: "@google/gemini-cli@0.72.0",
    start: (program) => [program],
    homeFiles: ({ root }) => ({
      ".gemini/trustedFolders.json": JSON.stringify({ [root]: "TRUST_FOLDER" }),
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        tools: { useRipgrep: false },
      }),
    }),
    variables: ({ modelUrl }) => ({ GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: NO_KEY }),
    listed: /trueup: .*- Connected/,
    api: geminiApi,
    edit: (root) => [{ name: "replace", input: { ...replacement(root), instruction: PROMPT } }],
    // With nobody to ask, it hides the tools of a server that is not allowed beforehand.
    converse: [
      "-p",
      PROMPT,
      "--model",
      "gemini-2.5-pro",
      "--approval-mode",
      "auto_edit",
      "--allowed-mcp-server-names",
      "trueup",
    ],
  },
};
