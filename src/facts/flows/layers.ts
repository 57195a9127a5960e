import { TrueupError } from "../../model/errors.ts";
import { remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { PREDEF, TRUEUP_IO } from "../bosatsu/builtin/names.ts";
import type { Package, Program } from "../form.ts";
import { relayTrail } from "../relay-trail.ts";
import type { Site, TrailStep } from "../site.ts";
import { matchesPackage } from "./matching.ts";
import { type Departure, sitesOf } from "./outcome.ts";
import { type FlowFile, type Layer, matchesNothing } from "./spec.ts";

/** The layers of one file. A package in no layer may be reached by all, and passes on whatever its own code reaches. */
export function layerSites(program: Program, { file, layers }: FlowFile, isPartial: boolean): Site[] {
  const packages = new Map(program.packages.map((each) => [each.name, each]));
  const targets = program.packages.flatMap(({ imports }) => imports.map(({ target }) => target));
  const named = [...new Set([...packages.keys(), ...targets])].map(
    (name) => packages.get(name) ?? { name, file: name },
  );
  const layerOf = new Map<string, Layer>();
  for (const layer of layers) {
    for (const pattern of layer.packages) {
      const matched = named.filter((each) => matchesPackage(pattern.text, each));
      if (matched.length === 0 && !isPartial) throw matchesNothing(file, pattern, "package", packages.keys());
      for (const { name } of matched) {
        const other = remembered(layerOf, name, () => layer);
        if (other === layer) continue;
        throw new TrueupError({
          code: "invalid-file",
          message: `${file}:${pattern.line}: ${name} is in both \`${other.name.text}\` and \`${layer.name.text}\`.`,
          hint: "Narrow one of the patterns, so that each package is in one layer.",
        });
      }
    }
  }
  return program.packages.flatMap((each) => {
    const layer = layerOf.get(each.name);
    return layer ? sitesOfPackage(each, layer, packages, layerOf) : [];
  });
}

interface Way {
  target: string;
  steps: TrailStep[];
  /** The last package that passes the name on. */
  via?: string;
  isCertain: boolean;
  /** No name is picked, as in `import "./setup"`, so all that the target loads counts. */
  isWhole?: boolean;
}

/** Without `withPassedOn`, what it only exports again is left out: its importers have relays for the names that they take. */
function waysOut(from: Package, withPassedOn: boolean): Way[] {
  const skipped = new Set(withPassedOn ? [] : from.onlyPassesOn);
  const relays = from.relays ?? [];
  const relaying = new Set(relays.map(({ through }) => through[0]?.package));
  const direct = [...groupBy(from.imports, ({ target }) => target)].map(([target, imports]): Way => {
    const names = [...new Set(imports.map(({ name }) => name))].slice(0, 5).join(", ");
    const step = { file: from.file, line: imports[0]?.line ?? 1, note: `imports ${names} from ${target}` };
    return { target, steps: [step], isCertain: true, isWhole: names === "*" && !relaying.has(target) };
  });
  const relayed = relays
    .filter(({ through }) => !skipped.has(through[0]?.package ?? ""))
    .map((relay): Way => {
      const { target, through, isCertain } = relay;
      return { target, steps: relayTrail(from, relay), via: through.at(-1)?.package, isCertain };
    });
  return [...direct.filter(({ target }) => !skipped.has(target)), ...relayed];
}

function sitesOfPackage(
  start: Package,
  layer: Layer,
  packages: Map<string, Package>,
  layerOf: Map<string, Layer>,
): Site[] {
  const allowed = new Set([layer.name.text, ...layer.mayReach.map(({ text }) => text)]);
  const startingWith = (prefix: string): string[] => [...packages.keys()].filter((name) => name.startsWith(prefix));
  const mayReachBarred = (first: readonly string[]): boolean => {
    const names = new Set(first);
    for (const name of names) {
      const reached = layerOf.get(name)?.name.text;
      if (reached !== undefined && !allowed.has(reached)) return true;
      const passing = reached === undefined ? packages.get(name) : undefined;
      for (const { target } of [...(passing?.imports ?? []), ...(passing?.relays ?? [])]) names.add(target);
      for (const each of passing?.computedImports ?? []) for (const next of startingWith(each.prefix)) names.add(next);
    }
    return false;
  };
  const departures: Departure[] = [];
  const doubts: TrailStep[] = [];
  const routes = new Map<string, TrailStep[]>([[start.name, []]]);
  const takenWhole = new Set<string>();
  // Breadth first, so that each route is a shortest one.
  const queue = [start];
  for (const from of queue) {
    doubts.push(...from.blindSpots.map((spot) => ({ file: from.file, ...spot })));
    for (const { prefix, line } of from.computedImports ?? []) {
      const note = "a computed name or a pattern may load code of a layer that it may not reach";
      if (mayReachBarred(startingWith(prefix))) doubts.push({ file: from.file, line, note });
    }
    const ways = waysOut(from, from === start || takenWhole.has(from.name));
    for (const { target, steps, via, isCertain, isWhole } of ways) {
      const step = steps[0] as TrailStep;
      if (!isCertain) {
        const note = `it may take names of ${target} through ${via}`;
        if (mayReachBarred([target])) doubts.push({ ...step, note });
        continue;
      }
      const next = packages.get(target);
      if (isWhole && next && !layerOf.has(target) && !takenWhole.has(target)) {
        takenWhole.add(target);
        if (routes.has(target)) queue.push(next);
      }
      if (routes.has(target)) continue;
      const trail = [...(routes.get(from.name) ?? []), ...steps];
      routes.set(target, trail);
      const reached = layerOf.get(target)?.name.text;
      if (reached === undefined && next) queue.push(next);
      else if (reached === undefined && from.language === "bosatsu" && target !== PREDEF && target !== TRUEUP_IO) {
        doubts.push({ ...step, note: `${target} was not found, and could reach any layer` });
      } else if (reached !== undefined && !allowed.has(reached)) {
        const between = via ?? (from === start ? undefined : from.name);
        const through = between === undefined ? "" : ` through ${between}`;
        const summary = `${start.name} reaches ${target}${through}, and \`${layer.name.text}\` may not reach \`${reached}\`.`;
        const { file, line } = trail[0] as TrailStep;
        departures.push({ location: { file, line }, summary, trail, target });
      }
    }
  }
  const subject = { package: start.name, flow: layer.name.text };
  const summary = `${start.name} reaches only what \`${layer.name.text}\` may reach.`;
  return sitesOf(subject, { file: start.file, line: 1 }, { departures, doubts, summary, evidence: [] });
}
