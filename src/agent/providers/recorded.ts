import { groupBy } from "../../model/order.ts";
import type { Exchange, Recording, ToolUse } from "../recording.ts";
import type { CallStep, Conversation, ResultStep, ToolClass, Trajectory } from "../trajectory.ts";
import { otherFormatOf } from "./other-formats.ts";
import { isModelCall } from "./registry.ts";
import { StepList } from "./steps.ts";
import { type Round, threadsOf } from "./threads.ts";
import { readsAsError } from "./tool-errors.ts";
import { storedTrace, type TracedTrajectory } from "./trace.ts";
import { objectOf, stableJson, textOf } from "./values.ts";

export function trajectoryOf(recording: Recording): Trajectory {
  const { exchanges: _, ...trajectory } = traceOf(recording);
  return trajectory;
}

export function traceOf(recording: Recording): TracedTrajectory {
  const trace = recording.trace === undefined ? readTraffic(recording) : storedTrace(recording.trace);
  const gaps = [...trace.gaps, ...(recording.gaps ?? [])];
  if (!recording.exit) gaps.push("the recording is incomplete: it was stopped before the agent ended");
  // A server that lists a tool twice, once without the hint, has not promised that it only reads.
  const listings = [...groupBy(recording.listedTools, ({ name }) => name)];
  const classes = listings.flatMap(([name, hints]): [string, ToolClass][] => {
    if (hints.every(({ readOnlyHint }) => readOnlyHint)) return [[name, "read"]];
    return hints.some((hint) => hint.readOnlyHint !== undefined || hint.destructiveHint) ? [[name, "write"]] : [];
  });
  return { ...trace, gaps, ...(classes.length > 0 && { toolClasses: Object.fromEntries(classes) }) };
}

function readTraffic(recording: Recording): TracedTrajectory {
  const threads = threadsOf(recording.exchanges);
  const conversations = threads.map(conversationOf);
  const unasked = addToolUses(conversations, recording.toolUses);
  const gaps = threads.flat().flatMap(({ reply, exchange }) => {
    const isUnreadable = "failure" in reply && reply.isUnreadable;
    return isUnreadable ? [`the response to request ${exchange + 1} cannot be read: ${reply.failure}`] : [];
  });
  gaps.push(...unreadFormats(recording.exchanges, new Set(threads.flat().map(({ exchange }) => exchange))));
  if (threads.length === 0 && !unasked) gaps.push("the recording holds no call to a model");
  const exchanges = threads.map((thread) => thread.map(({ exchange }) => exchange));
  return unasked
    ? { conversations: [...conversations, unasked], gaps, exchanges: [...exchanges, []] }
    : { conversations, gaps, exchanges };
}

/** What a model said in another format may be all that changed. `read` are the places of the exchanges that were read. */
function unreadFormats(exchanges: Exchange[], read: ReadonlySet<number>): string[] {
  const others = exchanges.filter((each, at) => !read.has(at) && !isModelCall(each.request));
  const formats = new Set(others.flatMap((each) => otherFormatOf(each) ?? []));
  return [...formats].map((format) => `it asks a model in a format that trueup does not read (${format})`);
}

function conversationOf(thread: Round[]): Conversation {
  const steps = new StepList();
  const system = thread[0]?.request.prompt.system.text ?? "";
  for (const { echo, input, reply } of thread) {
    if (echo) steps.renameCalls(echo);
    steps.addInput(input);
    if ("failure" in reply) return steps.conversation(system, "error");
    steps.addTurn(reply.turn, reply.stop);
  }
  return steps.conversation(system);
}

/**
 * The MCP wrapper and `tool()` see results that the model never did, and failures that a result's text hides.
 * Returns the calls that the agent's code made by itself, as one more conversation.
 */
function addToolUses(conversations: Conversation[], toolUses: ToolUse[]): Conversation | undefined {
  const uses = toolUses.map((use) => ({ use, given: stableJson(use.arguments), isTaken: false }));
  if (uses.length === 0) return undefined;
  const calls = conversations.flatMap(({ steps }) =>
    steps.flatMap((step, index) =>
      step.kind === "call" && !step.isHosted ? [{ steps, step, index, given: asWrapperSees(step) }] : [],
    ),
  );
  type Fits = (call: (typeof calls)[number], use: (typeof uses)[number]) => boolean;
  const pair = (waiting: typeof calls, fits: Fits) =>
    waiting.filter((call) => {
      const { steps, index } = call;
      const found = uses.find((use) => !use.isTaken && fits(call, use));
      if (!found) return true;
      found.isTaken = true;
      const seen = steps.find((other): other is ResultStep => other.kind === "result" && other.call === index);
      const result = resultOf(found.use, index);
      if (!seen) steps.push(result);
      else if (result.outcome === "error") seen.outcome = "error";
      return false;
    });
  // Frameworks put the server's name before an MCP tool's, and wrappers see arguments after the agent has parsed them.
  const isNamed: Fits = ({ step }, { use }) => step.tool.endsWith(use.tool);
  const isGiven: Fits = (call, use) => call.given === use.given;
  const unsure = pair(calls, (call, use) => isNamed(call, use) && isGiven(call, use));
  pair(pair(unsure, isNamed), (call, use) => use.given !== "{}" && isGiven(call, use));

  const steps = uses
    .filter(({ isTaken }) => !isTaken)
    .flatMap(({ use }, index) => [
      { kind: "call" as const, tool: use.tool, arguments: use.arguments },
      resultOf(use, 2 * index),
    ]);
  return steps.length > 0 ? { steps, ending: "call" } : undefined;
}

/** An integer that a double would round is a string in both, but only a model's call marks it with an `n`. */
function asWrapperSees(call: CallStep): string {
  return stableJson(call.arguments).replace(/"(-?\d{16,})n"/g, '"$1"');
}

function resultOf({ channel, result, error }: ToolUse, call: number): ResultStep {
  const { content, isError } = channel === "mcp" ? objectOf(result) : {};
  const text = error ?? textOf(content ?? result);
  const hasFailed = error !== undefined || isError === true || readsAsError(text);
  return { kind: "result", call, text, outcome: hasFailed ? "error" : "ok" };
}
