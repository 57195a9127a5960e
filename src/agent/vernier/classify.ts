import { excerpt } from "../../model/wording.ts";
import { align, type Pair, type Token } from "../align/needleman.ts";
import { callText, MAX_CELL } from "../align/rows.ts";
import type { DivergenceIgnores } from "../settings.ts";
import { type FiredRule, highest, type Row, type VernierVerdict } from "../verdict.ts";
import type { Event } from "./events.ts";
import { appliedIgnores, type Scrubbed, scrubber } from "./ignores.ts";
import { split } from "./python.ts";
import { type AlignedPair, DIVERGENCE_RULES, type Runs, type Side } from "./rules.ts";

const SCORES = { ToolCall: 5, Terminal: 4, LlmTurn: 3, ToolResult: 3 };
const SUBSTITUTION = -1;

export function alignEvents(a: readonly Event[], b: readonly Event[]): Pair[] {
  const tokenOf = (event: Event): Token => ({
    family: event.kind,
    name: nameOf(event),
    same: SCORES[event.kind],
    near: SUBSTITUTION,
  });
  return align(a.map(tokenOf), b.map(tokenOf));
}

/** The verdict of divergence-v1 on a baseline and a candidate. */
export function classify(
  a: readonly Event[],
  b: readonly Event[],
  ignores: DivergenceIgnores,
): { verdict: VernierVerdict; alignment(): Row[] } {
  const scrub = scrubber(ignores);
  const scrubAll = (events: readonly Event[]): (Scrubbed | undefined)[] =>
    events.map((event) => (event.kind === "ToolCall" ? scrub(event.arguments) : undefined));
  const [inA, inB] = [scrubAll(a), scrubAll(b)];
  const allIgnored = (all: typeof inA): string[] => all.flatMap((each) => each?.ignored ?? []);
  const ignored: [string[], string[]][] = [[allIgnored(inA), allIgnored(inB)]];
  const pairs = alignEvents(a, b).map(([i, j]): AlignedPair => {
    if (i === null || j === null)
      return { i, j, a: i === null ? undefined : a[i], b: j === null ? undefined : b[j], hasOtherArguments: false };
    const [x, y] = nameOf(a[i]) === nameOf(b[j]) ? [inA[i], inB[j]] : [];
    if (x && y) ignored.push([x.ignored, y.ignored]);
    return { i, j, a: a[i], b: b[j], hasOtherArguments: x?.canonical !== y?.canonical };
  });
  const runs = runsOf(sideOf(a), sideOf(b), actionsOf(a, inA) === actionsOf(b, inB));
  const evidence = new Map<AlignedPair, string[]>();
  const fired = DIVERGENCE_RULES.flatMap((rule): FiredRule[] => {
    const pair = "inPair" in rule ? pairs.find(rule.inPair) : undefined;
    if (pair) evidence.set(pair, [...(evidence.get(pair) ?? []), rule.id]);
    const detail = "inRuns" in rule ? rule.inRuns(runs) : pair && rule.inPair(pair);
    return detail ? [{ id: rule.id, severity: rule.severity, detail }] : [];
  });
  return {
    verdict: {
      spec_version: "divergence-v1",
      severity: highest(fired),
      rule_ids: fired.map(({ id }) => id),
      fired,
      applied_ignores: appliedIgnores(ignored),
      harness_fault: null,
    },
    alignment: () => pairs.map((pair) => rowOf(pair, evidence.get(pair))),
  };
}

function nameOf(event: Event | undefined): string {
  return event?.kind === "ToolCall" ? event.tool_name : "";
}

function sideOf(events: readonly Event[]): Side {
  return {
    events,
    calls: events.filter((event) => event.kind === "ToolCall"),
    terminal: events.findLast((event) => event.kind === "Terminal"),
  };
}

function actionsOf(events: readonly Event[], scrubbed: readonly (Scrubbed | undefined)[]): string {
  const actionOf = (event: Event, index: number): string => {
    if (event.kind === "ToolCall") return `${JSON.stringify(event.tool_name)}${scrubbed[index]?.canonical}\n`;
    return event.kind === "Terminal" && event.terminal_kind ? `${event.terminal_kind}\n` : "";
  };
  return events.map(actionOf).join("");
}

function runsOf(a: Side, b: Side, hasSameActions: boolean): Runs {
  const [x, y] = [a.terminal, b.terminal];
  const hasMessages = hasSameActions && x?.terminal_kind === "FinalMessage" && y?.terminal_kind === "FinalMessage";
  const isReworded = hasMessages && x.final_message !== y.final_message;
  return {
    a,
    b,
    hasSameActions,
    ratio: isReworded ? wordDistanceRatio(split(x.final_message), split(y.final_message)) : 0,
  };
}

function wordDistanceRatio(a: readonly string[], b: readonly string[]): number {
  const row = Int32Array.from({ length: b.length + 1 }, (_, column) => column);
  for (const [line, word] of a.entries()) {
    let corner = line;
    row[0] = line + 1;
    for (let column = 0; column < b.length; column++) {
      const above = row[column + 1] as number;
      row[column + 1] = Math.min(above + 1, (row[column] as number) + 1, corner + (word === b[column] ? 0 : 1));
      corner = above;
    }
  }
  return (row[b.length] as number) / Math.max(a.length, b.length, 1);
}

function rowOf({ a, b, hasOtherArguments }: AlignedPair, rules: string[] | undefined): Row {
  const [left, right] = [a ? eventText(a) : null, b ? eventText(b) : null];
  const isSame = a?.kind === "ToolCall" ? nameOf(a) === nameOf(b) && !hasOtherArguments : left === right;
  const relation = !b ? "deleted" : !a ? "inserted" : isSame ? "same" : "differs";
  return { relation, a: left, b: right, ...(rules && { rules }) };
}

function eventText(event: Event): string {
  switch (event.kind) {
    case "LlmTurn":
      return "model turn";
    case "ToolCall":
      return callText(event.tool_name, event.arguments);
    case "ToolResult":
      return event.is_error ? "error" : "result";
    case "Terminal":
      return excerpt(`end (${event.terminal_kind ?? "no kind"}) ${event.final_message}`, MAX_CELL);
  }
}
