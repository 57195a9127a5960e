import { type Command, run } from "./process.ts";

export interface Cost {
  wallMs: number;
  /** User and system time, of every thread and child. */
  cpuMs: number;
  /** The resident size of its largest process. */
  peakMiB: number;
}

export interface Spread {
  median: number;
  min: number;
  max: number;
}

export type Summary = Record<keyof Cost, Spread>;

/** The cost of one run, which must exit with one of `statuses`. Needs GNU time. */
export async function measure(command: Command, statuses?: readonly number[]): Promise<Cost> {
  const time = process.platform === "darwin" ? "gtime" : "time";
  const { wallMs, stderr } = await run({ ...command, argv: [time, "-f", "\n%U %S %M", ...command.argv] }, statuses);
  const figures = /\n([\d.]+) ([\d.]+) (\d+)\n$/.exec(stderr);
  if (!figures) throw new Error(`${time} is not GNU time: ${stderr.slice(-200)}`);
  return { wallMs, cpuMs: (Number(figures[1]) + Number(figures[2])) * 1000, peakMiB: Number(figures[3]) / 1024 };
}

/**
 * Samples every subject once a round, each round starting with the next one, so that a slow minute on the machine
 * or a warm cache falls on all of them alike.
 */
export async function interleave<Subject>(
  subjects: readonly Subject[],
  repeats: number,
  sample: (subject: Subject, round: number) => Promise<Cost>,
): Promise<(Summary & { subject: Subject })[]> {
  const series = subjects.map((subject) => ({ subject, costs: [] as Cost[] }));
  for (let round = 0; round < repeats; round++) {
    const first = round % series.length;
    for (const { subject, costs } of [...series.slice(first), ...series.slice(0, first)])
      costs.push(await sample(subject, round));
  }
  return series.map(({ subject, costs }) => {
    const of = (key: keyof Cost): Spread => spreadOf(costs.map((cost) => cost[key]));
    return { subject, wallMs: of("wallMs"), cpuMs: of("cpuMs"), peakMiB: of("peakMiB") };
  });
}

export function spreadOf(values: readonly number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted.at(index) ?? Number.NaN;
  const middle = (sorted.length - 1) / 2;
  return { median: (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2, min: at(0), max: at(-1) };
}
