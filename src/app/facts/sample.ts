import { cardsFrom } from "../../facts/sampling/cards.ts";
import type { Settings } from "../../facts/sampling/inputs.ts";
import { nameOf } from "../../facts/sampling/refute.ts";
import { type Candidate, type Runnable, type Sampled, SUSPECT } from "../../facts/sampling/runnable.ts";
import { mayGetCards, surveyOf } from "../../facts/sampling/survey.ts";
import type { PackageFacts, Site } from "../../facts/site.ts";
import type { Location } from "../../model/finding.ts";
import { compareText, groupBy } from "../../model/order.ts";

/** In units of about a microsecond. A large program gets about a fifth of what the compiler takes to check it. */
const BUDGET = { smallLines: 2000, small: 8_000_000, base: 250_000, forSuspects: 6_000_000 };
/** Bosatsu is cheap enough to sample whole. */
const BUDGET_PER_LINE = { typescript: 8, bosatsu: 600 };
/** Drawing the inputs of one run and judging it, which the languages do not count. */
const WORK_PER_RUN = 25;
const OVER_BUDGET = "the sampling budget ran out; name fewer paths, or pass --sample-all";

export interface SampledProgram {
  facts: readonly PackageFacts[];
  languages: Partial<Record<PackageFacts["language"], Sampled>>;
}

export interface NotSampled {
  package: string;
  binding: string;
  location: Location;
  reason: string;
  overBudget?: true;
}

export interface Observations {
  sites: Site[];
  notSampled: NotSampled[];
  /** How many functions were. */
  sampled: number;
}

/** The observed cards of some packages. The most promising functions go first, until the budget is spent. */
export function observe(
  program: SampledProgram,
  options: Settings & { packages: readonly string[]; unlimited?: boolean },
): Observations {
  const settings = { seed: options.seed, profile: options.profile };
  const asked = new Set(options.packages);
  const packages = program.facts.filter(({ name }) => asked.has(name)).sort((a, b) => compareText(a.name, b.name));
  const queue = packages.flatMap((facts) => queued(program, facts));
  // Among equals, those in short files go first, since loading is most of the cost.
  queue.sort((a, b) => b.promise - a.promise || a.lines - b.lines);
  const budget = options.unlimited ? Number.POSITIVE_INFINITY : budgetFor(packages);
  const spent = (): number => Object.values(program.languages).reduce((sum, each) => sum + (each?.spent() ?? 0), 0);
  const start = spent();
  const found: Observations = { sites: [], notSampled: [], sampled: 0 };
  let runs = 0;
  for (const entry of queue) {
    const { candidate, subject, known, postponed } = entry;
    const { location } = candidate;
    if (spent() - start + runs * WORK_PER_RUN > budget + (entry.promise === SUSPECT ? BUDGET.forSuspects : 0)) {
      found.notSampled.push({ ...subject, location, reason: OVER_BUDGET, overBudget: true });
      continue;
    }
    const runnable = postponed ?? candidate.prepare(false);
    // All that its runs can show is a runaway, so it waits for what is left of the budget.
    if (!postponed && !("reason" in runnable) && !mayGetCards(runnable)) {
      queue.push({ ...entry, postponed: runnable });
      continue;
    }
    const survey = "reason" in runnable ? runnable : surveyOf(runnable, nameOf(subject), settings);
    if ("reason" in survey) {
      found.notSampled.push({ ...subject, location, reason: survey.reason });
      continue;
    }
    found.sampled++;
    runs += survey.runs;
    found.sites.push(...cardsFrom(survey, { subject, location, settings, known }));
  }
  for (const list of [found.sites, found.notSampled])
    list.sort(({ location: a }, { location: b }) => compareText(a.file, b.file) || a.line - b.line);
  return found;
}

interface Queued {
  candidate: Candidate;
  subject: { package: string; binding: string };
  /** The static cards about it. */
  known: Site[];
  promise: number;
  /** Of its package. */
  lines: number;
  postponed?: Runnable;
}

function queued(program: SampledProgram, facts: PackageFacts): Queued[] {
  const lines = linesOf(facts);
  const cards = groupBy(
    facts.sites.filter(({ standing }) => standing === "holds"),
    ({ subject }) => subject.binding,
  );
  return (program.languages[facts.language]?.functionsOf(facts.name) ?? []).map((candidate) => {
    const known = cards.get(candidate.binding) ?? [];
    // Runs would only repeat what is proved.
    const knows = (...kinds: string[]): boolean => known.some(({ kind }) => kinds.includes(kind));
    const ceiling = knows("unused-param", "identical-branches") ? SUSPECT - 1 : SUSPECT;
    const subject = { package: facts.name, binding: candidate.binding };
    return {
      candidate,
      subject,
      known,
      lines,
      promise: Math.min(candidate.promise, knows("literal-result") ? 1 : ceiling),
    };
  });
}

function linesOf({ bindings }: PackageFacts): number {
  return bindings.reduce((last, each) => Math.max(last, each.endLine), 0);
}

function budgetFor(packages: readonly PackageFacts[]): number {
  const lines = packages.reduce((sum, facts) => sum + linesOf(facts), 0);
  const byLines = packages.reduce((sum, facts) => sum + linesOf(facts) * BUDGET_PER_LINE[facts.language], BUDGET.base);
  const isSmall =
    lines <= BUDGET.smallLines || packages.length === 1 || packages.every(({ language }) => language === "bosatsu");
  return Math.max(byLines, isSmall ? BUDGET.small : 0);
}
