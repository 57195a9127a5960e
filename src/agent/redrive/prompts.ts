import type { Json, JsonObject } from "../../model/json.ts";
import { withoutIgnoredText } from "../arguments.ts";
import type { Instructions, Prompt } from "../providers/provider.ts";
import type { ModelRequest } from "../providers/registry.ts";
import { stableJson } from "../providers/values.ts";
import type { IgnoreRules } from "../settings.ts";
import type { Script, ScriptTurn } from "./script.ts";

/** What `--model` and `--prompt-file` put in place of the agent's own. */
export interface Overrides {
  model?: string;
  system?: string;
}

export function overridden<Given extends Prompt>(prompt: Given, { model, system }: Overrides): Given {
  return { ...prompt, model: model ?? prompt.model, system: system === undefined ? prompt.system : { text: system } };
}

/** The recorded conversation that today's first request begins. Concurrent ones may start in any order. */
export function scriptBegunBy(
  today: ModelRequest,
  scripts: readonly Script[],
  ignore: IgnoreRules,
): Script | undefined {
  const isSame = (a: string, b: string): boolean => withoutIgnoredText(a, ignore) === withoutIgnoredText(b, ignore);
  const said = ({ messages }: Prompt): string => messages.map(({ text }) => text).join("\n");
  const likeness = ({ opening: { prompt } }: Script): number =>
    3 * Number(isSame(said(prompt), said(today.prompt))) +
    2 * Number(isSame(prompt.system.text, today.prompt.system.text)) +
    Number(stableJson(prompt.tools) === stableJson(today.prompt.tools));
  // To start with one that used to wait for the first to end is a change: a stage of the agent is gone.
  const secondTurn = scripts[0]?.turns[1]?.exchange ?? 0;
  const early = scripts.filter(
    ({ isEarly, turns }, index) => index === 0 || isEarly || (turns[0]?.exchange ?? 0) < secondTurn,
  );
  return early.toSorted((a, b) => likeness(b) - likeness(a))[0];
}

/** How many conversations hold instructions or tools that the first request does not show, so that an edit to them is unseen. */
export function unseenPrompts(first: Script, scripts: readonly Script[]): number {
  const { system, tools } = first.opening.prompt;
  const [shape, offered] = [shapeOf(system.text), new Set(tools.map((tool) => stableJson(tool)))];
  const isShown = ({ request: { prompt } }: ScriptTurn): boolean =>
    (prompt.system.text === "" || prompt.system.text === system.text || shapeOf(prompt.system.text) === shape) &&
    prompt.tools.every((tool) => offered.has(stableJson(tool)));
  // With no system prompt, a later conversation's instructions are in its first message.
  return scripts.filter(
    (script) => !script.turns.every(isShown) || (script !== first && script.opening.prompt.system.text === ""),
  ).length;
}

/** Carries what has changed in the agent, as its first request shows, over to its later requests. */
export class Changes {
  constructor(
    private readonly recorded: ModelRequest,
    private readonly today: ModelRequest,
    private readonly overrides: Overrides,
  ) {}

  /** Whether a recorded request came from the part of the agent that made the first one, and not from a sub-agent. */
  reach({ provider, prompt }: ModelRequest): boolean {
    if (provider !== this.recorded.provider) return false;
    const isKeptOnServer = prompt.continues !== undefined && prompt.system.text === "";
    return isKeptOnServer || variationOf(this.recorded.prompt.system.text, prompt.system.text) !== undefined;
  }

  /** What the agent would send today where it sent `request`, apart from the messages. */
  promptFor(request: ModelRequest): Prompt {
    const [before, then, now] = [this.recorded.prompt, request.prompt, this.today.prompt];
    if (!this.reach(request)) {
      if (request.provider !== this.today.provider) return then;
      return { ...then, model: this.overrides.model ?? merged(before.model, then.model, now.model) };
    }
    if (this.today.provider !== this.recorded.provider) return overridden(now, this.overrides);
    const prompt = {
      ...now,
      model: merged(before.model, then.model, now.model),
      system: mergedSystem(before.system, then.system, now.system),
      tools: mergedTools(before.tools, then.tools, now.tools),
      settings: mergedSettings(before.settings, then.settings, now.settings),
    };
    return overridden(prompt, this.overrides);
  }
}

const isEqual = (a: Json | undefined, b: Json | undefined): boolean => stableJson(a ?? null) === stableJson(b ?? null);

/** Today's value, unless the agent itself used another at this point of the recorded run. */
function merged<Value extends Json | undefined>(before: Value, then: Value, now: Value): Value {
  return isEqual(before, then) ? now : then;
}

function mergedSettings(before: JsonObject, then: JsonObject, now: JsonObject): JsonObject {
  const keys = new Set([now, then].flatMap(Object.keys));
  const entries = [...keys].map((key) => [key, merged(before[key], then[key], now[key])]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** An agent may offer more or fewer tools as it goes. Those that it offered from the start are as they are today. */
function mergedTools(before: Json[], then: Json[], now: Json[]): Json[] {
  if (isEqual(before, then)) return now;
  if (then.length === 0) return then;
  const nameOf = (tool: Json): string => /"name":"[^"]*"/.exec(stableJson(tool))?.[0] ?? stableJson(tool);
  const [first, later] = [new Set(before.map(nameOf)), new Set(then.map(nameOf))];
  const kept = now.filter((tool) => later.has(nameOf(tool)) || !first.has(nameOf(tool)));
  const known = new Set([...first, ...kept.map(nameOf)]);
  return [...kept, ...then.filter((tool) => !known.has(nameOf(tool)))];
}

/** A prompt that holds the time or a step count differs on each turn, and must not hide today's edit to the rest. */
function mergedSystem(before: Instructions, then: Instructions, now: Instructions): Instructions {
  const variation = variationOf(before.text, then.text);
  if (!variation || before.text === then.text) return now;
  if (before.text === now.text) return then;
  const { from, to } = variation;
  if (from === "") return { text: now.text + to };
  return now.text.includes(from) ? { text: now.text.replace(from, () => to) } : now;
}

/** Without its times, counts and ids. */
function shapeOf(text: string): string {
  return text.replace(/[\w-]*\d[\w-]*/g, "0");
}

/** The words in which two versions of one prompt differ. Undefined if they are two prompts. */
export function variationOf(first: string, later: string): { from: string; to: string } | undefined {
  if (first === later) return { from: "", to: "" };
  const [a = [], b = []] = [first, later].map((text) => text.split(/(?=\s)/));
  let start = 0;
  let end = 0;
  while (start < a.length && a[start] === b[start]) start++;
  while (start + end < Math.min(a.length, b.length) && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [from = "", to = ""] = [a, b].map((words) => words.slice(start, words.length - end).join(""));
  // "You are the billing agent" and "You are the triage agent" are two prompts, however many words they share.
  const isSamePrompt = shapeOf(from) === shapeOf(to) || first.length - from.length >= Math.max(200, 4 * from.length);
  return isSamePrompt || (from === "" && first !== "") ? { from, to } : undefined;
}
