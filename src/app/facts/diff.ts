import * as z from "zod/mini";
import type { Card } from "../../facts/agenda.ts";
import { type ChangedBinding, diffFacts, type FactDiff } from "../../facts/diff/diff.ts";
import type { TrailStep } from "../../facts/site.ts";
import { findRoot, requireFolder } from "../../store/workspace/layout.ts";
import { loadWorkspace } from "../../store/workspace/workspace.ts";
import { type Environment, invalidInput, operation } from "../operation.ts";
import { name, names } from "../schemas.ts";
import { newlyObserved } from "./diff-observed.ts";
import { withEarlier } from "./earlier.ts";
import { programInput, type Sampling, samplingOf } from "./inputs.ts";
import { type Examined, withFacts } from "./load.ts";
import { commonFolder, findSources, holdsAll, projectAround, requirePaths, requireSources } from "./sources.ts";
import { type Target, targetOf } from "./target.ts";

export interface DiffResult extends FactDiff {
  /** Bounded observations of new and changed functions that the earlier version does not share. */
  observed: Card[];
  /** Code of the later version that was not analysed. */
  blindSpots: TrailStep[];
}

/** Looking for an input costs runs of both versions, so it is done for the most used of the changed bindings. */
const MAX_SAMPLED = 25;
const USAGE = "Use: trueup facts diff --since REF [PATH…], or --before PATH… --after PATH…";

export const diff = operation({
  input: z.strictObject({ since: z.optional(name), before: names, after: names, ...programInput }),
  readOnly: true,
  async run({ since, before, after, ...request }, environment): Promise<DiffResult> {
    const sampling = samplingOf(request);
    if (since !== undefined) {
      if (before.length + after.length > 0) throw invalidInput("`since` cannot go with `before` or `after`.", USAGE);
      const now = await targetOf(request, environment);
      return withEarlier(now, since, (earlier) => compareVersions(earlier, now, sampling));
    }
    if (before.length === 0 || after.length === 0 || request.paths.length > 0)
      throw invalidInput("Name the two versions.", USAGE);
    const side = (own: string[], other: string[]): Promise<Target> => sideOf(own, other, request.flows, environment);
    return compareVersions(await side(before, after), await side(after, before), sampling);
  },
});

/** Each side has a root of its own, so that `old/src/a.ts` and `new/src/a.ts` are one package. */
async function sideOf(typed: string[], other: string[], flows: string[], environment: Environment): Promise<Target> {
  const cwd = requireFolder(environment.cwd);
  const paths = requirePaths(cwd, typed);
  const folder = commonFolder(paths);
  const project = projectAround(folder);
  const root = project === undefined || holdsAll(project, requirePaths(cwd, other)) ? folder : project;
  const workspace = findRoot(folder);
  const config = workspace === undefined ? undefined : (await loadWorkspace(workspace)).config;
  return {
    sources: requireSources(await findSources(root, paths), typed),
    state: config?.facts.state ?? { read: [], write: [] },
    flows: requirePaths(cwd, flows),
  };
}

function compareVersions(earlier: Target, later: Target, sampling: Sampling | undefined): Promise<DiffResult> {
  return withFacts({ ...earlier, isPartial: true, isEarlier: true }, (before) =>
    withFacts(later, async (after) => {
      const result = diffFacts(before, after);
      if (sampling) await addDifferingInputs(result.changed, before, after, sampling);
      const observed = sampling ? await newlyObserved(before, after, sampling) : [];
      const asked = after.facts.packages.filter((outline) => after.isAsked(outline.name));
      return { ...result, observed, blindSpots: asked.flatMap(({ blindSpots }) => blindSpots) };
    }),
  );
}

export async function addDifferingInputs(
  changed: ChangedBinding[],
  before: Examined,
  after: Examined,
  sampling: Sampling,
): Promise<void> {
  for (const each of changed.toSorted((a, b) => b.users - a.users).slice(0, MAX_SAMPLED)) {
    const { differingInput } = await import("./sample-binding.ts");
    const now = { package: each.package, binding: each.binding };
    each.differsOn = differingInput(
      await before.runnable(),
      await after.runnable(),
      { before: each.was ?? now, after: now },
      sampling,
    );
  }
}
