import fs from "node:fs";
import { join } from "node:path";
import type { Finding, Part } from "../../model/finding.ts";
import { derived } from "../../model/memo.ts";
import type { Config } from "../../store/workspace/config.ts";
import { CLAIMS, CORPUS } from "../../store/workspace/layout.ts";
import { unreadFiles, unreadSettings } from "../../store/workspace/unread-files.ts";
import { loadConfig, loadWorkspace, type Workspace } from "../../store/workspace/workspace.ts";
import { checkGraph } from "../beliefs/check.ts";
import { attempted, type CheckContext, type PartResult } from "./context.ts";
import { identified } from "./known.ts";

/** A workspace whose belief files may be unreadable, which stops the graph part alone. */
export interface Opened {
  root: string;
  config: Config;
  /** Throws what is wrong with a belief file. */
  workspace(): Workspace;
}

export async function openWorkspace(root: string): Promise<Opened> {
  try {
    const workspace = await loadWorkspace(root);
    return { root, config: workspace.config, workspace: () => workspace };
  } catch (error) {
    const workspace = (): never => {
      throw error;
    };
    return { root, config: await loadConfig(root), workspace };
  }
}

export function beliefsIfReadable(opened: Opened): Workspace["beliefs"] | undefined {
  try {
    return opened.workspace().beliefs;
  } catch {
    return undefined;
  }
}

const NOTHING: PartResult = { checked: 0, findings: [] };

/** Each loads its part only if the repository uses it. */
const CHECKS: Record<Part, (opened: Opened, context: CheckContext) => Promise<PartResult>> = {
  graph: (opened, context) => checkGraph(opened.workspace(), context),
  async facts(opened, context) {
    const { flows, specs } = opened.config.facts;
    if (flows.length + specs.length === 0 && !fs.existsSync(join(opened.root, CLAIMS))) return NOTHING;
    return (await import("../facts/check.ts")).checkFacts(opened, context);
  },
  // A skill's run is judged by its supervisor, step by step.
  skills: async () => NOTHING,
  async agent(opened, context) {
    if (!fs.existsSync(join(opened.root, CORPUS))) return NOTHING;
    return (await import("./scenarios.ts")).checkScenarios(opened, context);
  },
};

/** It never throws: what stops a part is a finding. */
export async function checkPart(part: Part, opened: Opened, context: CheckContext): Promise<PartResult> {
  const result = await attempted(part, () => CHECKS[part](opened, context));
  const unread = await attempted(part, async () => ({
    checked: 0,
    findings: context.isMine("unread files") ? unreadIn(opened).filter((finding) => finding.part === part) : [],
  }));
  return { ...result, findings: [...result.findings, ...unread.findings].map(identified) };
}

function unreadIn(opened: Opened): Finding[] {
  const { root, config } = opened;
  return derived(opened, "unread files", () => {
    const items = beliefsIfReadable(opened)?.all.flatMap(({ evidence }) => evidence?.items ?? []) ?? [];
    const cited = [
      ...items.flatMap((item) => ("file" in item ? item.file : [])),
      ...config.facts.flows,
      ...config.facts.specs,
    ];
    return [...unreadFiles(root, new Set(cited)), ...unreadSettings(config)];
  });
}
