import type * as z from "zod/mini";
import { show } from "../code/show.ts";
import { compareRuns, runs } from "./agent-runs.ts";
import { beliefs } from "./beliefs.ts";
import { cards, specs } from "./facts.ts";
import { neighbourhood } from "./neighbourhood.ts";
import { drifted, overview, report } from "./overview.ts";
import { examples, playground } from "./playground.ts";
import { search } from "./search.ts";
import { skillRun, skills } from "./skill-runs.ts";
import { source } from "./source.ts";

/** All that the page can ask. None changes a committed file, or starts a command that the repository declares. */
export const QUESTIONS = {
  overview,
  report,
  search,
  neighbourhood,
  show,
  drift: drifted,
  beliefs,
  source,
  cards,
  specs,
  runs,
  compareRuns,
  skills,
  skillRun,
  examples,
  playground,
};

export type QuestionName = keyof typeof QUESTIONS;
export type Question<Name extends QuestionName> = z.input<(typeof QUESTIONS)[Name]["input"]>;
export type Answer<Name extends QuestionName> = Awaited<ReturnType<(typeof QUESTIONS)[Name]["run"]>>;
