import { TrueupError } from "../../model/errors.ts";
import { scenarioId } from "../../model/locator.ts";
import { nearest } from "../../model/nearest.ts";
import { runFoldersIn } from "../../store/runs/run-folders.ts";
import { recordedScenarios } from "../evidence/references.ts";
import { placedLinks } from "../evidence/scenario-links.ts";
import type { Session } from "../session.ts";

export interface ScenarioView {
  view: "scenario";
  id: string;
  /** How many runs are recorded. */
  trials: number;
  /** Where its links are kept. */
  file?: string;
  links: { to: string; state: "linked" | "renamed" | "gone"; now?: string }[];
  /** The beliefs that name it as evidence. */
  evidenceOf: { id: string; statement: string }[];
}

export async function scenarioView(session: Session, name: string): Promise<ScenarioView> {
  const { root, beliefs } = session;
  const id = scenarioId(name);
  const recorded = recordedScenarios(root);
  const folder = recorded.get(name);
  const linked = beliefs.scenarios.filter((each) => each.id === id);
  if (folder === undefined && linked.length === 0) {
    const near = nearest(name, recorded.keys()).map(scenarioId);
    const hint = near.length > 0 ? `The nearest are: ${near.join(", ")}` : "Record one with: trueup agent record";
    throw new TrueupError({ code: "unknown-locator", message: `There is no scenario named ${name}.`, hint });
  }
  return {
    view: "scenario",
    id,
    trials: folder === undefined ? 0 : runFoldersIn(folder).length,
    file: linked[0]?.file,
    links: (await placedLinks(session, linked)).map(({ link: { to }, at }) =>
      at === to ? { to, state: "linked" } : { to, state: at ? "renamed" : "gone", now: at },
    ),
    evidenceOf: beliefs.all
      .filter((each) => each.evidence?.items.some((item) => item.kind === "scenario" && item.name === name))
      .map((each) => ({ id: each.id, statement: each.statement })),
  };
}
