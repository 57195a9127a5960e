import type { HttpFailure, HttpRequest, HttpResponse } from "../model/http.ts";
import type { InputPiece } from "../model/input-piece.ts";
import type { Json } from "../model/json.ts";

export type { HttpRequest, HttpResponse, InputPiece };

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
  startedAt?: string;
  /** The id of the run that this one re-drove. */
  redriveOf?: string;
  /** What a re-drive did that its traffic does not show. */
  trace?: Json;
  /** What happened and could not be captured. */
  gaps?: string[];
  /** Requests to MCP servers other than tool calls. Their `tool` is the method. */
  mcpRequests?: ToolUse[];
  /** The base-URL variables that the user had set, and their values. */
  baseUrls?: Record<string, string>;
  /** The names of the variables that held the agent's keys. */
  keyVariables?: string[];
  input?: InputPiece[];
}

/** Bodies are decompressed. */
export interface Exchange {
  request: HttpRequest;
  /** Absent if the connection failed, or the run ended first. */
  response?: HttpResponse;
  failure?: HttpFailure;
  /** It began before any model had answered. */
  isEarly?: boolean;
  /** Its place among all the run's requests and tool calls. */
  order?: number;
}

/** A call seen by the MCP wrapper or by an SDK's `tool()`. */
export interface ToolUse {
  channel: "mcp" | "function";
  /** Which MCP server. */
  server?: string;
  tool: string;
  arguments: Json;
  result?: Json;
  error?: string;
  /** What the wrapper needs to answer alike: the JSON text of `{"result"}` or `{"error"}`. Absent if it never ended. */
  reply?: string;
  /** As in `Exchange`. */
  order?: number;
}
