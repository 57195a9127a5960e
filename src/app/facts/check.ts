import type { ClaimVerdict } from "../../facts/claims/verdict.ts";
import { claimName, evidenceLines } from "../../facts/claims/wording.ts";
import type { Site } from "../../facts/site.ts";
import { subjectName } from "../../facts/subject.ts";
import type { Finding, Location } from "../../model/finding.ts";
import { command } from "../../model/wording.ts";
import { readOwnClaims, standingClaimFiles, type WrittenClaim } from "../../store/facts/claim-files.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import { attempted, type CheckContext, joinedResults, type PartResult } from "../gate/context.ts";
import { fingerprintOf } from "../gate/known.ts";
import { checkSpecs } from "./check-specs.ts";
import { claimCauses, claimSubject, siteCause } from "./finding-causes.ts";
import { DEFAULT_SAMPLING } from "./inputs.ts";
import { judgeClaims } from "./judge-claims.ts";
import { withFacts } from "./load.ts";
import { type NamedTarget, targetOf } from "./target.ts";

/** The standing claims, and the flows and specs that the configuration lists. A broken file stops only what needs it. */
export async function checkFacts(
  workspace: Pick<Workspace, "root" | "config">,
  context: CheckContext,
): Promise<PartResult> {
  const { root, config } = workspace;
  let target: Promise<NamedTarget> | undefined;
  const program = (): Promise<NamedTarget> => {
    target ??= targetOf({ paths: [] }, { ...context.environment, cwd: root });
    return target;
  };

  const written: WrittenClaim[] = [];
  const results: PartResult[] = [];
  const read = async (file: string): Promise<undefined> => {
    written.push(...readOwnClaims(root, file));
  };
  const readAll = async (): Promise<undefined> => {
    for (const file of standingClaimFiles(root)) results.push(await attempted("facts", () => read(file), file));
  };
  const listing = await attempted("facts", readAll);
  const own = written.filter(({ claim }) => context.isMine(claimSubject(claim)));
  if (own.length > 0) results.push(await attempted("facts", async () => checkClaims(own, await program())));
  if (config.facts.flows.length > 0)
    results.push(await attempted("facts", async () => checkFlows(await program(), context)));
  if (config.facts.specs.length > 0) results.push(await checkSpecs(workspace, context));
  return joinedResults([listing, ...results]);
}

async function checkClaims(written: readonly WrittenClaim[], target: NamedTarget): Promise<PartResult> {
  const claims = written.map(({ claim }) => claim);
  const verdicts = await judgeClaims(claims, target, DEFAULT_SAMPLING);
  const failing = verdicts.flatMap((each, index) =>
    each.verdict === "supported" ? [] : [{ ...each, at: written[index]?.at as Location }],
  );
  if (failing.length === 0) return { checked: verdicts.length, findings: [] };
  return withFacts(target, async ({ facts }) => ({
    checked: verdicts.length,
    findings: failing.map((each) => ({
      ...claimFinding(each, each.at),
      subject: claimSubject(each.claim),
      fingerprint: fingerprintOf(claimCauses(each, facts, target.bases)),
    })),
  }));
}

/** A claim that cannot be proved fails too: the repository stands by it, and nothing vouches for it. */
function claimFinding({ claim, verdict, evidence }: ClaimVerdict, at: Location): Finding {
  const isRefuted = verdict === "refuted";
  const again = command("facts", "verify", at.file);
  return {
    part: "facts",
    rule: verdict,
    severity: isRefuted ? "HIGH" : "MEDIUM",
    message: `${claimName(claim)}: ${evidence.summary}`,
    location: (isRefuted && evidence.location) || at,
    evidence: [...(claim.why ? [`claimed because: ${claim.why}`] : []), ...evidenceLines(evidence)],
    fix: `${isRefuted ? "Restore the fact" : "Make the fact plain in the code"}, or correct the claim at ${at.file}:${at.line}. Then: ${again}`,
  };
}

function checkFlows(target: NamedTarget, { isMine }: CheckContext): Promise<PartResult> {
  const nameOf = ({ subject }: Site): string => `flow ${subjectName(subject)} in ${subject.package}`;
  return withFacts(target, async ({ facts }) => {
    const sites = facts
      .all()
      .flatMap((each) => each.sites.filter((site) => site.kind === "flow-divergence" && isMine(nameOf(site))));
    const findings = sites
      .filter(({ standing }) => standing !== "fails")
      .map((site) => ({
        ...flowFinding(site),
        subject: nameOf(site),
        fingerprint: fingerprintOf([siteCause(site, facts)]),
      }));
    return { checked: sites.length, findings };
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
