import type { Claim } from "../../facts/claims/claim.ts";
import { parseClaims } from "../../facts/claims/parse.ts";
import { missingFrom, Packages } from "../../facts/claims/scope.ts";
import { claimName, evidenceLines, place } from "../../facts/claims/wording.ts";
import type { Model } from "../../facts/spec/model.ts";
import { judgeSpec, traceLines } from "../../facts/spec/verdicts.ts";
import type { EvidenceSource, Outcome } from "../../graph/evidence/items.ts";
import { remembered } from "../../model/memo.ts";
import { nearest } from "../../model/nearest.ts";
import { folderOf } from "../../model/paths.ts";
import { counted } from "../../model/wording.ts";
import { readOwnClaims, standingClaims, type WrittenClaim } from "../../store/facts/claim-files.ts";
import { CLAIMS } from "../../store/workspace/layout.ts";
import { followClaims } from "../facts/follow-claims.ts";
import { DEFAULT_SAMPLING } from "../facts/inputs.ts";
import { judgeClaims } from "../facts/judge-claims.ts";
import { withFacts } from "../facts/load.ts";
import { findSpecs } from "../facts/spec-models.ts";
import { type NamedTarget, targetOf } from "../facts/target.ts";
import type { Environment } from "../operation.ts";
import { dangling, requireEvidenceFile } from "./references.ts";

type SpecSource = Extract<EvidenceSource, { kind: "spec" }>;
type ClaimSource = Extract<EvidenceSource, { kind: "claim" | "inline-claim" | "claims" }>;

const MAX_WITNESSES = 3;

/** Claims and specs as evidence. `environment` is at the root. */
export class FactEvidence {
  private standing: WrittenClaim[] | undefined;
  private target: Promise<NamedTarget> | undefined;
  private readonly models = new Map<string, Promise<Model[]>>();
  private readonly searches = new Map<Model, ReturnType<typeof judgeSpec>>();

  constructor(
    private readonly root: string,
    private readonly environment: Environment,
  ) {}

  run(source: ClaimSource | SpecSource): Promise<Outcome> {
    return source.kind === "spec" ? this.runSpec(source) : this.runClaims(source);
  }

  /** Throws unless all that it names exists. */
  async require(source: ClaimSource | SpecSource): Promise<void> {
    if (source.kind === "spec") return void (await this.modelsOf(source));
    const claims = this.claimsOf(source);
    // A standing claim is judged by every `check`, names and all.
    if (source.kind === "claim") return;
    const target = await this.targetFor(source);
    const followed = await followClaims(claims, target);
    await withFacts(target, async ({ facts }) => {
      const known = new Packages(facts, target.bases);
      for (const { claim } of followed) {
        const packages = known.within(claim.package).map((name) => facts.in(name));
        const missing = packages.length === 0 ? known.unknown(claim.package) : missingFrom(packages, claim);
        if (missing) throw dangling(missing, [], "Correct the claim, or restore the code that it names.");
      }
    });
  }

  private claimsOf(source: ClaimSource): Claim[] {
    if (source.kind === "inline-claim")
      return parseClaims([source.claim], (_, cause, hint) => dangling(cause, [], hint));
    if (source.kind === "claims") {
      requireEvidenceFile(this.root, source.file);
      const written = readOwnClaims(this.root, source.file);
      if (written.length === 0) throw dangling(`${source.file} holds no claims.`, [], "Add one to `claims`.");
      return written.map(({ claim }) => claim);
    }
    this.standing ??= standingClaims(this.root);
    const claims = this.standing.map(({ claim }) => claim);
    const named = claims.filter(({ id }) => id?.normalize("NFC") === source.id);
    if (named.length > 0) return named;
    const ids = claims.flatMap(({ id }) => id ?? []);
    throw dangling(
      `No claim has the id ${source.id}.`,
      nearest(source.id, ids),
      `Give that \`id\` to a claim in ${CLAIMS}.`,
    );
  }

  /** As in `facts verify`, a file's claims may count paths from its folder. */
  private async targetFor(source: ClaimSource): Promise<NamedTarget> {
    this.target ??= targetOf({ paths: [] }, this.environment);
    const target = await this.target;
    return source.kind === "claims" ? { ...target, bases: [...target.bases, folderOf(source.file)] } : target;
  }

  private async runClaims(source: ClaimSource): Promise<Outcome> {
    const [written, target] = [this.claimsOf(source), await this.targetFor(source)];
    const claims = (await followClaims(written, target)).map(({ claim }) => claim);
    const verdicts = await judgeClaims(claims, target, DEFAULT_SAMPLING);
    const refuted = verdicts.filter(({ verdict }) => verdict === "refuted");
    const open = refuted.length > 0 ? refuted : verdicts.filter(({ verdict }) => verdict !== "supported");
    const [first] = open;
    if (!first) return { outcome: "holds", summary: `${counted(verdicts.length, "claim")} supported.`, witness: [] };
    const outcome = refuted.length > 0 ? "fails" : "not-judged";
    if (verdicts.length === 1)
      return {
        outcome,
        summary: `${first.verdict}: ${first.evidence.summary}`,
        witness: evidenceLines(first.evidence),
      };
    return {
      outcome,
      summary: `${open.length} of ${verdicts.length} claims ${first.verdict}.`,
      witness: open
        .slice(0, MAX_WITNESSES)
        .flatMap(({ claim, evidence }) => [`${claimName(claim)}: ${evidence.summary}`, ...evidenceLines(evidence)]),
    };
  }

  private async modelsOf({ file, invariant }: SpecSource): Promise<Model[]> {
    const models = await remembered(this.models, file, async () => {
      const found = await findSpecs([requireEvidenceFile(this.root, file)], this.environment);
      for (const model of found) model.close?.();
      return found;
    });
    const namesOf = (model: Model): string[] => model.invariants.map(({ name }) => name);
    const holding = models.filter((model) => invariant === undefined || namesOf(model).includes(invariant));
    if (holding.length > 0) return holding;
    const near = nearest(invariant ?? "", models.flatMap(namesOf)).map((name) => JSON.stringify(name));
    throw dangling(`${file} has no invariant named ${JSON.stringify(invariant)}.`, near, "Check its name.");
  }

  private async runSpec(source: SpecSource): Promise<Outcome> {
    const judged: Awaited<ReturnType<typeof judgeSpec>>[] = [];
    for (const model of await this.modelsOf(source))
      judged.push(await remembered(this.searches, model, () => judgeSpec(model).finally(() => model.close?.())));
    const verdicts = judged
      .flatMap((each) => each.verdicts)
      .filter(({ invariant }) => invariant === (source.invariant ?? invariant));
    const worst =
      verdicts.find(({ verdict }) => verdict === "violated") ?? verdicts.find(({ verdict }) => verdict !== "holds");
    const said = worst && `${JSON.stringify(worst.invariant)} is ${worst.verdict}: ${worst.reason}.`;
    if (said && worst.verdict === "violated")
      return { outcome: "fails", summary: said, witness: traceLines(worst.trace) };
    const [fault] = judged.flatMap(({ summary }) => summary.faults);
    if (fault) {
      const summary = `${place(fault.location)}: ${fault.message}`;
      return { outcome: "not-judged", summary, witness: traceLines(fault.trace ?? []) };
    }
    if (said) return { outcome: "not-judged", summary: said, witness: [] };
    return { outcome: "holds", summary: `${counted(verdicts.length, "invariant")} proved.`, witness: [] };
  }
}
