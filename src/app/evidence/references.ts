import fs from "node:fs";
import { basename, join } from "node:path";
import { problem } from "../../graph/belief-problems.ts";
import type { BeliefSet } from "../../graph/belief-set.ts";
import { type EvidenceSource, itemKey } from "../../graph/evidence/items.ts";
import { asTrueupError, TrueupError } from "../../model/errors.ts";
import type { Finding } from "../../model/finding.ts";
import { nearest } from "../../model/nearest.ts";
import { foldersIn, runFoldersIn } from "../../store/runs/run-folders.ts";
import { CORPUS, confinedPath } from "../../store/workspace/layout.ts";
import type { Environment } from "../operation.ts";
import type { FactEvidence } from "./run-facts.ts";

const DANGLING = "unknown-evidence";

/** The error for evidence that names what is not there. That is a fault of the belief, not of the run. */
export function dangling(message: string, near: readonly string[], otherwise: string): TrueupError {
  const hint = near.length > 0 ? `The nearest are: ${near.join(", ")}` : otherwise;
  return new TrueupError({ code: DANGLING, message, hint });
}

export function isDangling(code: string): boolean {
  return code === DANGLING;
}

export function requireEvidenceFile(root: string, file: string): string {
  const path = confinedPath(root, file);
  if (fs.existsSync(path)) return path;
  throw dangling(`${file} does not exist.`, [], "Give its path from the folder that holds .trueup");
}

/** The folder of each recorded scenario, by its name. */
export function recordedScenarios(root: string): Map<string, string> {
  const folders = foldersIn(join(root, CORPUS)).filter((folder) => runFoldersIn(folder).length > 0);
  return new Map(folders.map((folder) => [basename(folder).normalize("NFC"), folder]));
}

export function requireScenario(recorded: ReadonlyMap<string, string>, name: string): string {
  const folder = recorded.get(name);
  if (folder !== undefined) return folder;
  throw dangling(
    `No scenario named ${name} is recorded.`,
    nearest(name, recorded.keys()),
    "Record it with: trueup agent record --name SCENARIO -- COMMAND",
  );
}

/** Finds out whether evidence names something that exists. It starts no command. */
export class References {
  private recorded: Map<string, string> | undefined;
  private facts: FactEvidence | undefined;

  constructor(
    private readonly root: string,
    private readonly environment: Environment,
  ) {}

  async require(source: EvidenceSource): Promise<void> {
    if (source.kind === "command") return;
    if (source.kind === "scenario") {
      this.recorded ??= recordedScenarios(this.root);
      requireScenario(this.recorded, source.name);
      return;
    }
    this.facts ??= new (await import("./run-facts.ts")).FactEvidence(this.root, {
      ...this.environment,
      cwd: this.root,
    });
    await this.facts.require(source);
  }

  /** Reported before any drift: by then it is too late to learn that a belief had no evidence. */
  async findings(beliefs: BeliefSet): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const belief of beliefs.all.filter((each) => each.evidence && beliefs.isInForce(each))) {
      for (const item of belief.evidence?.items ?? []) {
        try {
          await this.require(item);
        } catch (error) {
          const { message, hint } = asTrueupError(error);
          const at = { file: belief.file, line: item.line };
          findings.push({
            ...problem(DANGLING, "HIGH", at, `The evidence of ${belief.id} cannot be used: ${message}`, hint),
            belief: belief.id,
            subject: `${belief.id} ${itemKey(item)}`,
          });
        }
      }
    }
    return findings;
  }
}
