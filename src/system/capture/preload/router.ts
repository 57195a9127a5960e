import type { AsyncLocalStorage } from "node:async_hooks";
import fs from "node:fs";
import { join } from "node:path";
import { type Capture, routedUrl, UNCAPTURED_FILE } from "../address.ts";

/** Set by the SDK's `tool()`. */
const INSIDE_TOOL = Symbol.for("trueup.insideTool");

export class Router {
  readonly proxy: URL;

  constructor(private readonly capture: Capture) {
    this.proxy = new URL(capture.address);
  }

  /** The path to ask of the proxy. A request that is already on its way there is not wrapped again. */
  pathFor(origin: URL, path: string): string {
    const isInsideTool = (globalThis as { [INSIDE_TOOL]?: AsyncLocalStorage<boolean> })[INSIDE_TOOL]?.getStore();
    const { pathname } = this.proxy;
    if (origin.origin !== this.proxy.origin)
      return routedUrl(pathname, isInsideTool ? "tool" : "preload", origin, path);
    return isInsideTool ? path.replace(`${pathname}/base/`, `${pathname}/tool/`) : path;
  }

  /** Notes a connection that cannot go through the proxy. Returns the error to fail it with, if it must not happen. */
  uncaptured(target: string): Error | undefined {
    try {
      fs.appendFileSync(join(this.capture.folder, UNCAPTURED_FILE), `${target}\n`);
    } catch {
      // The run is over, or this process may not write.
    }
    return this.capture.isLive ? undefined : new Error(`trueup refused ${target}, which a record cannot answer.`);
  }
}
