import type { HookProtocol } from "./hook-protocol.ts";
import type { Fields } from "./protocols/payload.ts";

/** All that trueup knows about one host. Hooks load these, so they are plain data and import no library. */
export interface Host {
  name: string;
  title: string;
  protocol?: HookProtocol;
  /** For a host that also runs the hooks in Claude Code's settings: whether a payload is its own. */
  sent?(payload: Fields): boolean;
}
