import { parseArgs } from "node:util";

export interface Options<Counts> {
  counts: Counts;
  /** The parts named on the command line, or all of them. */
  parts: string[];
}

/** Reads `[PART…] [--NAME N…]`, where each N is a positive integer. Exits with 2 on anything else. */
export function readOptions<Name extends string>(
  parts: readonly string[],
  defaults: Record<Name, number>,
): Options<Record<Name, number>> {
  const flags = Object.entries<number>(defaults);
  try {
    const { values, positionals } = parseArgs({
      options: Object.fromEntries(flags.map(([name]) => [name, { type: "string" as const }])),
      allowPositionals: true,
    });
    const unknown = positionals.find((part) => !parts.includes(part));
    if (unknown !== undefined) throw new Error(`There is no part named ${unknown}.`);
    const counts = { ...defaults };
    for (const [name, value] of Object.entries(values)) {
      if (!/^[1-9]\d*$/.test(String(value))) throw new Error(`--${name} takes a positive integer.`);
      counts[name as Name] = Number(value);
    }
    return { counts, parts: positionals.length > 0 ? positionals : [...parts] };
  } catch (error) {
    const usage = [`[${parts.join("|")}]…`, ...flags.map(([name, value]) => `[--${name} ${value}]`)];
    console.error(`${(error as Error).message}\nArguments: ${usage.join(" ")}`);
    process.exit(2);
  }
}
