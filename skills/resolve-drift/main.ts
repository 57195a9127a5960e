// Takes the agent through a failing check. Its answers only choose what is tried next: the check alone ends the run.
import { type Context, defineSkill, type Finding, type Report } from "trueup/skill";
import { confirm, supersede } from "./actions.ts";
import { keyOf, Standards } from "./findings.ts";
import { RESOLUTION, RESOLVE, RESTORATION, RESTORE, type Resolution } from "./tasks.ts";

const ATTEMPTS = 3;

/** What has been tried on one finding. */
interface Progress {
  attempts: number;
  /** Why the last attempt did not clear it. */
  sentBack?: string;
  /** The agent's reason for giving up. */
  stuck?: string;
}

/** Undefined if nothing stood in the way. */
function act(ctx: Context, finding: Finding, resolution: Resolution): string | undefined {
  if (resolution.action === "confirm") return confirm(ctx, finding, resolution);
  return resolution.action === "supersede" ? supersede(ctx, finding, resolution) : undefined;
}

function leftOver({ findings, omitted }: Report, progress: ReadonlyMap<string, Progress>): string {
  const lines = findings
    .filter(({ fails }) => fails)
    .map((finding) => {
      const { stuck, sentBack } = progress.get(keyOf(finding)) ?? {};
      return `- ${finding.message} (${stuck ?? sentBack})`;
    });
  return ["The check still fails:", ...lines, ...(omitted ? [`and ${omitted} more findings`] : [])].join("\n");
}

defineSkill((ctx: Context) => {
  const progress = new Map<string, Progress>();
  const actions: { finding: string; action: string; reason: string }[] = [];
  const standards = new Standards();
  let restorations = 0;
  const look = (): Report => {
    const report = ctx.check("check", { evidenceOf: standards.disproved });
    if (standards.loosenedIn(report).length === 0) standards.note(report);
    return report;
  };
  /** It looks again, since the agent may have edited the code before it answered. */
  const isDisproved = ({ belief = "" }: Finding): boolean => {
    look();
    return standards.disproved.includes(belief);
  };

  for (let report = look(); ; report = look()) {
    const loosened = standards.loosenedIn(report);
    if (loosened.length > 0) {
      const cause = `The code was shown to be wrong, and then this was changed or removed: ${loosened.join(", ")}.`;
      if (++restorations > ATTEMPTS) ctx.blocked(cause);
      const { restored, reason } = ctx.agentTask("restore", RESTORE, { loosened }, RESTORATION);
      if (!restored) ctx.blocked(`${cause} ${reason}`);
      continue;
    }
    const failing = report.findings.filter(({ fails }) => fails);
    if (failing.length === 0) {
      ctx.require(report.ok, "check passes");
      return { checked: report.checked, actions };
    }
    const isOpen = ({ attempts, stuck }: Progress = { attempts: 0 }): boolean => attempts < ATTEMPTS && !stuck;
    const finding = failing.find((each) => isOpen(progress.get(keyOf(each))));
    if (!finding) ctx.blocked(leftOver(report, progress));

    const { attempts = 0, sentBack } = progress.get(keyOf(finding)) ?? {};
    const context = { finding, sentBack, attempt: `${attempts + 1} of ${ATTEMPTS}`, failing: failing.length };
    const resolution = ctx.agentTask("resolve", RESOLVE, context, RESOLUTION);
    const { action, reason } = resolution;
    const obstacle =
      action === "supersede" && isDisproved(finding)
        ? "Its evidence has failed in this run, so it cannot be superseded here. Fix the code, or answer stuck."
        : act(ctx, finding, resolution);
    if (obstacle === undefined && action !== "stuck") actions.push({ finding: keyOf(finding), action, reason });
    progress.set(keyOf(finding), {
      attempts: attempts + 1,
      sentBack: obstacle ?? `The check still reports it after your ${action}.`,
      stuck: action === "stuck" ? reason : undefined,
    });
  }
});
