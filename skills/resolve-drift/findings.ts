import type { Finding, Report } from "trueup/skill";

/** The same from one check to the next, while lines move. */
export function keyOf({ subject, rule, location, message }: Finding): string {
  return subject ?? `${rule} in ${location.file}: ${message}`;
}

/** The beliefs whose evidence does not hold. For a task's link, they are the intents that it serves. */
function disprovedBy({ evidenceResults = [] }: Finding): string[] {
  const results = evidenceResults as { of: string; outcome: string }[];
  return results.filter(({ outcome }) => outcome !== "holds").map(({ of }) => of);
}

/** Whether a claim, a spec, a scenario or a belief's evidence fails. Drift alone only says that the code changed. */
function isDisproof(finding: Finding): boolean {
  return finding.fails && !finding.couldNotRun && (finding.part !== "graph" || disprovedBy(finding).length > 0);
}

/** Once the code has been shown to be wrong, what it is held to must stay as it was, so that only a fix can pass. */
export class Standards {
  readonly disproved: string[] = [];
  private readonly held = new Map<string, string>();

  note({ findings, standards = {} }: Report): void {
    const disproofs = findings.filter(isDisproof);
    if (disproofs.length === 0) return;
    for (const id of disproofs.flatMap(disprovedBy)) if (!this.disproved.includes(id)) this.disproved.push(id);
    for (const [name, digest] of Object.entries(standards)) {
      // A belief whose evidence holds may still be superseded.
      const isFree = /^(?:int|mem):/.test(name) && !this.disproved.includes(name);
      if (!isFree && !this.held.has(name)) this.held.set(name, digest);
    }
  }

  /** The names of those that have changed or gone. */
  loosenedIn({ standards }: Report): string[] {
    return standards ? [...this.held].filter(([name, digest]) => standards[name] !== digest).map(([name]) => name) : [];
  }
}
