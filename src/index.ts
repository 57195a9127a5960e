/** The library. Each function is one operation of the CLI, and returns what that command prints with `--json`. */
import type * as z from "zod/mini";
import * as accepting from "./app/agent/accept.ts";
import * as comparing from "./app/agent/compare.ts";
import * as redriving from "./app/agent/diff.ts";
import * as gating from "./app/agent/gate.ts";
import * as classing from "./app/agent/init.ts";
import * as agentRuns from "./app/agent/list.ts";
import * as recordingAgents from "./app/agent/record.ts";
import * as replaying from "./app/agent/verify.ts";
import * as confirming from "./app/beliefs/confirm.ts";
import * as drifting from "./app/beliefs/drift.ts";
import * as intents from "./app/beliefs/intent.ts";
import * as linking from "./app/beliefs/link.ts";
import * as beliefs from "./app/beliefs/list.ts";
import * as plans from "./app/beliefs/plan.ts";
import * as checking from "./app/check.ts";
import * as building from "./app/code/build.ts";
import * as exporting from "./app/code/export.ts";
import * as impacts from "./app/code/impact.ts";
import * as showing from "./app/code/show.ts";
import * as statuses from "./app/code/status.ts";
import * as listing from "./app/code/symbols.ts";
import * as retrieving from "./app/context/context.ts";
import * as evidencing from "./app/evidence/edit.ts";
import * as diffing from "./app/facts/diff.ts";
import * as exploring from "./app/facts/explore.ts";
import * as specs from "./app/facts/spec.ts";
import * as bosatsuTests from "./app/facts/test.ts";
import * as verifying from "./app/facts/verify.ts";
import * as baselines from "./app/gate/baseline.ts";
import * as justifying from "./app/gate/justify.ts";
import * as merging from "./app/gate/merge.ts";
import * as importingDocs from "./app/import/docs.ts";
import * as importingVernier from "./app/import/vernier.ts";
import * as importingYigraf from "./app/import/yigraf.ts";
import * as starting from "./app/init.ts";
import * as diagnosing from "./app/install/doctor.ts";
import * as installing from "./app/install/install.ts";
import * as uninstalling from "./app/install/uninstall.ts";
import * as collecting from "./app/memory/gc.ts";
import * as recalling from "./app/memory/recall.ts";
import * as remembering from "./app/memory/remember.ts";
import type { Environment, Operation } from "./app/operation.ts";
import * as skillInit from "./app/skills/authoring/init.ts";
import * as skillRegister from "./app/skills/authoring/register.ts";
import * as skillTest from "./app/skills/authoring/test.ts";
import * as runs from "./app/skills/history.ts";
import * as steering from "./app/skills/steer.ts";

export type { CheckResult, ReviewItem } from "./app/gate/result.ts";
export type { Environment } from "./app/operation.ts";
export type { LinkState } from "./graph/drift/anchor.ts";
export type { LinkReport } from "./graph/drift/explain.ts";
export { TrueupError } from "./model/errors.ts";
export type { Finding, Severity } from "./model/finding.ts";

export type LibraryFunction<Input, Output> = (
  ...args: object extends Input
    ? [input?: Input, environment?: Partial<Environment>]
    : [input: Input, environment?: Partial<Environment>]
) => Promise<Output>;

function exposed<Schema extends z.ZodMiniType, Output>({
  run,
}: Operation<Schema, Output>): LibraryFunction<z.input<Schema>, Output> {
  return (...[input, environment]) =>
    run((input ?? {}) as z.input<Schema>, { ...environment, cwd: environment?.cwd ?? process.cwd() });
}

export const init = exposed(starting.init);
export const build = exposed(building.build);
export const status = exposed(statuses.status);
export const symbols = exposed(listing.symbols);
export const show = exposed(showing.show);
export const impact = exposed(impacts.impact);
export const exportGraph = exposed(exporting.exportGraph);
export const intent = exposed(intents.intent);
export const listBeliefs = exposed(beliefs.listBeliefs);
export const plan = exposed(plans.plan);
export const markTasks = exposed(plans.markTasks);
export const listTasks = exposed(plans.listTasks);
export const link = exposed(linking.link);
export const unlink = exposed(linking.unlink);
export const confirm = exposed(confirming.confirm);
export const evidence = exposed(evidencing.evidence);
export const drift = exposed(drifting.drift);
export const check = exposed(checking.check);
export const merge = exposed(merging.merge);
export const updateBaseline = exposed(baselines.updateBaseline);
export const justify = exposed(justifying.justify);
export const context = exposed(retrieving.context);
export const remember = exposed(remembering.remember);
export const recall = exposed(recalling.recall);
export const gc = exposed(collecting.gc);
export const importYigraf = exposed(importingYigraf.importYigraf);
export const importDocs = exposed(importingDocs.importDocs);
export const install = exposed(installing.install);
export const uninstall = exposed(uninstalling.uninstall);
export const doctor = exposed(diagnosing.doctor);
export const runSkill = exposed(steering.runSkill);
export const respondToSkill = exposed(steering.respondToSkill);
export const resumeSkill = exposed(steering.resumeSkill);
export const cancelSkillRun = exposed(steering.cancelSkillRun);
export const skillStatus = exposed(runs.skillStatus);
export const listSkillRuns = exposed(runs.listSkillRuns);
export const inspectSkillRun = exposed(runs.inspectSkillRun);
export const replaySkillRun = exposed(runs.replaySkillRun);
export const pruneSkillRuns = exposed(runs.pruneSkillRuns);
export const initSkill = exposed(skillInit.initSkill);
export const testSkill = exposed(skillTest.testSkill);
export const registerSkill = exposed(skillRegister.registerSkill);
export const explore = exposed(exploring.explore);
export const verifyClaims = exposed(verifying.verify);
export const diffFacts = exposed(diffing.diff);
export const recordAgent = exposed(recordingAgents.agentRecord);
export const verifyAgent = exposed(replaying.agentVerify);
export const diffAgent = exposed(redriving.diffAgent);
export const gateAgent = exposed(gating.gateAgent);
export const compareAgentRuns = exposed(comparing.agentCompare);
export const acceptAgentRun = exposed(accepting.agentAccept);
export const initAgent = exposed(classing.agentInit);
export const listAgentRuns = exposed(agentRuns.agentList);
export const showAgentRun = exposed(agentRuns.agentShow);
export const exploreSpec = exposed(specs.spec);
export const testBosatsu = exposed(bosatsuTests.test);
export const importVernier = exposed(importingVernier.importVernier);
