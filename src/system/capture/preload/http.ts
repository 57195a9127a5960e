import http from "node:http";
import http2 from "node:http2";
import https from "node:https";
import { syncBuiltinESMExports } from "node:module";
import { urlToHttpOptions } from "node:url";
import type { Router } from "./router.ts";

type Send = (...args: unknown[]) => http.ClientRequest;

/** `request` and `get` of node:http and node:https, on which axios, got and node-fetch are built. */
export function captureHttp(router: Router): void {
  const sendPlain = http.request as Send;
  const agent = new http.Agent({ keepAlive: true });
  for (const [module, protocol] of [
    [http, "http:"],
    [https, "https:"],
  ] as const) {
    const send = module.request as Send;
    const request: Send = (...args) => {
      const options = optionsIn(args);
      const target = options.socketPath ? undefined : targetOf(options, protocol);
      if (!target) return send(...args);
      if (options.method === "CONNECT" || hasUpgrade(options)) {
        const refusal =
          target.origin.origin === router.proxy.origin ? undefined : router.uncaptured(target.origin.origin);
        const outgoing = send(...args);
        return refusal ? outgoing.destroy(refusal) : outgoing;
      }
      const { hostname, port } = router.proxy;
      const { method, headers, auth, signal, timeout, maxHeaderSize } = options;
      const path = router.pathFor(target.origin, target.path);
      const routed = { method, headers, auth, signal, timeout, maxHeaderSize, hostname, port, path, agent };
      return sendPlain(
        routed,
        args.find((arg) => typeof arg === "function"),
      );
    };
    Object.assign(module, { request, get: (...args: unknown[]) => request(...args).end() });
  }
  const connect = http2.connect as (...args: unknown[]) => http2.ClientHttp2Session;
  http2.connect = (authority: string | URL, ...rest: unknown[]) => {
    const refusal = router.uncaptured(String(authority));
    if (refusal) throw refusal;
    return connect(authority, ...rest);
  };
  syncBuiltinESMExports();
}

function optionsIn([first, second]: unknown[]): http.RequestOptions {
  if (typeof first !== "string" && !(first instanceof URL)) return { ...(first as object) };
  return { ...urlToHttpOptions(new URL(first)), ...(typeof second === "object" && second) };
}

function targetOf(options: http.RequestOptions, protocol: string): { origin: URL; path: string } | undefined {
  const path = options.path || "/";
  // A client that speaks to a proxy itself puts the whole address in the path.
  const [, absolute, rest] = /^(https?:\/\/[^/?]+)(.*)$/s.exec(path) ?? [];
  const host = options.hostname || options.host || "localhost";
  const port = options.port || options.defaultPort;
  const bracketed = /^[^[]*:.*:/.test(host) ? `[${host}]` : host;
  const origin = absolute ?? `${options.protocol || protocol}//${bracketed}${port ? `:${port}` : ""}`;
  return URL.canParse(origin) ? { origin: new URL(origin), path: rest ?? path } : undefined;
}

function hasUpgrade({ headers = {} }: http.RequestOptions): boolean {
  return Object.keys(headers).some((name) => name.toLowerCase() === "upgrade");
}
