import { basename } from "node:path";
import * as z from "zod/mini";
import { itemName } from "../../graph/evidence/items.ts";
import { scenarioId } from "../../model/locator.ts";
import { scenariosIn } from "../agent/runs.ts";
import { type DriftResult, drift } from "../beliefs/drift.ts";
import { type CheckResult, check } from "../check.ts";
import { beliefsIfReadable, openWorkspace } from "../gate/parts.ts";
import { type NamedReport, parseReport } from "../gate/report-files.ts";
import { operation } from "../operation.ts";
import { name } from "../schemas.ts";
import { rootOf } from "../session.ts";
import { withoutHiddenDiffs } from "./source.ts";

/** A scenario, or a belief whose evidence is a command or a scenario. */
export interface Unjudged {
  id: string;
  needs: string[];
}

export const overview = operation({
  input: z.strictObject({}),
  readOnly: true,
  async run(_, environment): Promise<{ name: string; result: CheckResult; unjudged: Unjudged[] }> {
    const opened = await openWorkspace(rootOf(environment));
    const { root, config } = opened;
    const checked = await check.run({ commands: false }, environment);
    const result = { ...checked, findings: await withoutHiddenDiffs(root, checked.findings) };
    const set = beliefsIfReadable(opened);
    const beliefs = (set?.all ?? [])
      .filter((belief) => set?.isInForce(belief))
      .map(({ id, evidence }) => ({
        id,
        needs: (evidence?.items ?? []).filter(({ kind }) => kind === "command" || kind === "scenario").map(itemName),
      }));
    const scenarios = scenariosIn({ root, cwd: root, config: config.agent }).map((each) => ({
      id: scenarioId(each.name),
      needs: ["its agent"],
    }));
    const unjudged = [...beliefs.filter(({ needs }) => needs.length > 0), ...scenarios];
    // With nothing that needs a command, this is the whole check.
    return {
      name: basename(root),
      result: unjudged.length > 0 ? result : { ...result, commands: undefined },
      unjudged,
    };
  },
});

export const drifted = operation({
  input: drift.input,
  readOnly: true,
  async run(input, environment): Promise<DriftResult> {
    const result = await drift.run(input, environment);
    return { ...result, links: await withoutHiddenDiffs(rootOf(environment), result.links) };
  },
});

export const report = operation({
  input: z.strictObject({ name, text: z.string() }),
  readOnly: true,
  run: async (file): Promise<NamedReport> => ({ name: file.name, result: parseReport(file.text, file.name) }),
});
