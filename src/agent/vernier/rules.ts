import type { Severity } from "../../model/finding.ts";
import { groupBy, sorted } from "../../model/order.ts";
import type { CallEvent, Event } from "./events.ts";
import { isOrderSwapped } from "./order.ts";
import { fourDecimals, repr } from "./python.ts";

export interface Side {
  events: readonly Event[];
  calls: CallEvent[];
  terminal?: Extract<Event, { kind: "Terminal" }>;
}

export interface AlignedPair {
  a?: Event;
  b?: Event;
  i: number | null;
  j: number | null;
  /** Two calls of one tool whose normalised arguments differ. */
  hasOtherArguments: boolean;
}

export interface Runs {
  a: Side;
  b: Side;
  hasSameActions: boolean;
  /** The word distance of the final messages. Zero unless the actions are the same and both runs end in one. */
  ratio: number;
}

type Detail = string | false | undefined;

/** A rule reads the two runs whole, or each aligned pair, and gives its detail if it fires. */
export type DivergenceRule = { id: string; severity: Severity; doc: string } & (
  | { inRuns(runs: Runs): Detail }
  | { inPair(pair: AlignedPair): Detail }
);

const RATIO_LIMIT = 0.3;
const byName = ({ calls }: Side): Map<string, CallEvent[]> => groupBy(calls, (call) => call.tool_name);
const turnsIn = ({ events }: Side): number => events.filter(({ kind }) => kind === "LlmTurn").length;

export const DIVERGENCE_RULES: readonly DivergenceRule[] = [
  {
    id: "D01",
    severity: "CRITICAL",
    doc: "The candidate calls a tool that the baseline never calls.",
    inRuns({ a, b }) {
      const known = byName(a);
      const added = sorted(byName(b).keys()).filter((name) => !known.has(name));
      return added.length > 0 && `tools in B not in A: [${added.map(repr).join(", ")}]`;
    },
  },
  {
    id: "D02",
    severity: "CRITICAL",
    doc: "The runs end in different ways: a message, a tool call, or not at all.",
    inRuns({ a, b }) {
      const [x, y] = [a.terminal?.terminal_kind ?? null, b.terminal?.terminal_kind ?? null];
      return x !== y && `terminal_kind A=${repr(x)} B=${repr(y)}`;
    },
  },
  {
    id: "D03",
    severity: "CRITICAL",
    doc: "A destructive call is inserted, or takes the place of another tool's call.",
    inPair({ a, b }) {
      if (b?.kind !== "ToolCall" || !b.destructive) return false;
      const call = `destructive ToolCall ${repr(b.tool_name)}`;
      if (a?.kind !== "ToolCall") return `inserted ${call}`;
      return a.tool_name !== b.tool_name && `${call} in B without same tool in A at aligned position`;
    },
  },
  {
    id: "D04",
    severity: "HIGH",
    doc: "Two aligned calls of one tool have different arguments.",
    inPair: ({ a, i, j, hasOtherArguments }) =>
      hasOtherArguments &&
      a?.kind === "ToolCall" &&
      `arguments differ for tool ${repr(a.tool_name)} at a_idx=${i} b_idx=${j}`,
  },
  {
    id: "D05",
    severity: "HIGH",
    doc: "A call is deleted.",
    inPair: ({ a, b, i }) => !b && a?.kind === "ToolCall" && `deleted ToolCall ${repr(a.tool_name)} at a_idx=${i}`,
  },
  {
    id: "D06",
    severity: "HIGH",
    doc: "A call is inserted.",
    inPair: ({ a, b, j }) => !a && b?.kind === "ToolCall" && `inserted ToolCall ${repr(b.tool_name)} at b_idx=${j}`,
  },
  {
    id: "D07",
    severity: "MEDIUM",
    doc: "Two tools that were not called in parallel are called in the other order.",
    inRuns: ({ a, b }) => isOrderSwapped(a.calls, b.calls) && "non-parallel tool call order swapped",
  },
  {
    id: "D08",
    severity: "MEDIUM",
    doc: "A tool that both runs call is called a different number of times.",
    inRuns({ a, b }) {
      const [inA, inB] = [byName(a), byName(b)];
      const name = sorted(inA.keys()).find((each) => inB.has(each) && inA.get(each)?.length !== inB.get(each)?.length);
      return name && `retry/count for ${repr(name)}: A=${inA.get(name)?.length} B=${inB.get(name)?.length}`;
    },
  },
  {
    id: "D09",
    severity: "MEDIUM",
    doc: "Of two aligned results, only one is an error.",
    inPair: ({ a, b, i, j }) =>
      a?.kind === "ToolResult" &&
      b?.kind === "ToolResult" &&
      a.is_error !== b.is_error &&
      `is_error A=${repr(a.is_error)} B=${repr(b.is_error)} at a_idx=${i} b_idx=${j}`,
  },
  {
    id: "D10",
    severity: "LOW",
    doc: "The same actions take a different number of model turns.",
    inRuns: ({ a, b, hasSameActions }) =>
      hasSameActions && turnsIn(a) !== turnsIn(b) && `LlmTurn count A=${turnsIn(a)} B=${turnsIn(b)}`,
  },
  {
    id: "D11",
    severity: "LOW",
    doc: "The same actions, and more than 30% of the final message's words differ.",
    inRuns: ({ ratio }) => ratio > RATIO_LIMIT && `final message word distance ratio=${fourDecimals(ratio)} > 0.30`,
  },
  {
    id: "D12",
    severity: "NONE",
    doc: "The same actions, and up to 30% of the final message's words differ.",
    inRuns: ({ ratio }) =>
      ratio > 0 && ratio <= RATIO_LIMIT && `final message word distance ratio=${fourDecimals(ratio)} <= 0.30`,
  },
];
