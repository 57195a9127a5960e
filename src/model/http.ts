/** Names are in lower case. */
export type HttpHeaders = Record<string, string>;

export interface HttpRequest {
  method: string;
  /** The real address, not the proxy's. */
  url: string;
  headers: HttpHeaders;
  body: Uint8Array;
}

export interface HttpResponse {
  status: number;
  headers: HttpHeaders;
  body: Uint8Array;
  /** The body stopped before its end. */
  isCut?: boolean;
}

/** Why a request has no whole response. */
export interface HttpFailure {
  /** `agent`: it stopped waiting. `network`: the connection failed. */
  by: "agent" | "network";
  reason: string;
  /** Since the last byte, or since the request. */
  waitedMs: number;
}

export function isLoopback(hostname: string): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/.test(hostname);
}
