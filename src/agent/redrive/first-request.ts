import { structuredPatch } from "diff";
import type { Json } from "../../model/json.ts";
import { compareText } from "../../model/order.ts";
import { excerpt } from "../../model/wording.ts";
import type { Difference } from "../capture/differences.ts";
import { requestDifferences } from "../capture/requests.ts";
import { asSent, type ModelRequest, withPrompt } from "../providers/registry.ts";
import { stableJson, without } from "../providers/values.ts";
import type { HttpRequest } from "../recording.ts";
import type { IgnoreRules } from "../settings.ts";

/** Settings that say how a reply is delivered, stored or billed, and cannot change what it is. */
const DELIVERY = [
  "stream",
  "stream_options",
  "store",
  "user",
  "metadata",
  "labels",
  "safety_identifier",
  "prompt_cache_key",
  "prompt_cache_retention",
  "service_tier",
];
const MAX_DIFF_LINES = 24;
const MAX_LINE_LENGTH = 200;

/** How the agent's first request differs from a recorded one in what it tells the model. */
export function promptDifferences(recorded: ModelRequest, today: ModelRequest, ignore: IgnoreRules): Difference[] {
  const between = (isSorted: boolean): Difference[] =>
    requestDifferences(essence(recorded, isSorted), essence(today, isSorted), ignore);
  const ofModel = recorded.prompt.model !== today.prompt.model && !ignore.request.includes("/model");
  const found = between(false).filter(({ pointer }) => pointer !== "/model");
  // An agent that keeps its tools in a set lists them in another order each time.
  const sorted = found.length === 0 ? found : between(true).filter(({ pointer }) => pointer !== "/model");
  return [
    ...(ofModel ? [{ pointer: "/model", recorded: recorded.prompt.model, live: today.prompt.model }] : []),
    ...(sorted.length < found.length ? sorted : found),
  ];
}

function essence(request: ModelRequest, isSorted: boolean): HttpRequest {
  const { prompt, provider } = request;
  const keyOf = (tool: Json): string => /"name":"[^"]*"/.exec(stableJson(tool))?.[0] ?? "";
  const tools = isSorted ? prompt.tools.toSorted((a, b) => compareText(keyOf(a), keyOf(b))) : prompt.tools;
  const messages = asSent(request);
  const settings = without(prompt.settings, ...DELIVERY);
  const written = withPrompt(request, { ...prompt, tools, messages, settings, continues: undefined });
  // Azure names the model by a deployment in the path. The rest of the address is not the agent's behaviour.
  const deployment = /\/deployments\/[^/]+/.exec(written.url)?.[0] ?? "";
  return { ...written, url: provider.name + deployment };
}

/** Such as "model" and "prompt". */
export function changedParts(differences: readonly Difference[]): string[] {
  const partOf = ({ pointer }: Difference): string => {
    if (pointer === "/model" || pointer === "url") return "model";
    if (/^\/(?:tools|functions)(?:\/|$)/.test(pointer)) return "tools";
    return /^\/(?:messages|input|contents|system|instructions|prompt)/.test(pointer) ? "prompt" : "settings";
  };
  return [...new Set(differences.map(partOf))];
}

/** As a unified diff, cut to a length that an agent can afford. */
export function differencesText(differences: readonly Difference[]): string {
  const all = differences.slice(0, MAX_DIFF_LINES).flatMap(({ pointer, recorded, live }) => {
    const texts = [recorded, live].map((side) =>
      typeof side === "string" ? side : side === undefined ? undefined : stableJson(side),
    );
    const end = texts.every((text) => text?.endsWith("\n")) ? "" : "\n";
    const [before = "", after = ""] = texts.map((text) => (text === undefined ? "" : text + end));
    const hunks = structuredPatch("", "", before, after, "", "", { context: 1, maxEditLength: 500 })?.hunks;
    const changed = hunks?.flatMap(({ lines }) => lines) ?? [`-${before}`, `+${after}`];
    return [`@@ ${pointer}`, ...aroundDifference(changed)];
  });
  const isCut = all.length > MAX_DIFF_LINES;
  return [...all.slice(0, MAX_DIFF_LINES), ...(isCut ? ["… and more"] : [])].join("\n");
}

/** A prompt is often one long line, whose start would show nothing. */
function aroundDifference(lines: string[]): string[] {
  const [removed = "", added = ""] = ["-", "+"].map((sign) => lines.find((line) => line.startsWith(sign)));
  let common = 1;
  while (common < removed.length && removed[common] === added[common]) common++;
  return lines.map((line) => {
    const isFar = (line === removed || line === added) && common > MAX_LINE_LENGTH / 2;
    const text = isFar ? `…${line.slice(common - MAX_LINE_LENGTH / 4)}` : line.slice(1);
    return line.charAt(0) + (text.length > MAX_LINE_LENGTH ? excerpt(text, MAX_LINE_LENGTH) : text);
  });
}
