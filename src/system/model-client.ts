import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, errorMessage } from "../model/errors.ts";
import type { HttpRequest, HttpResponse } from "../model/http.ts";
import { MB } from "../model/limits.ts";
import { decompressed, MAX_BODY_MB } from "./capture/encodings.ts";
import { endToEndHeaders, isHopByHop, sendUpstream } from "./capture/upstream.ts";
import { cancellationSignal, onCancellation, throwIfCancelled } from "./processes/cancellation.ts";

const MAX_ATTEMPTS = 6;
/** A server that is not there seldom comes back in seconds. */
const MAX_CONNECTION_ATTEMPTS = 3;
const FIRST_WAIT_MS = 250;
/** A longer Retry-After means that a quota is spent. */
const MAX_WAIT_MS = 120_000;
const DEFAULT_TIMEOUT_SECONDS = 600;

export type Sent = { response: HttpResponse } | { unreachable: string; hasTimedOut: boolean };

export interface ClientOptions {
  /** For one attempt, from the request to the last byte. */
  timeoutSeconds?: number;
  onWait?(reason: string, ms: number): void;
}

/** Sends model requests, and backs off. One client serves all the runs of a gate, so that a rate limit slows them all. */
export class ModelClient {
  private readonly notBefore = new Map<string, number>();

  constructor(private readonly options: ClientOptions = {}) {}

  /** `hasBrokenOff` spots a 200 whose stream reports a failure, which is how an overloaded provider may end one. */
  async send(request: HttpRequest, hasBrokenOff: (response: HttpResponse) => boolean = () => false): Promise<Sent> {
    const { origin } = new URL(request.url);
    for (let attempt = 1; ; attempt++) {
      const pause = (this.notBefore.get(origin) ?? 0) - Date.now();
      if (pause > 0) await sleep(pause, undefined, { signal: cancellationSignal() });
      const sent = await this.attempt(request, origin);
      throwIfCancelled();
      if ("hasTimedOut" in sent && sent.hasTimedOut) return sent;
      const response = "response" in sent ? sent.response : undefined;
      if (response && !(response.status === 200 ? hasBrokenOff(response) : isPassing(response))) return sent;
      const backOff = FIRST_WAIT_MS * 2 ** (attempt - 1) * (1 + Math.random() / 4);
      const wait = (response && retryAfter(response)) ?? backOff;
      if (attempt >= (response ? MAX_ATTEMPTS : MAX_CONNECTION_ATTEMPTS) || wait > MAX_WAIT_MS) return sent;
      this.options.onWait?.("response" in sent ? reasonIn(sent.response, origin) : sent.unreachable, wait);
      if (response?.status === 429)
        this.notBefore.set(origin, Math.max(Date.now() + wait, this.notBefore.get(origin) ?? 0));
      await sleep(wait, undefined, { signal: cancellationSignal() });
    }
  }

  private async attempt(request: HttpRequest, origin: string): Promise<Sent> {
    const seconds = this.options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    const controller = new AbortController();
    const { signal } = controller;
    const deadline = setTimeout(() => controller.abort(), Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1));
    const withdraw = onCancellation(() => controller.abort());
    // The body is new, so what described the old one goes. A reused idempotency key would fetch the first answer again.
    const headers = Object.entries(request.headers).filter(
      ([name]) => !isHopByHop(name) && !/^(?:host|content-(?:length|encoding)|accept-encoding)$|idempotency/.test(name),
    );
    try {
      const incoming = await sendUpstream({ ...request, headers: Object.fromEntries(headers) }, signal);
      const chunks: Buffer[] = [];
      let size = 0;
      for await (const chunk of incoming as AsyncIterable<Buffer>) {
        size += chunk.length;
        if (size > MAX_BODY_MB * MB) throw new Error(`its response is over ${MAX_BODY_MB} MB`);
        chunks.push(chunk);
      }
      const { "content-encoding": encoding, "content-length": _, ...kept } = endToEndHeaders(incoming.headers);
      const body = decompressed(Buffer.concat(chunks), encoding);
      if (!body) throw new Error(`its response cannot be read as ${encoding}`);
      return { response: { status: incoming.statusCode ?? 0, headers: kept, body } };
    } catch (error) {
      const cause = signal.aborted ? `no answer in ${seconds} s` : (errorCode(error) ?? errorMessage(error));
      return { unreachable: `${origin} cannot be reached (${cause})`, hasTimedOut: signal.aborted };
    } finally {
      clearTimeout(deadline);
      withdraw();
    }
  }
}

function isPassing({ status, headers }: HttpResponse): boolean {
  return headers["x-should-retry"] !== "false" && (status === 408 || status === 429 || status >= 500);
}

function reasonIn({ status }: HttpResponse, origin: string): string {
  return status === 200 ? `${origin} broke off its reply` : `${origin} answered ${status}`;
}

/** In milliseconds. The header holds seconds or a date, and Google says it in the body. */
function retryAfter({ headers, body }: HttpResponse): number | undefined {
  const exact = headers["retry-after-ms"];
  const header = headers["retry-after"] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(new TextDecoder().decode(body))?.[1];
  const isNumber = (text = ""): boolean => /^\d+(?:\.\d+)?$/.test(text);
  if (isNumber(exact)) return Number(exact);
  if (isNumber(header)) return Number(header) * 1000;
  const date = Date.parse(header ?? "");
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}
