import type { Json } from "../model/json.ts";

/** One run of an agent, as it was captured, with secrets already removed. */
export interface Recording {
  id: string;
  command: string[];
  /** Where the command ran, from the repository's root. */
  cwd: string;
  /** In the order in which the requests began. */
  exchanges: Exchange[];
  toolUses: ToolUse[];
  /** What MCP servers listed, with their annotations. */
  listedTools: { name: string; readOnlyHint?: boolean; destructiveHint?: boolean }[];
  /** Absent if the recording was killed. */
  exit?: { code: number | null; signal: string | null };
}

/** Bodies are decompressed. */
export interface Exchange {
  request: HttpRequest;
  /** Absent if the connection failed, or the run ended first. */
  response?: HttpResponse;
}

export interface HttpRequest {
  method: string;
  /** The real address, not the proxy's. */
  url: string;
  headers: Record<string, string>;
  body: Uint8Array;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array;
  /** The body stopped before its end. */
  isCut?: boolean;
}

/** A call seen by the MCP wrapper or by an SDK's `tool()`. */
export interface ToolUse {
  channel: "mcp" | "function";
  tool: string;
  arguments: Json;
  result?: Json;
  error?: string;
}
