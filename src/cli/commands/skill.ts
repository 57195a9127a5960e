import type { Command } from "commander";
import { TrueupError } from "../../model/errors.ts";
import { action } from "../action.ts";
import { exactJson, jsonOrStdin, positionOutcome, type RespondOptions, respondOutcome } from "../skill-outcomes.ts";
import { addSkillAuthoringCommands } from "./skill-authoring.ts";

interface InSkill {
  skill?: string;
}

interface ResumeOptions extends InSkill {
  response?: string;
  retry?: boolean;
  sequence?: number;
  acceptNewDigest?: boolean;
}

interface PruneOptions extends InSkill {
  olderThan: string;
  keepLast?: number;
  dryRun?: boolean;
}

const SKILL = ["--skill <dir>", "the skill's folder (by default, this one)"] as const;
const ACCEPT = ["--accept-new-digest", "go on with edited sources, if they still replay the run"] as const;

const steer = () => import("../../app/skills/steer.ts");
const history = () => import("../../app/skills/history.ts");
const report = () => import("../../report/skills.ts");

/** Commands that name no run take the folder either way. */
function folderOf([dir]: string[], { skill }: InSkill): string | undefined {
  if (dir !== undefined && skill !== undefined)
    throw new TrueupError({ code: "usage", message: "The skill's folder is given twice.", hint: "Give it once." });
  return dir ?? skill;
}

export function addSkillCommands(program: Command): void {
  program.commandsGroup("Skills:");
  const skill = program
    .command("skill")
    .description("run procedures whose order, approvals and ending a program keeps");
  const onFolder = (name: string, description: string): Command =>
    skill.command(name).description(description).argument("[dir]", SKILL[1]).option(SKILL[0], "the same as [dir]");
  const onRun = (name: string, description: string): Command =>
    skill
      .command(name)
      .description(description)
      .argument("<run>", "the run's id")
      .option(...SKILL);

  onFolder("run", "start a run, and take it to its first question or its end")
    .option("--input <file>", "JSON for the program; - reads standard input")
    .action(
      action<InSkill & { input?: string }>(async ({ args, options, environment }) => {
        const { file: input, json: inputJson } = await jsonOrStdin(options.input);
        const { runSkill } = await steer();
        return positionOutcome(await runSkill.run({ skill: folderOf(args, options), input, inputJson }, environment));
      }),
    );

  onRun("respond", "answer a question or a task; sending the same answer again changes nothing")
    .requiredOption("--sequence <n>", "the step that this answers")
    .option("--value <text>", "the answer to a question")
    .option("--result-json <json>", "the result of a task; - reads standard input")
    .option("--failed <reason>", "there can be no answer: end the run as failed")
    .option(...ACCEPT)
    .action(action<RespondOptions>(respondOutcome));

  onRun("resume", "go on after an interruption, or answer with a whole yield.v1 response")
    .option("--response <file>", "a response envelope; - reads standard input")
    .option("--retry", "run an interrupted command again")
    .option("--sequence <n>", "with --retry: only if the run is still at this step", Number)
    .option(...ACCEPT)
    .action(
      action<ResumeOptions>(async ({ args: [run = ""], options, environment }) => {
        const { skill, retry, sequence, acceptNewDigest } = options;
        const { file: response, json: responseJson } = await jsonOrStdin(options.response);
        const input = { run, skill, response, responseJson, retry, sequence, acceptNewDigest };
        return positionOutcome(await (await steer()).resumeSkill.run(input, environment));
      }),
    );

  onRun("status", "where a run stands, and the command that takes it on").action(
    action<InSkill>(async ({ args: [run = ""], options: { skill }, environment }) =>
      positionOutcome(await (await history()).skillStatus.run({ run, skill }, environment)),
    ),
  );

  onFolder("list", "a skill's runs, oldest first").action(
    action<InSkill>(async ({ args, options, environment }) => {
      const result = await (await history()).listSkillRuns.run({ skill: folderOf(args, options) }, environment);
      return { result, text: async () => (await report()).runsText(result) };
    }),
  );

  skill
    .command("inspect")
    .description("the events in a run's log")
    .argument("[run]", "the run's id; without it, the same as list")
    .option(...SKILL)
    .action(
      action<InSkill>(async ({ args: [run], options: { skill }, environment }) => {
        const { inspectSkillRun, listSkillRuns } = await history();
        if (run === undefined) {
          const result = await listSkillRuns.run({ skill }, environment);
          return { result, text: async () => (await report()).runsText(result) };
        }
        const result = await inspectSkillRun.run({ run, skill }, environment);
        return { result, json: () => exactJson(result), text: async () => (await report()).inspectionText(result) };
      }),
    );

  onRun("replay", "check that the program still does what a run's log says; no command is run").action(
    action<InSkill>(async ({ args: [run = ""], options: { skill }, environment }) => {
      const result = await (await history()).replaySkillRun.run({ run, skill }, environment);
      return {
        result,
        ok: result.deterministic,
        json: () => exactJson(result),
        text: async () => (await report()).replayText(result),
      };
    }),
  );

  onRun("cancel", "end a run, and stop any command that it is running")
    .option("--reason <text>", "why, for the log")
    .action(
      action<InSkill & { reason?: string }>(async ({ args: [run = ""], options: { skill, reason }, environment }) =>
        positionOutcome(await (await steer()).cancelSkillRun.run({ run, skill, reason }, environment)),
      ),
    );

  onFolder("prune", "delete the logs of runs that have ended")
    .requiredOption("--older-than <age>", "only logs last written this long ago, such as 30d or 720h")
    .option("--keep-last <n>", "keep this many of the newest ended runs", Number)
    .option("--dry-run", "list them and delete nothing")
    .action(
      action<PruneOptions>(async ({ args, options, environment }) => {
        const { olderThan, keepLast, dryRun } = options;
        const input = { skill: folderOf(args, options), olderThan, keepLast, dryRun };
        const result = await (await history()).pruneSkillRuns.run(input, environment);
        return { result, text: async () => (await report()).pruneText(result) };
      }),
    );

  addSkillAuthoringCommands(skill);
}
