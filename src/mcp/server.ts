import { McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Environment } from "../app/operation.ts";
import { asTrueupError } from "../model/errors.ts";
import { VERSION } from "../system/build-id.ts";
import { cancellable } from "../system/processes/cancellation.ts";
import { BatchingTransport } from "./batches.ts";
import { advertised } from "./tool.ts";
import { TOOLS } from "./tools.ts";

const INSTRUCTIONS =
  "trueup links intents, tasks and decisions to code, and reports drift. Call context before reading files, and check before finishing. " +
  "Locators: sym:src/a.py#Type.method, file:PATH, int:SLUG, task:PLAN/N, mem:ID.";

/** These run commands that the repository declares, which may do anything. */
const STARTS_COMMANDS = ["skill", "check", "confirm"];

const PROGRESS_INTERVAL_MS = 1000;

/** Hosts give up on a call that stays silent, and a first index or a `check` can take minutes. */
function environmentOf(cwd: string, { mcpReq: { signal, _meta, notify } }: ServerContext): Environment {
  const progressToken = _meta?.progressToken;
  let [progress, lastSent] = [0, 0];
  const report = (message: string): void => {
    if (progressToken === undefined || signal.aborted || Date.now() - lastSent < PROGRESS_INTERVAL_MS) return;
    lastSent = Date.now();
    // It must rise with each notice, and a call has several stages that each count from 0.
    const params = { progressToken, progress: ++progress, message };
    notify({ method: "notifications/progress", params }).catch(() => {});
  };
  return {
    cwd,
    onStatus: report,
    onProgress(done, total) {
      // Indexing can stop anywhere, keeps what it has done, and comes before any write.
      signal.throwIfAborted();
      report(`Indexing: ${done}/${total}`);
    },
  };
}

function createServer(cwd: string): McpServer {
  const server = new McpServer({ name: "trueup", version: VERSION }, { instructions: INSTRUCTIONS });
  for (const [name, { description, input, readOnly, run }] of Object.entries(TOOLS)) {
    const annotations = STARTS_COMMANDS.includes(name)
      ? { readOnlyHint: false, openWorldHint: true, destructiveHint: true }
      : { readOnlyHint: readOnly, openWorldHint: false, ...(readOnly ? {} : { destructiveHint: name === "unlink" }) };
    server.registerTool(name, { description, inputSchema: advertised(input), annotations }, async (given, context) => {
      try {
        // Nothing is kept between calls, so each sees the working tree as it is then.
        const text = await cancellable(context.mcpReq.signal, () => run(given, environmentOf(cwd, context)));
        return { content: [{ type: "text", text }] };
      } catch (error) {
        const { code, message, hint } = asTrueupError(error);
        return { isError: true, content: [{ type: "text", text: `${code}: ${message}\n${hint}` }] };
      }
    });
  }
  return server;
}

/** Serves until standard input closes. */
export function serve(cwd: string): void {
  // A message past the limit ends the connection, and hosts keep standard error in their log.
  serveStdio(() => createServer(cwd), {
    transport: new BatchingTransport(),
    onerror: ({ message }) => void process.stderr.write(`error: ${message}\n`),
  });
}
