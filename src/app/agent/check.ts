import { availableParallelism } from "node:os";
import { ignoreRulesAsYaml, suggestedIgnores } from "../../agent/capture/suggestions.ts";
import { changedParts, differencesText } from "../../agent/redrive/first-request.ts";
import { asTrueupError } from "../../model/errors.ts";
import type { Finding } from "../../model/finding.ts";
import { scenarioId } from "../../model/locator.ts";
import { command, counted } from "../../model/wording.ts";
import { LOG_FILE } from "../../store/runs/format.ts";
import { runFoldersIn } from "../../store/runs/run-folders.ts";
import { CONFIG_FILE } from "../../store/workspace/layout.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import { mapInParallel } from "../../system/parallel.ts";
import { fingerprintOf } from "../gate/known.ts";
import type { Environment } from "../operation.ts";
import { editedPromptFiles } from "./edited-prompts.ts";
import type { AgentProject } from "./project.ts";
import { Redriver } from "./redrive.ts";
import { type Baseline, baselineOf, byLaunch, type Probe, probe } from "./redrive-probe.ts";
import { placeOf, recordAgain, runsIn, scenariosIn } from "./runs.ts";
import { verifyRun } from "./verify.ts";

type Problem = Omit<Finding, "part" | "location">;

/**
 * Starts each scenario's agent as far as its first model request, and finds those that no longer send what they did.
 * It needs no key and no network, unless the config opts into the live diff.
 */
export async function checkAgent(
  { root, config }: Pick<Workspace, "root" | "config">,
  environment: Environment,
  isWanted: (scenario: string) => boolean = () => true,
  /** Whether it is replayed in full, whatever the config says. */
  needsReplay: (scenario: string) => boolean = () => false,
): Promise<{ checked: number; findings: Finding[] }> {
  const project = { root, cwd: root, config: config.agent };
  const scenarios = scenariosIn(project).filter(({ name }) => isWanted(name));
  const live = config.agent.check.live ? new Redriver(project, {}, environment) : undefined;
  // Starting a process waits on the cores, and a live diff on the provider.
  const limit = live ? config.agent.concurrency : Math.min(config.agent.concurrency, availableParallelism() + 1);
  let done = 0;
  const found = await mapInParallel(scenarios, limit, async ({ name, folder }) => {
    const problems = await problemsOf(project, name, folder, needsReplay(name), live).catch((error) => [
      problemOf(name, error),
    ]);
    environment.onStatus?.(`Checking scenarios: ${++done}/${scenarios.length}`, { isPassing: true });
    const file = `${placeOf(project, runFoldersIn(folder)[0] ?? folder).path}/${LOG_FILE}`;
    return problems.map(
      (problem): Finding => ({ part: "agent", ...problem, location: { file, line: 1 }, subject: scenarioId(name) }),
    );
  });
  return { checked: scenarios.length, findings: found.flat() };
}

async function problemsOf(
  project: AgentProject,
  name: string,
  folder: string,
  needsReplay: boolean,
  live?: Redriver,
): Promise<Problem[]> {
  const baselines = runsIn(project, folder).map(baselineOf);
  const problems: Problem[] = [];
  for (const trials of byLaunch(baselines)) {
    const isVerified = project.config.check.verify || needsReplay;
    if (live) problems.push(...(await diverged(live, name, trials, baselines, project.config.check.verify)));
    if (live && !isVerified) continue;
    const found = await probe(project, trials);
    const isRedrive = found.nearest.run.recording.trace !== undefined;
    if (found.differences.length > 0) problems.push(...(live ? [] : [needsLiveDiff(project, name, found)]));
    else if (isRedrive && needsReplay && !project.config.check.verify) problems.push(notReplayed(name, found));
    else if (isVerified) problems.push(...(await unverified(project, name, found)));
    else if (found.unseen > 0)
      problems.push(laterPromptEdited(project, name, found) ?? partlyChecked(name, found.unseen));
  }
  return problems;
}

