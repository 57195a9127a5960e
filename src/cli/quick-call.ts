import { resolve } from "node:path";

/** A command line that runs `hook` or `statusline`. */
export interface QuickCall {
  words: string[];
  flags: string[];
  cwd: string;
}

const QUICK_COMMANDS = ["hook", "statusline"];

/** Undefined for any other command, and for a request for help. */
export function quickCall(args: readonly string[]): QuickCall | undefined {
  const at = args.indexOf("-C");
  const rest = args.filter((_, index) => at === -1 || (index !== at && index !== at + 1));
  const words = rest.filter((arg) => !arg.startsWith("-"));
  const flags = rest.filter((arg) => arg.startsWith("-"));
  if (!QUICK_COMMANDS.includes(words[0] ?? "") || flags.includes("--help") || flags.includes("-h")) return undefined;
  return { words, flags, cwd: resolve((at === -1 ? undefined : args[at + 1]) ?? ".") };
}
