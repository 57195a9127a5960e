import { type EvidenceItem, type EvidenceResult, itemKey, itemName, type Outcome } from "../../graph/evidence/items.ts";
import type { Cited } from "../../graph/evidence/ruling.ts";
import { asTrueupError } from "../../model/errors.ts";
import { remembered } from "../../model/memo.ts";
import type { Workspace } from "../../store/workspace/workspace.ts";
import { throwIfCancelled } from "../../system/processes/cancellation.ts";
import type { CheckContext } from "../gate/context.ts";
import type { Environment } from "../operation.ts";
import { isDangling } from "./references.ts";

const NOT_STARTED: Outcome = { outcome: "not-judged", summary: "This check starts no commands.", witness: [] };
/** At an earlier commit, so that a failure today counts as new. */
const ASSUMED: Outcome = { outcome: "holds", summary: "It was not run.", witness: [] };

function runKey(item: EvidenceItem): string {
  return item.kind === "command" ? `${item.timeout} ${itemKey(item)}` : itemKey(item);
}

/** Runs evidence, each piece once however many beliefs name it, and one at a time, since tests share files and ports. */
export class EvidenceRunner {
  private readonly outcomes = new Map<string, Promise<Outcome>>();
  private facts: Promise<import("./run-facts.ts").FactEvidence> | undefined;
  private readonly environment: Environment;

  constructor(
    private readonly workspace: Pick<Workspace, "root" | "config">,
    environment: Environment,
    private readonly mode: Pick<CheckContext, "mayStartCommands" | "isEarlier"> = { mayStartCommands: true },
  ) {
    this.environment = { ...environment, cwd: workspace.root };
  }

  async resultsOf(cited: readonly Cited[]): Promise<EvidenceResult[]> {
    const results: EvidenceResult[] = [];
    for (const { belief, item } of cited) {
      const outcome = await remembered(this.outcomes, runKey(item), () => this.run(item).catch(notJudged));
      throwIfCancelled();
      results.push({ name: itemName(item), of: belief.id, ...outcome });
    }
    return results;
  }

  hasRun(cited: readonly Cited[]): boolean {
    return cited.every(({ item }) => this.outcomes.has(runKey(item)));
  }

  private async run(item: EvidenceItem): Promise<Outcome> {
    const { workspace, environment } = this;
    if ((item.kind === "command" || item.kind === "scenario") && !this.mode.mayStartCommands)
      return this.mode.isEarlier ? ASSUMED : NOT_STARTED;
    environment.onStatus?.(`Running evidence: ${itemName(item)}`, { isPassing: true });
    if (item.kind === "command") return (await import("./run-command.ts")).runCommand(workspace, item);
    if (item.kind === "scenario")
      return (await import("./run-scenario.ts")).runScenario(workspace, item.name, environment);
    this.facts ??= import("./run-facts.ts").then(({ FactEvidence }) => new FactEvidence(workspace.root, environment));
    return (await this.facts).run(item);
  }
}

function notJudged(error: unknown): Outcome {
  const { code, message, hint } = asTrueupError(error);
  return { outcome: "not-judged", summary: message, witness: [hint], couldNotRun: isDangling(code) ? undefined : code };
}
