import { subscribe } from "node:diagnostics_channel";
import Module from "node:module";
import type { Socket } from "node:net";
import type { Router } from "./router.ts";

interface Dispatch {
  origin?: string | URL;
  path: string;
  method: string;
  upgrade?: unknown;
}

interface Dispatcher {
  dispatch(options: Dispatch, handler: unknown): boolean;
  isMockActive?: boolean;
}

type DispatcherClass = new () => Dispatcher;

/**
 * `fetch`, and the undici package. Both are turned aside below their redirects, so a response has its real address and
 * each hop is captured.
 */
export function captureUndici(router: Router): void {
  const routed = (options: Dispatch): Dispatch =>
    options.origin === undefined || options.upgrade || options.method === "CONNECT"
      ? options
      : { ...options, origin: router.proxy.origin, path: router.pathFor(new URL(options.origin), options.path) };
  captureFetch(routed);
  capturePackage(routed);
  // What is left: WebSockets, a bare Client or Pool, and copies of undici inside a bundle.
  subscribe("undici:client:sendHeaders", (message) => {
    const { request, socket } = message as { request: Dispatch; socket: Socket };
    const origin = String(request.origin).replace(/\/$/, "");
    const isUnixSocket = socket.remoteAddress === undefined;
    const refusal = origin === router.proxy.origin || isUnixSocket ? undefined : router.uncaptured(origin);
    if (refusal) socket.destroy(refusal);
  });
}

function captureFetch(routed: (options: Dispatch) => Dispatch): void {
  const send = globalThis.fetch;
  if (!send) return;
  const version = Number.parseInt(process.versions.undici ?? "", 10) >= 8 ? 2 : 1;
  // Read at each call: Node sets it only when fetch is first used.
  const usual = (): Dispatcher => Reflect.get(globalThis, Symbol.for(`undici.globalDispatcher.${version}`));
  const dispatcher: Dispatcher = { dispatch: (options, handler) => usual().dispatch(routed(options), handler) };
  globalThis.fetch = function fetch(input, init) {
    return send(input, usual()?.isMockActive ? init : ({ ...init, dispatcher } as unknown as RequestInit));
  };
}

function capturePackage(routed: (options: Dispatch) => Dispatch): void {
  const loader = Module.prototype as unknown as { load(this: { exports: unknown }, file: string): void };
  const { load } = loader;
  loader.load = function (file) {
    load.call(this, file);
    if (!/[\\/]undici[\\/]index\.js$/.test(file)) return;
    const { Agent, ProxyAgent, EnvHttpProxyAgent } = this.exports as Record<string, DispatcherClass | undefined>;
    if (!Agent) return;
    const direct = new Agent();
    const sendDirect = direct.dispatch.bind(direct);
    for (const kind of [Agent, ProxyAgent, EnvHttpProxyAgent].flatMap((each) => each ?? [])) {
      const { dispatch } = kind.prototype as Dispatcher;
      kind.prototype.dispatch = function (this: Dispatcher, options: Dispatch, handler: unknown) {
        const turned = routed(options);
        return turned === options ? dispatch.call(this, options, handler) : sendDirect(turned, handler);
      };
    }
  };
}
