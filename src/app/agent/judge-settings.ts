import * as z from "zod/mini";
import { PROFILES } from "../../agent/settings.ts";
import type { ToolPlaces } from "../../agent/tool-spelling.ts";
import type { ToolClass } from "../../agent/trajectory.ts";
import { type Location, SEVERITIES } from "../../model/finding.ts";
import { isJsonObject } from "../../model/json.ts";
import { didYouMean } from "../../model/nearest.ts";
import { JsonSource } from "../../store/json-source.ts";
import type { AgentConfig } from "../../store/workspace/agent-config.ts";
import { CONFIG_FILE } from "../../store/workspace/layout.ts";
import { readWorkspaceFile } from "../../store/workspace/workspace.ts";
import { YamlSource } from "../../store/workspace/yaml-fields.ts";
import { textIn } from "./input-file.ts";
import type { AgentProject } from "./project.ts";

export const JUDGE_OPTIONS = {
  profile: z.optional(z.enum(PROFILES)),
  /** A JSON file of tool classes, which outrank the config's. */
  tools: z.optional(z.string()),
  maxSeverity: z.optional(z.enum(SEVERITIES)),
};

/** The config, with a command's options laid over it. */
export function settingsFor(
  { root, cwd, config }: AgentProject,
  {
    profile = config.profile,
    maxSeverity = config.maxSeverity,
    tools,
  }: z.output<z.ZodMiniObject<typeof JUDGE_OPTIONS>>,
): AgentConfig & ToolPlaces {
  const source = tools === undefined ? undefined : new JsonSource(tools, textIn(cwd, tools));
  const given = source ? toolClassesIn(source) : {};
  const placeOfTool = (tool: string): Location | undefined => {
    if (source && Object.hasOwn(given, tool)) return { file: source.file, line: source.lineOf([tool]) };
    if (!Object.hasOwn(config.tools, tool)) return undefined;
    const fields = new YamlSource(CONFIG_FILE, readWorkspaceFile(root, CONFIG_FILE).text, 1).fields();
    return { file: CONFIG_FILE, line: fields.section("agent").section("tools").lineOf(tool) };
  };
  return { ...config, profile, maxSeverity, tools: { ...config.tools, ...given }, placeOfTool };
}

/** Reads `{"tool name": "read" | "write"}`. */
function toolClassesIn(source: JsonSource): Record<string, ToolClass> {
  const hint = 'Write it like {"lookup_order": "read", "refund": "write"}.';
  if (!isJsonObject(source.value)) throw source.problem([], "this is not an object of tools.", hint);
  const classes = Object.entries(source.value).flatMap(([tool, given]) => {
    const named = typeof given === "string" ? given.trim().toLowerCase() : "";
    if (named === "read" || named === "write") return [[tool, named] as const];
    if (tool === "$schema") return [];
    const advice = named === "" ? hint : `${didYouMean(named, ["read", "write"])} ${hint}`;
    throw source.problem([tool], `"${tool}" must be "read" or "write".`, advice);
  });
  return Object.fromEntries(classes);
}
