/** How an agent's processes reach the proxy. The Python preload and the SDKs' `tool()` read the same. */

export const CAPTURE_VARIABLE = "TRUEUP_CAPTURE";
export const FOLDER_PREFIX = "trueup-capture-";
/** In the folder: the variable's value, for processes that were not given the variable. */
export const CAPTURE_FILE = "capture.json";
/** In the folder: one line for each connection that a preload saw and could not capture. */
export const UNCAPTURED_FILE = "uncaptured.txt";

export interface Capture {
  /** The proxy, with a path that only the agent is told. */
  address: string;
  folder: string;
  /** It is a recording, so what cannot be captured may still happen. */
  isLive: boolean;
}

/** Who pointed a request at the proxy: a base-URL variable, a preload, or a preload inside a `tool()`. */
export type Route = "base" | "preload" | "tool";

export function routedUrl(address: string, route: Route, origin: URL, path: string): string {
  return `${address}/${route}/${origin.protocol.slice(0, -1)}/${encodeURIComponent(origin.host)}${path}`;
}

/** The inverse of `routedUrl`. `path` is what follows the address. */
export function realUrl(path: string): { route: Route; url: string } | undefined {
  const [, route, scheme, host, rest] = /^\/(base|preload|tool)\/(https?)\/([^/?]+)(.*)$/s.exec(path) ?? [];
  const url = `${scheme}://${host?.replace(/%(3A|5B|5D)/gi, decodeURIComponent)}${rest}`;
  return route && URL.canParse(url) ? { route: route as Route, url } : undefined;
}
