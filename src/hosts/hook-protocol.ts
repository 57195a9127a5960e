/** What a host's hook call means, whatever its payload looks like. */
export type HookEvent = {
  /** The folder that the agent works in, if the host says. */
  cwd?: string;
  /** Identifies one context window: a subagent has its own. */
  conversation?: string;
} & (
  | {
      kind: "edit";
      /** Absolute, or from `cwd`. Those deleted or moved are included. */
      files: string[];
      /** The host takes no reply to an edit, so what there is to say waits for the next `turn`. */
      isDeferred?: boolean;
    }
  /** The agent's context is new: a start, a clear or a compaction. */
  | {
      kind: "start";
      /** It goes on from an earlier one, and still holds what it was told. */
      isResumed?: boolean;
    }
  /** The host is about to call its model. Only for hosts that defer. */
  | { kind: "turn" }
);

export interface HookProtocol {
  /** Undefined for a call that needs no answer, such as a tool that edits nothing. Throws on a payload that makes no sense. */
  read(event: string, payload: unknown): HookEvent | undefined;
  /** What to print. `text` is undefined when there is nothing to say. */
  reply(event: string, text: string | undefined, payload: unknown): string;
}
