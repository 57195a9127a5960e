import { withRoot } from "../../agent/capture/root-mark.ts";
import type { Scrubber } from "../../agent/capture/scrubber.ts";
import type { Failure, Provider, Reply, Usage } from "../../agent/providers/provider.ts";
import { type ModelRequest, readModelRequest, readModelResponse } from "../../agent/providers/registry.ts";
import { hasStoredPrompt, remoteToolsListed, remoteToolsOffered } from "../../agent/providers/remote-tools.ts";
import type { Exchange, HttpRequest, HttpResponse } from "../../agent/recording.ts";
import { TrueupError } from "../../model/errors.ts";
import type { ModelClient } from "../../system/model-client.ts";
import { type AgentProject, scrubberFor } from "./project.ts";

export interface Asked {
  /** Its place in `exchanges`. */
  exchange: number;
  reply: Reply | Failure;
  response?: HttpResponse;
}

/** One re-drive's traffic with the live model, and what it cost. */
export class LiveModel {
  readonly exchanges: Exchange[] = [];
  readonly tokens: Usage = { input: 0, output: 0 };
  requests = 0;
  private readonly scrubber: Scrubber;

  constructor(
    private readonly project: AgentProject,
    private readonly client: ModelClient,
    /** The traffic of the scenario's trials. */
    private readonly recorded: readonly Exchange[],
    private readonly onTurn: () => void,
  ) {
    this.scrubber = scrubberFor(project);
  }

  async ask(request: HttpRequest): Promise<Asked> {
    const asking = readModelRequest(request) as ModelRequest;
    const { provider } = asking;
    this.refuseRemoteTools(asking);
    const sent = await this.client.send(request, (response) => {
      const reply = readModelResponse(provider, response);
      return "failure" in reply && !reply.isUnreadable;
    });
    this.requests++;
    this.onTurn();
    if ("unreachable" in sent) {
      const failure = { by: "network" as const, reason: sent.unreachable, waitedMs: 0 };
      return { exchange: this.exchanges.push({ request, failure }) - 1, reply: { failure: sent.unreachable } };
    }
    const { response } = sent;
    const reply = this.read(provider, request, response);
    if ("usage" in reply) {
      this.tokens.input += reply.usage.input;
      this.tokens.output += reply.usage.output;
    }
    return { exchange: this.exchanges.push({ request, response }) - 1, reply, response };
  }

  private refuseRemoteTools(request: ModelRequest): void {
    const earlier = hasStoredPrompt(request) ? (this.requests === 0 ? this.recorded : this.exchanges.slice(-1)) : [];
    const reach =
      remoteToolsOffered(request) ??
      earlier.map(({ response }) => response && remoteToolsListed(response)).find(Boolean);
    if (reach === undefined) return;
    throw new TrueupError({
      code: "remote-tools",
      message: `The agent lets the provider ${reach}, so a live re-drive would execute its tools.`,
      hint: "Record a new run against a test server, and judge it with: trueup agent compare OLD NEW",
    });
  }

  /** The record's calls are scrubbed, so these must be too, to match. What goes back to the provider stays as it came. */
  private read(provider: Provider, request: HttpRequest, response: HttpResponse): Reply | Failure {
    this.scrubber.request({ ...request, body: new Uint8Array() });
    const body = withRoot(this.scrubber.response(response).body, this.project.root);
    const [clean, raw] = [readModelResponse(provider, { ...response, body }), readModelResponse(provider, response)];
    if ("failure" in clean || "failure" in raw) return clean;
    const calls = clean.turn.calls.map((call, index) => ({ ...call, id: raw.turn.calls[index]?.id ?? call.id }));
    return { ...raw, turn: { ...raw.turn, text: clean.turn.text, calls } };
  }
}
