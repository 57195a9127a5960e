import type { ClaimVerdict } from "../../facts/claims/verdict.ts";
import { claimName, evidenceLines } from "../../facts/claims/wording.ts";
import type { Site } from "../../facts/site.ts";
import type { Finding, Location } from "../../model/finding.ts";
import { command } from "../../model/wording.ts";
import { standingClaims } from "../../store/facts/claim-files.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import type { Environment } from "../operation.ts";
import { DEFAULT_SAMPLING } from "./inputs.ts";
import { withFacts } from "./load.ts";
import { checkSpecs } from "./spec.ts";
import { type NamedTarget, targetOf } from "./target.ts";
import { judgeClaims } from "./verify.ts";

interface Checked {
  checked: number;
  findings: Finding[];
}

/** The standing claims, and the flows and specs that the configuration lists. */
export async function checkFacts(workspace: Workspace, environment: Environment): Promise<Checked> {
  const { root, config } = workspace;
  const written = standingClaims(root);
  const results: Checked[] = [];
  if (written.length + config.facts.flows.length > 0) {
    const target = await targetOf({ paths: [] }, { ...environment, cwd: root });
    const verdicts = await judgeClaims(
      written.map(({ claim }) => claim),
      target,
      DEFAULT_SAMPLING,
    );
    const findings = verdicts.flatMap((verdict, index) => claimFinding(verdict, written[index]?.at as Location));
    results.push({ checked: verdicts.length, findings });
    if (target.flows.length > 0) results.push(await checkFlows(target));
  }
  if (config.facts.specs.length > 0) results.push(await checkSpecs(workspace, environment));
  return {
    checked: results.reduce((sum, { checked }) => sum + checked, 0),
    findings: results.flatMap(({ findings }) => findings),
  };
}

/** A claim that cannot be proved fails too: the repository stands by it, and nothing vouches for it. */
function claimFinding({ claim, verdict, evidence }: ClaimVerdict, at: Location): Finding[] {
  if (verdict === "supported") return [];
  const isRefuted = verdict === "refuted";
  const again = command("facts", "verify", at.file);
  return [
    {
      part: "facts",
      rule: verdict,
      severity: isRefuted ? "HIGH" : "MEDIUM",
      message: `${claimName(claim)}: ${evidence.summary}`,
      location: (isRefuted && evidence.location) || at,
      evidence: [...(claim.why ? [`claimed because: ${claim.why}`] : []), ...evidenceLines(evidence)],
      fix: `${isRefuted ? "Restore the fact" : "Make the fact plain in the code"}, or correct the claim at ${at.file}:${at.line}. Then: ${again}`,
    },
  ];
}

function checkFlows(target: NamedTarget): Promise<Checked> {
  return withFacts(target, async ({ facts }) => {
    const sites = facts.all().flatMap((each) => each.sites.filter(({ kind }) => kind === "flow-divergence"));
    return { checked: sites.length, findings: sites.filter(({ standing }) => standing !== "fails").map(flowFinding) };
  });
}

function flowFinding({ standing, summary, location, trail, subject }: Site): Finding {
  const diverges = standing === "holds";
  return {
    part: "facts",
    rule: diverges ? "flow-divergence" : "flow-not-provable",
    severity: diverges ? "HIGH" : "MEDIUM",
    message: summary,
    location,
    evidence: evidenceLines({ trail }),
    fix: `Change the code, or the declaration of ${subject.flow}. Then: ${command("facts", "explore", "--agenda-type", "flow-divergence")}`,
  };
}
