import type { Belief } from "../../graph/beliefs.ts";
import type { Anchor } from "../../graph/drift/anchor.ts";
import type { EvidenceResult } from "../../graph/evidence/items.ts";
import { allHold, type Cited, objection } from "../../graph/evidence/ruling.ts";
import { command } from "../../model/wording.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import type { Environment } from "../operation.ts";
import { EvidenceRunner } from "./runner.ts";

/** The anchor that a link would get, and the evidence that must hold for it. */
interface Confirmation {
  belief: Belief;
  to: string;
  anchor: Anchor;
  cited: Cited[];
}

interface Ruling {
  refusal?: { message: string; fix: string };
  evidenceResults?: EvidenceResult[];
}

/** Evidence that is run for a confirmation. It vouches only for the code as it was when the run began. */
export class Trial {
  private readonly runner: EvidenceRunner;
  private readonly tried = new Set<string>();

  constructor(workspace: Workspace, environment: Environment) {
    this.runner = new EvidenceRunner(workspace, environment);
  }

  async run(confirmations: readonly Confirmation[]): Promise<void> {
    for (const confirmation of confirmations) {
      await this.runner.resultsOf(confirmation.cited);
      this.tried.add(keyOf(confirmation));
    }
  }

  /** Runs nothing. */
  async rulingOn(confirmation: Confirmation): Promise<Ruling> {
    const { belief, to, cited } = confirmation;
    if (cited.length === 0) return {};
    if (!this.tried.has(keyOf(confirmation)) || !this.runner.hasRun(cited)) {
      const message = `${to} or its belief changed while the evidence ran.`;
      return { refusal: { message, fix: command("confirm", belief.id, to) } };
    }
    const evidenceResults = await this.runner.resultsOf(cited);
    return { evidenceResults, refusal: allHold(evidenceResults) ? undefined : objection(belief, evidenceResults) };
  }
}

function keyOf({ belief, to, anchor }: Confirmation): string {
  return JSON.stringify([belief.id, to, { ...anchor, twins: undefined }]);
}
