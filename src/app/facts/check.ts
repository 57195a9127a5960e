import type { Claim } from "../../facts/claims/claim.ts";
import { renamingsText } from "../../facts/claims/following.ts";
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
import { type Followed, followClaims } from "./follow-claims.ts";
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
  const asWritten = await judgeClaims(claims, target, DEFAULT_SAMPLING);
  const open = written.flatMap((each, index) => {
    const verdict = asWritten[index] as ClaimVerdict;
    return verdict.verdict === "supported" ? [] : [{ ...each, verdict }];
  });
  if (open.length === 0) return { checked: claims.length, findings: [] };

  const followed = await followClaims(
    open.map(({ claim }) => claim),
    target,
  );
  const renamed = followed.filter(({ renamings }) => renamings.length > 0);
  const again =
    renamed.length > 0
      ? await judgeClaims(
          renamed.map(({ claim }) => claim),
          target,
          DEFAULT_SAMPLING,
        )
      : [];
  return withFacts(target, async ({ facts }) => ({
    checked: claims.length,
    findings: open.map(({ claim, at, verdict: first }, index) => {
      const names = followed[index] as Followed;
      const verdict = again[renamed.indexOf(names)] ?? first;
      const holds = verdict.verdict === "supported";
      return {
        ...(holds ? renamedFinding(claim, names, at) : claimFinding(verdict, names, at)),
        subject: claimSubject(claim),
        fingerprint: fingerprintOf(holds ? [names.renamings] : claimCauses(verdict, facts, target.bases)),
      };
    }),
  }));
}

function renamedFinding(claim: Claim, { renamings }: Followed, at: Location): Finding {
  return {
    part: "facts",
    rule: "claim-renamed",
    severity: "LOW",
    message: `${claimName(claim)}: ${renamingsText(renamings)}, and the claim holds there.`,
    location: at,
    fix: command("build"),
  };
}

/** A claim that cannot be proved fails too: the repository stands by it, and nothing vouches for it. */
function claimFinding({ claim, verdict, evidence }: ClaimVerdict, names: Followed, at: Location): Finding {
  const { renamings, lost, unknown } = names;
  const isRefuted = verdict === "refuted";
  const where = `the claim at ${at.file}:${at.line}`;
  const suggested = lost?.candidates.length ? `, perhaps ${lost.candidates.join(" or ")}` : "";
  const edit =
    lost && !isRefuted
      ? `In ${where}, change the \`${lost.key}\` ${lost.typed} to where that code is now${suggested}. If the code is gone, remove the claim`
      : `${isRefuted ? "Restore the fact" : "Make the fact plain in the code"}, or correct ${where}`;
  const save = renamings.length > 0 ? `${command("build")}, and ` : "";
  return {
    part: "facts",
    rule: verdict,
    severity: isRefuted ? "HIGH" : "MEDIUM",
    message: `${claimName(claim)}: ${unknown ?? evidence.summary}`,
    location: (isRefuted && evidence.location) || at,
    evidence: [
      ...(claim.why ? [`claimed because: ${claim.why}`] : []),
      ...(renamings.length > 0 ? [renamingsText(renamings)] : []),
      ...evidenceLines(evidence),
    ],
    fix: `${edit}. Then: ${save}${command("facts", "verify", at.file)}`,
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
