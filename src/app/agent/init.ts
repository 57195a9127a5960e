import * as z from "zod/mini";
import { toolsIn } from "../../agent/judge.ts";
import { trajectoryOf } from "../../agent/providers/recorded.ts";
import { readModelRequest } from "../../agent/providers/registry.ts";
import { listOf, objectOf, stringOf } from "../../agent/providers/values.ts";
import type { Recording } from "../../agent/recording.ts";
import { type Proposal, proposeClasses } from "../../agent/tool-classes.ts";
import type { Json } from "../../model/json.ts";
import { withLock } from "../../store/lock.ts";
import { addSettings } from "../../store/workspace/config-edits.ts";
import { CONFIG_FILE, localPath } from "../../store/workspace/layout.ts";
import { init } from "../init.ts";
import { operation } from "../operation.ts";
import { type Input, inputsNamed } from "./compare-inputs.ts";
import { type AgentProject, openProject } from "./project.ts";
import { localRuns, runsIn, scenariosIn } from "./runs.ts";

export interface AgentInitResult {
  config: string;
  dryRun: boolean;
  /** How many runs were read. */
  runs: number;
  proposed: Proposal[];
  /** Tools that the config classed already, which are left alone. */
  kept: string[];
}

export const agentInit = operation({
  input: z.strictObject({ runs: z.optional(z.array(z.string())), dryRun: z.optional(z.boolean()) }),
  readOnly: false,
  async run({ runs: typed = [], dryRun = false }, environment): Promise<AgentInitResult> {
    const project = await openProject(environment);
    const { root, config } = project;
    const inputs = typed.length > 0 ? typed.flatMap((each) => inputsNamed(project, each)) : everyRun(project);
    const runs = inputs.map(({ trajectory }) => trajectory);
    const offered = inputs.flatMap(({ recording }) => (recording ? offeredTools(recording) : []));
    const all = proposeClasses([...toolsIn(runs), ...offered], runs);
    const proposed = all.filter(({ tool }) => !Object.hasOwn(config.tools, tool));
    if (!dryRun) {
      const settings = proposed.map((each) => ({
        path: ["agent", "tools", each.tool],
        value: each.class,
        comment: each.reason,
      }));
      const write = async (): Promise<void> => {
        await init.run({}, { ...environment, cwd: root });
        addSettings(root, settings);
      };
      await withLock(localPath(root, "workspace.lock"), write, environment.lockWaitMs);
    }
    const kept = all.filter((each) => !proposed.includes(each)).map(({ tool }) => tool);
    return { config: CONFIG_FILE, dryRun, runs: runs.length, proposed, kept };
  },
});

function everyRun(project: AgentProject): Input[] {
  const runs = [...scenariosIn(project).flatMap(({ folder }) => runsIn(project, folder)), ...localRuns(project)];
  return runs.map(({ id, recording }) => ({ name: id, recording, trajectory: trajectoryOf(recording) }));
}

/** A tool that no run called needs a class too, for the day that a new model calls it. */
function offeredTools({ exchanges }: Recording): string[] {
  const namesIn = (tool: Json): string[] => {
    const { name, function: declared, custom, functionDeclarations, function_declarations } = objectOf(tool);
    const several = listOf(functionDeclarations ?? function_declarations).flatMap(namesIn);
    return [stringOf(name ?? objectOf(declared ?? custom).name), ...several].filter(Boolean);
  };
  return exchanges.flatMap(({ request }) => readModelRequest(request)?.prompt.tools.flatMap(namesIn) ?? []);
}
