import * as z from "zod/mini";
import { LOG_FILE } from "../../store/runs/format.ts";
import { agentCompare, type CompareResult } from "../agent/compare.ts";
import { agentList, type RunSummary } from "../agent/list.ts";
import { openProject } from "../agent/project.ts";
import { invalidInput, operation } from "../operation.ts";
import { name } from "../schemas.ts";
import { isPlain } from "./source.ts";

export const runs = operation({
  input: z.strictObject({}),
  readOnly: true,
  async run(_, environment): Promise<{ runs: RunSummary[] }> {
    const { root } = await openProject(environment);
    const stored = await agentList.run({}, environment);
    return { runs: stored.runs.filter(({ path }) => isPlain(root, `${path}/${LOG_FILE}`)) };
  },
});

/** Stored runs only, by id: `agent compare` itself would open any path. */
export const compareRuns = operation({
  input: z.strictObject({ baseline: name, candidate: name }),
  readOnly: true,
  async run({ baseline, candidate }, environment): Promise<CompareResult> {
    const { root } = await openProject(environment);
    const stored = (await runs.run({}, environment)).runs;
    const pathOf = (id: string): string => {
      const run = stored.find(({ run_id }) => run_id === id);
      if (!run) throw invalidInput(`There is no run ${id}.`, "List them with: trueup agent list");
      return run.path;
    };
    return agentCompare.run(
      { baselines: [pathOf(baseline)], candidate: pathOf(candidate) },
      { ...environment, cwd: root },
    );
  },
});
