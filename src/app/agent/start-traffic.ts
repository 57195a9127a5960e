import * as z from "zod/mini";
import { exactJson } from "../../agent/capture/json-text.ts";
import { withRoot } from "../../agent/capture/root-mark.ts";
import type { Scrubber } from "../../agent/capture/scrubber.ts";
import { isSecretField, isSecretHeader } from "../../agent/capture/secrets.ts";
import type { HttpRequest, ToolUse } from "../../agent/recording.ts";
import type { RunWriter } from "../../store/runs/run-writer.ts";
import type { Outcome } from "../../system/capture/answers.ts";
import { type BaseUrl, baseOf } from "../../system/capture/base-urls.ts";
import { MAX_BODY_MB } from "../../system/capture/encodings.ts";
import type { ProxiedRequest, ProxyAnswer } from "../../system/capture/proxy.ts";
import type { AgentProject } from "./project.ts";

export type RequestDecision = { kind: "forward" } | { kind: "answer"; outcome: Outcome } | { kind: "stop" };

/** A `reply` is as in `ToolUse`. Without one, the call stays unanswered. */
export type ToolDecision = { kind: "run" } | { kind: "answer"; reply?: string } | { kind: "stop" };

/** What becomes of each of an agent's calls. */
export interface Policy {
  /** Calls that trueup does not see may go out too. */
  isLive: boolean;
  /** `stored` gives the request as a record would hold it. */
  request(live: HttpRequest, stored: () => HttpRequest): RequestDecision | Promise<RequestDecision>;
  tool(stored: ToolUse, isProtocol: boolean): ToolDecision | Promise<ToolDecision>;
  /** A connection that cannot be captured. Unless `isLive`, it was refused. */
  uncaptured(target: string): "stop" | "go on";
}

export interface TrafficSetting {
  project: AgentProject;
  policy: Policy;
  scrubber: Scrubber;
  bases: readonly BaseUrl[];
  writer: RunWriter | undefined;
  onAnswered(): void;
  stop(): void;
}

/** The OpenAI Agents SDK uploads traces in the background, with new ids each time. */
const TRACE_UPLOAD = "/v1/traces/ingest$";

const CALL = z.object({
  channel: z.enum(["mcp", "function"]),
  server: z.optional(z.string()),
  tool: z.string(),
  isProtocol: z.optional(z.boolean()),
  arguments: z.string(),
});
const REPLY = z.object({ call: z.int(), reply: z.string() });

export function jsonOutcome(status: number, value: object): Outcome {
  const headers = { "content-type": "application/json", "x-should-retry": "false" };
  return { response: { status, headers, body: Buffer.from(JSON.stringify(value)) } };
}

/** Puts each of an agent's calls to the policy, and writes down what came of it. */
export class Traffic {
  private readonly skipped: RegExp[];

  constructor(private readonly setting: TrafficSetting) {
    this.skipped = [TRACE_UPLOAD, ...setting.project.config.skipUrls].map((pattern) => new RegExp(pattern));
  }

  async request({ request, route, isUnreadable }: ProxiedRequest): Promise<ProxyAnswer> {
    const { policy, writer, bases } = this.setting;
    const isSkipped = this.isSkipped(request.url);
    // A replay answers for the whole tool, so what the tool does inside is no part of the run.
    if (policy.isLive && (isSkipped || route === "tool")) return { kind: "forward" };
    if (isSkipped) return { kind: "serve", outcome: jsonOutcome(200, {}) };
    const base = baseOf(bases, request.url);
    const live = base?.source === "record" ? withoutKeys(request) : request;
    const decision = await policy.request(live, () => this.stored(request, base));
    if (decision.kind === "stop") {
      this.setting.stop();
      return { kind: "hold" };
    }
    let call: number | undefined;
    const write = (): number => (call ??= writer?.request(request) ?? 0);
    const onEnd = (outcome: Outcome): void => {
      writer?.outcome(write(), outcome);
      if (isUnreadable || outcome.isUnreadable)
        writer?.gap(
          `a body of ${request.method} ${request.url} is over ${MAX_BODY_MB} MB, or compressed in an unknown way`,
        );
      this.setting.onAnswered();
    };
    if (decision.kind === "forward")
      return { kind: "forward", instead: live === request ? undefined : live, onSent: write, onEnd };
    onEnd(decision.outcome);
    return { kind: "serve", outcome: decision.outcome };
  }

  /** `call` is answered with `{call}` if the tool is to run, and then `reply` follows; or else with `{reply}`, or not at all. */
  async message(topic: string, text: string): Promise<object | undefined> {
    const { policy, writer, scrubber, project } = this.setting;
    if (topic === "reply") {
      const { call, reply } = REPLY.parse(JSON.parse(text));
      writer?.reply(call, reply);
      this.setting.onAnswered();
      return {};
    }
    const { isProtocol = false, ...asked } = CALL.parse(JSON.parse(text));
    const value = exactJson(withRoot(Buffer.from(scrubber.document(asked.arguments)), project.root).toString()) ?? null;
    const decision = await policy.tool(
      { ...asked, server: asked.server && scrubber.text(asked.server), arguments: value },
      isProtocol,
    );
    if (decision.kind === "stop") return void this.setting.stop();
    const call = writer?.toolRequest({ ...asked, isProtocol }) ?? 0;
    if (decision.kind === "run") return { call };
    if (decision.reply === undefined) return asked.channel === "mcp" ? {} : undefined;
    writer?.reply(call, decision.reply);
    this.setting.onAnswered();
    return { reply: decision.reply };
  }

  uncaptured(target: string): void {
    const { policy, scrubber } = this.setting;
    if (!this.isSkipped(target) && policy.uncaptured(scrubber.url(target)) === "stop") this.setting.stop();
  }

  private isSkipped(url: string): boolean {
    return this.skipped.some((pattern) => pattern.test(url));
  }

  /** At the address that it would have had in the record, since the base URL may be another today. */
  private stored(request: HttpRequest, base: BaseUrl | undefined): HttpRequest {
    const { scrubber, project } = this.setting;
    const url = base?.recorded ? base.recorded + request.url.slice(base.url.length) : request.url;
    const scrubbed = scrubber.request({ ...request, url });
    const address = withRoot(Buffer.from(scrubbed.url), project.root).toString();
    return { ...scrubbed, url: address, body: withRoot(scrubbed.body, project.root) };
  }
}

/** A record may come from anyone, so a host that only it names gets no key. */
export function withoutKeys(request: HttpRequest): HttpRequest {
  const url = new URL(request.url);
  for (const [name, value] of [...url.searchParams])
    if (isSecretField(name, value, "address")) url.searchParams.delete(name);
  const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !isSecretHeader(name)));
  return { ...request, url: url.href, headers };
}
