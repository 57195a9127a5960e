// The messages of yield.v1 that a program reads and writes. sdk/schemas/ defines them.

export interface Request {
  id: string;
  kind: "ask_user" | "agent_task" | "run_command" | "run_commands" | "observe";
  payload: object;
  output_schema?: unknown;
}

export interface Response {
  sequence: number;
  request_id: string;
  status: "completed" | "failed";
  result: unknown;
}

export interface Journal {
  run_id: string;
  skill: unknown;
  entries: { request: Request; response: Response }[];
  /** The logged request that has no answer yet. */
  pending?: Request | null;
}

export interface Terminal {
  status: "completed" | "blocked" | "refused" | "requirement_failed";
  result?: unknown;
  reason?: string;
}

export interface Requirement {
  claim: string;
  passed: boolean;
  evidence_digest?: string;
}

export interface CommandResult {
  /** -1 after a signal or a timeout. */
  exit_code: number;
  stdout: string;
  stderr: string;
  timed_out?: boolean;
  /** The output was long, and only its head and tail are here. */
  truncated?: boolean;
}
