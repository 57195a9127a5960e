import { digest } from "../../model/digest.ts";
import { groupBy } from "../../model/order.ts";
import { isModelCall } from "../providers/registry.ts";
import type { Exchange, HttpRequest, Recording, ToolUse } from "../recording.ts";
import type { IgnoreRules } from "../settings.ts";
import { sharedEnds } from "../shared-ends.ts";
import type { Difference } from "./differences.ts";
import { type Asking, askingDifferences, requestAsking, toolAsking } from "./requests.ts";
import { suggestedIgnores } from "./suggestions.ts";

/** A call that the record has no answer to. */
export interface Miss {
  kind: "http" | "tool" | "uncaptured";
  /** Such as `POST /v1/chat/completions`, or a tool's name. */
  call: string;
  /** `number` counts from 1 among the record's requests, or among its tool calls. No differences: it was used up. */
  nearest?: { number: number; call: string; differences: Difference[] };
  suggestion?: Partial<IgnoreRules>;
}

export type Found<Answer> = { answer: Answer; miss?: undefined } | { miss: Miss; usedUp?: Answer };

export interface RecordedCall {
  name: string;
  order: number;
  isUsed: boolean;
  mayWrite: boolean;
}

interface Entry<Answer> {
  number: number;
  asking: Asking;
  answer: Answer;
  isUsed: boolean;
}

function keyOf(asking: Asking): string {
  return digest(JSON.stringify(asking));
}

function nameOf({ target }: Asking): string {
  return Object.values(target).join(" ");
}

/** Equal calls get their answers in the recorded order. Unequal ones may come in any order. */
class Answers<Answer> {
  readonly entries: Entry<Answer>[];
  private readonly byKey: Map<string, Entry<Answer>[]>;

  constructor(
    private readonly kind: "http" | "tool",
    answers: readonly Answer[],
    askingOf: (answer: Answer) => Asking,
  ) {
    this.entries = answers.map((answer, index) => ({
      number: index + 1,
      asking: askingOf(answer),
      answer,
      isUsed: false,
    }));
    this.byKey = groupBy(this.entries, ({ asking }) => keyOf(asking));
  }

  take(asking: Asking): Found<Answer> {
    const isFree = ({ isUsed }: Entry<Answer>): boolean => !isUsed;
    const entry =
      this.byKey.get(keyOf(asking))?.find(isFree) ??
      this.entries.find((each) => isFree(each) && askingDifferences(each.asking, asking).length === 0);
    if (!entry) return this.missOf(asking);
    entry.isUsed = true;
    return { answer: entry.answer };
  }

  private missOf(asking: Asking): Found<Answer> {
    const ranked = this.entries.map((entry) => {
      const differences = askingDifferences(entry.asking, asking);
      const elsewhere = differences.filter(({ pointer }) => pointer in entry.asking.target).length;
      const isSpent = entry.isUsed && differences.length > 0;
      const cost = differences.reduce((sum, difference) => sum + sizeOf(difference), 0);
      return { entry, differences, cost: (cost + elsewhere * 1e6) * (isSpent ? 4 : 1) };
    });
    // Of equal calls that are used up, the last is the one that a repeat would follow.
    const best = ranked.findLast(({ cost }) => cost === 0) ?? ranked.sort((a, b) => a.cost - b.cost)[0];
    const miss: Miss = { kind: this.kind, call: nameOf(asking) };
    if (!best) return { miss };
    const { entry, differences } = best;
    const { text, request } = suggestedIgnores(differences);
    miss.nearest = { number: entry.number, call: nameOf(entry.asking), differences };
    if (text.length + request.length > 0)
      miss.suggestion = this.kind === "http" ? { text, request } : { text, arguments: request };
    return { miss, usedUp: differences.length === 0 ? entry.answer : undefined };
  }
}

function sizeOf({ recorded, live }: Difference): number {
  const [a = "", b = ""] = [recorded, live].map((side) => JSON.stringify(side));
  const [start, end] = sharedEnds(a, b);
  return 20 + Math.max(a.length, b.length) - start - end;
}

/** What a client says of itself when it connects has no bearing on the answer. */
function protocolAsking(use: ToolUse, ignore: IgnoreRules): Asking {
  return toolAsking(use.tool === "initialize" ? { ...use, arguments: {} } : use, ignore);
}

/** Answers an agent's calls from a record, each answer once. */
export class Playback {
  private readonly requests: Answers<Exchange>;
  private readonly tools: Answers<ToolUse>;
  private readonly protocol: Answers<ToolUse>;
  private readonly writes: Set<Exchange>;

  constructor(
    recording: Recording,
    private readonly ignore: IgnoreRules,
  ) {
    this.requests = new Answers("http", recording.exchanges, ({ request }) => requestAsking(request, ignore));
    this.writes = new Set(
      recording.exchanges.filter(({ request }) => !/^(?:GET|HEAD)$/.test(request.method) && !isModelCall(request)),
    );
    this.tools = new Answers("tool", recording.toolUses, (use) => toolAsking(use, ignore));
    this.protocol = new Answers("tool", recording.mcpRequests ?? [], (use) => protocolAsking(use, ignore));
  }

  request(request: HttpRequest): Found<Exchange> {
    return this.requests.take(requestAsking(request, this.ignore));
  }

  tool(use: ToolUse, isProtocol: boolean): Found<ToolUse> {
    if (!isProtocol) return this.tools.take(toolAsking(use, this.ignore));
    const found = this.protocol.take(protocolAsking(use, this.ignore));
    return found.miss && found.usedUp ? { answer: found.usedUp } : found;
  }

  /** The requests and tool calls that were made again, and those that were not. */
  tally(): { matched: number; unused: RecordedCall[] } {
    const calls = this.calls();
    const unused = calls.filter(({ isUsed }) => !isUsed);
    return { matched: calls.length - unused.length, unused };
  }

  /** A call that came before this one in the record and has not come yet, where either may change something. */
  overtakenBy(answer: Exchange | ToolUse): { early: RecordedCall; late: RecordedCall } | undefined {
    const calls = this.calls();
    const early = calls.find(({ order }) => order === answer.order);
    const late =
      early &&
      calls.find(({ order, isUsed, mayWrite }) => !isUsed && order < early.order && (mayWrite || early.mayWrite));
    return early && late && { early, late };
  }

  private calls(): RecordedCall[] {
    // An agent that left a read unanswered may now end before it is sent.
    const isOptional = ({ request, response, failure }: Exchange): boolean =>
      request.method === "GET" && !response && failure?.by === "agent";
    const described = (
      { number, asking, answer, isUsed }: Entry<Exchange | ToolUse>,
      noun: string,
      mayWrite: boolean,
    ): RecordedCall => ({
      name: `${noun} ${number} (${nameOf(asking)})`,
      order: answer.order ?? 0,
      isUsed,
      mayWrite,
    });
    const requests = this.requests.entries.filter(({ isUsed, answer }) => isUsed || !isOptional(answer));
    return [
      ...requests.map((entry) => described(entry, "request", this.writes.has(entry.answer))),
      ...this.tools.entries.map((entry) => described(entry, "tool call", true)),
    ].sort((a, b) => a.order - b.order);
  }
}
