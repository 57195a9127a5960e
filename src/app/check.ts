import fs from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { beliefProblems } from "../graph/belief-problems.ts";
import { countStates, type StateCounts } from "../graph/drift/anchor.ts";
import { findingOf } from "../graph/drift/explain.ts";
import { type Finding, fails, PARTS, type Part } from "../model/finding.ts";
import { CLAIMS, CORPUS } from "../store/workspace/layout.ts";
import { loadWorkspace, type Workspace } from "../store/workspace/workspace.ts";
import { reportsOf } from "./beliefs/drift.ts";
import { judgeEverything } from "./code/last-known.ts";
import { type Environment, operation } from "./operation.ts";
import { rootOf, withSession } from "./session.ts";

export interface CheckResult {
  ok: boolean;
  findings: Finding[];
  /** How many things were judged. With none, `ok` vouches for nothing. */
  checked: number;
  /** The parts that were asked for. */
  parts: Part[];
  links?: StateCounts;
}

type PartResult = Omit<CheckResult, "ok" | "parts">;
type PartCheck = (workspace: Workspace, environment: Environment) => Promise<PartResult>;

const NOTHING: PartResult = { checked: 0, findings: [] };

const checkGraph: PartCheck = async ({ beliefs }, environment) => {
  if (beliefs.governingLinks().length === 0) return { checked: 0, findings: beliefProblems(beliefs) };
  return withSession(environment, async (session) => {
    const verdicts = await judgeEverything(session);
    const reports = await reportsOf(
      session,
      verdicts.filter(({ state }) => state !== "clean"),
    );
    const findings = [
      ...beliefProblems(session.beliefs),
      ...reports.filter(({ severity }) => severity !== "NONE").map(findingOf),
    ];
    return { checked: verdicts.length, findings, links: countStates(verdicts) };
  });
};

const CHECKS: Partial<Record<Part, PartCheck>> = {
  graph: checkGraph,
  facts: async (workspace, environment) => {
    const { flows, specs } = workspace.config.facts;
    if (flows.length + specs.length === 0 && !fs.existsSync(join(workspace.root, CLAIMS))) return NOTHING;
    return (await import("./facts/check.ts")).checkFacts(workspace, environment);
  },
  agent: async (workspace, environment) =>
    fs.existsSync(join(workspace.root, CORPUS))
      ? (await import("./agent/check.ts")).checkAgent(workspace, environment)
      : NOTHING,
};

export const check = operation({
  input: z.strictObject({ only: z._default(z.array(z.enum(PARTS)), []) }),
  readOnly: true,
  async run({ only }, environment): Promise<CheckResult> {
    const workspace = await loadWorkspace(rootOf(environment));
    const parts = PARTS.filter((part) => only.length === 0 || only.includes(part));
    const result: CheckResult = { ok: true, findings: [], checked: 0, parts };
    for (const part of parts) {
      const { findings = [], checked = 0, ...details } = (await CHECKS[part]?.(workspace, environment)) ?? {};
      Object.assign(result, details, {
        findings: [...result.findings, ...findings],
        checked: result.checked + checked,
      });
    }
    const failures = result.findings.filter(fails);
    return {
      ...result,
      ok: failures.length === 0,
      findings: [...failures, ...result.findings.filter((finding) => !fails(finding))],
    };
  },
});