function laterPromptEdited(project: AgentProject, name: string, found: Probe): Problem | undefined {
  const files = editedPromptFiles(project, found);
  if (files.length === 0) return undefined;
  return {
    rule: "needs-live-diff",
    severity: "HIGH",
    message: `Scenario ${name} needs a live diff: a later prompt, such as a sub-agent's, changed in ${files.join(", ")} since it was recorded.`,
    fix: `${command("agent", "diff", name, "--drive", "agent")}, which runs the agent's own tools, and if that passes: ${command("agent", "accept", name)}`,
  };
}

function partlyChecked(name: string, unseen: number): Problem {
  return {
    rule: "partly-checked",
    severity: "LOW",
    message: `Scenario ${name} was checked only in part. An edit to ${counted(unseen, "later prompt")}, such as a sub-agent's, would not show.`,
    fix: `Run ${command("agent", "verify", name)}, or set agent.check.verify: true in ${CONFIG_FILE}`,
  };
}

function needsLiveDiff({ config }: AgentProject, name: string, { differences, refused, today }: Probe): Problem {
  const parts = new Intl.ListFormat("en").format(changedParts(differences));
  const cause = refused.length > 0 ? ` The record had no answer to ${refused.join(", ")}.` : "";
  const rules = ignoreRulesAsYaml(suggestedIgnores(differences));
  // Only a run on the agent's own model can stand for it.
  const model = config.model === undefined ? [] : ["--model", today.prompt.model];
  const steps = `${command("agent", "diff", name, ...model)}, and if that passes: ${command("agent", "accept", name)}`;
  const ignoring = [`If that text differs on every run, add to ${CONFIG_FILE}:`, ...rules].join("\n");
  return {
    rule: "needs-live-diff",
    severity: "HIGH",
    message: `Scenario ${name} needs a live diff: the agent's ${parts} changed since it was recorded.${cause}`,
    diff: differencesText(differences),
    fingerprint: fingerprintOf(differences),
    fix: rules.length > 0 ? `${steps}\n${ignoring}` : steps,
  };
}

/** Trials from before an accepted change cannot replay, so the one that today's agent starts like is verified. */
async function unverified(project: AgentProject, name: string, { nearest }: Probe): Promise<Problem[]> {
  const { problems, fix = "" } = await verifyRun(project, nearest.run);
  const message = `Scenario ${name} no longer replays. ${problems.join(" ")}`;
  return problems.length > 0 ? [{ rule: "replay-differs", severity: "HIGH", message, fix }] : [];
}

function notReplayed(name: string, { nearest }: Probe): Problem {
  return {
    rule: "not-replayed",
    severity: "LOW",
    message: `The code linked to scenario ${name} changed, and was not run: its baseline is an accepted re-drive, which cannot be replayed.`,
    fix: recordAgain(nearest.run),
  };
}

async function diverged(
  live: Redriver,
  name: string,
  trials: Baseline[],
  all: Baseline[],
  isVerified: boolean,
): Promise<Problem[]> {
  const { ok, error, severity, rules, candidate_run_id, unchecked_prompts } = await live.redrive(trials, all, name);
  if (error)
    return [{ rule: "not-judged", severity: "HIGH", message: error.message, fix: error.hint, couldNotRun: error.code }];
  if (ok) return unchecked_prompts > 0 && !isVerified ? [partlyChecked(name, unchecked_prompts)] : [];
  const reasons = rules.filter((rule) => rule.severity === severity).map(({ id, detail }) => `${id}: ${detail}`);
  return [
    {
      rule: "diverged",
      // Below MEDIUM a finding only warns, and this run is above the limit that the config sets.
      severity: severity === "LOW" ? "MEDIUM" : severity,
      message: `Scenario ${name} behaves differently. ${reasons.join("; ")}`,
      fix: `See it with: ${command("agent", "compare", name, candidate_run_id)}. If it is intended: ${command("agent", "accept", candidate_run_id)}`,
    },
  ];
}

function problemOf(name: string, error: unknown): Problem {
  const { code, message, hint } = asTrueupError(error);
  const problem = { severity: "HIGH" as const, message: `Scenario ${name}: ${message}`, fix: hint };
  return code === "replay-miss"
    ? { rule: "replay-differs", ...problem }
    : { rule: "not-judged", ...problem, couldNotRun: code };
}
