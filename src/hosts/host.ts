import type { HookProtocol } from "./hook-protocol.ts";
import type { Fields } from "./protocols/payload.ts";

/**
 * All that trueup knows about one host. Hooks load these, so they are plain data and import no library.
 * Paths start at the repository's root, or with `~/` at the user's home.
 */
export interface Host {
  name: string;
  title: string;
  aliases?: readonly string[];
  /** Any one of these shows that the host is in use. */
  signs?: { paths: readonly string[]; programs?: readonly string[]; variables?: readonly string[] };
  parts: readonly Part[];
  /** What the person still has to do in the host. */
  nextStep?: string;
  protocol?: HookProtocol;
  /** For a host that also runs the hooks in Claude Code's settings: whether a payload is its own. */
  sent?(payload: Fields): boolean;
}

export type Part =
  McpPart | HooksPart | StatuslinePart | GuidePart | SkillPart | { kind: "post-commit" } | { kind: "snippet" };

export interface McpPart {
  kind: "mcp";
  /** JSON or TOML. */
  file: string;
  /** The key that holds the servers. */
  key: string;
  extra?: Fields;
  /** The host's variable for the project's folder, where it may start a server anywhere. */
  root?: string;
}

export interface HooksPart {
  kind: "hooks";
  file: string;
  /** A file that is not committed, for commands that hold a path of this machine. */
  personalFile?: string;
  /** The key that holds the events. */
  key: string;
  /** What a new file needs besides. */
  scaffold?: Fields;
  /** For each event, the entry that runs `command`. */
  events: Record<string, (command: string) => Fields>;
  /** The project's folder, as a hook's shell can name it. Without it, hooks may run in any folder of the project. */
  root?: string;
}

export interface StatuslinePart {
  kind: "statusline";
  file: string;
  root: string;
  /** The other settings that may hold the user's own, given the environment. */
  otherFiles(variables: Record<string, string | undefined>): string[];
}

export interface GuidePart {
  kind: "guide";
  file: string;
  frontMatter: Record<string, string | boolean>;
}

/** The page that registers one of the package's skills. */
export interface SkillPart {
  kind: "guide";
  file: string;
  shipped: string;
}

/** The editor expands it. */
export const WORKSPACE_FOLDER = "${workspaceFolder}";

/** Long enough to build a large index for the first time. */
export const HOOK_TIMEOUT_SECONDS = 30;

/** An entry that is the handler itself. */
export function handler(fields: Fields = {}): (command: string) => Fields {
  return (command) => ({ type: "command", command, timeout: HOOK_TIMEOUT_SECONDS, ...fields });
}

/** An entry that holds a list of handlers, for some tools or for every call. */
export function group(tools?: readonly string[], fields?: Fields): (command: string) => Fields {
  return (command) => ({ ...(tools && { matcher: tools.join("|") }), hooks: [handler(fields)(command)] });
}
