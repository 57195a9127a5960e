import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export interface Seen {
  method: string;
  url: string;
  headers: http.IncomingHttpHeaders;
  bytes: Buffer;
  body: string;
}

export type Handler = (request: Seen, response: http.ServerResponse, number: number) => unknown;

/** A server on loopback that lives as long as the test, and keeps what it was asked. */
export async function localServer(handle: Handler, server: http.Server = http.createServer()) {
  const seen: Seen[] = [];
  server.on("request", async (incoming, response) => {
    const bytes = Buffer.concat(await incoming.toArray());
    const { method = "", url = "", headers } = incoming;
    const request = { method, url, headers, bytes, body: bytes.toString() };
    await handle(request, response, seen.push(request));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, seen, close };
}

export function sendJson(response: http.ServerResponse, value: unknown, status = 200, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(value));
}
