import fs from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { fails, PARTS, type Part } from "../model/finding.ts";
import { CLAIMS, CORPUS } from "../store/workspace/layout.ts";
import { loadWorkspace, type Workspace } from "../store/workspace/workspace.ts";
import { checkGraph } from "./beliefs/check.ts";
import type { CheckContext, PartResult } from "./gate/context.ts";
import type { CheckResult } from "./gate/result.ts";
import { operation } from "./operation.ts";
import { rootOf } from "./session.ts";

export type { CheckResult };

type PartCheck = (workspace: Workspace, context: CheckContext) => Promise<PartResult>;

const NOTHING: PartResult = { checked: 0, findings: [] };

const CHECKS: Partial<Record<Part, PartCheck>> = {
  graph: checkGraph,
  facts: async (workspace, { environment }) => {
    const { flows, specs } = workspace.config.facts;
    if (flows.length + specs.length === 0 && !fs.existsSync(join(workspace.root, CLAIMS))) return NOTHING;
    return (await import("./facts/check.ts")).checkFacts(workspace, environment);
  },
  agent: async (workspace, { environment }) =>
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
      const {
        findings = [],
        checked = 0,
        ...details
      } = (await CHECKS[part]?.(workspace, {
        environment,
        isMine: () => true,
        isKnown: () => false,
        mayStartCommands: true,
      })) ?? {};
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
