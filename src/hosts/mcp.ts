import type { Host } from "./host.ts";

/** Any other MCP client: nothing is written, and the person gets a snippet to paste. */
export const mcp: Host = { name: "mcp", title: "Any MCP client", parts: [{ kind: "snippet" }] };
