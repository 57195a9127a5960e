import http from "node:http";
import https from "node:https";
import tls from "node:tls";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { type HttpHeaders, type HttpRequest, isLoopback } from "../../model/http.ts";
import { remembered } from "../../model/memo.ts";
import { ifPossible, readChosenText } from "../files.ts";

const HOP_BY_HOP = /^(?:connection|keep-alive|proxy-[\w-]+|te|trailer|transfer-encoding|upgrade|expect)$/;
/** Closes an idle connection before its server does, which could lose the next request. */
const POOL = { keepAlive: true, timeout: 4000 };

const agents = new Map<string, http.Agent>();

export function isHopByHop(header: string): boolean {
  return HOP_BY_HOP.test(header);
}

export function endToEndHeaders(headers: http.IncomingHttpHeaders): HttpHeaders {
  const kept = Object.entries(headers).filter(([name]) => !isHopByHop(name));
  return Object.fromEntries(kept.map(([name, value = ""]) => [name, [value].flat().join(", ")]));
}

/** What Python, Go and curl would trust, besides what Node does. */
function trusted(): { ca?: string[] } {
  const { SSL_CERT_FILE, REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE, NODE_EXTRA_CA_CERTS } = process.env;
  const files = [SSL_CERT_FILE, REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE, NODE_EXTRA_CA_CERTS];
  const extra = files.flatMap((file) => (file ? (ifPossible(() => readChosenText(file)) ?? []) : []));
  return extra.length > 0 ? { ca: [...tls.rootCertificates, ...extra] } : {};
}

let context: tls.SecureContext | undefined;

/** Sends a request for real, through the user's HTTP_PROXY or HTTPS_PROXY if there is one. */
export function sendUpstream(request: HttpRequest, signal?: AbortSignal): Promise<http.IncomingMessage> {
  return new Promise((resolve, reject) => {
    const url = new URL(request.url);
    // Not `url.pathname`, whose normal form could break a signature.
    const path = request.url.replace(/^\w+:\/\/[^/?]*\/?/, "/");
    const headers: HttpHeaders = { host: url.host, ...request.headers };
    if (request.body.length > 0 || "content-length" in headers) headers["content-length"] = String(request.body.length);
    const proxy = isLoopback(url.hostname) ? "" : getProxyForUrl(url.href);
    const options = { method: request.method, path, headers, signal };
    const outgoing = url.protocol === "https:" ? secure(url, proxy, options) : plain(url, proxy, options);
    outgoing.on("response", resolve).on("error", reject).end(request.body);
  });
}

function secure(url: URL, proxy: string, options: https.RequestOptions): http.ClientRequest {
  const agent = remembered(agents, `https ${proxy}`, () =>
    proxy ? new HttpsProxyAgent(proxy, POOL) : new https.Agent(POOL),
  );
  context ??= tls.createSecureContext(trusted());
  return https.request(url, { ...options, agent, secureContext: context } as https.RequestOptions);
}

function plain(url: URL, proxy: string, options: http.RequestOptions & { headers: HttpHeaders }): http.ClientRequest {
  if (!proxy) return http.request(url, { ...options, agent: remembered(agents, "http", () => new http.Agent(POOL)) });
  const { origin, protocol, username, password } = new URL(proxy);
  const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString("base64");
  const headers = { ...options.headers, ...(username && { "proxy-authorization": `Basic ${credentials}` }) };
  return (protocol === "https:" ? https : http).request(origin, {
    ...options,
    headers,
    path: url.origin + options.path,
  });
}
