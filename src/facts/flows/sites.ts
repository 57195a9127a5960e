import { compareText } from "../../model/order.ts";
import type { Package, Program } from "../form.ts";
import type { Site } from "../site.ts";
import { type Binding, Catalog } from "./catalog.ts";
import { layerSites } from "./layers.ts";
import { matchesBinding, matchesPackage } from "./matching.ts";
import { followMutation } from "./mutation.ts";
import { sitesOf } from "./outcome.ts";
import { type Flow, type FlowFile, matchesNothing, sourcesOf } from "./spec.ts";
import { isCalled } from "./walk/watcher.ts";

export interface FlowOptions {
  /** The program is only a part of the one that the files describe, so what names an absent package is skipped. */
  partial?: boolean;
  /** The files describe a later version, so any name in them may be absent. */
  earlier?: boolean;
}

/** Classifies each mutation of each flow, and each package of each layer. Throws if a name matches nothing. */
export function flowSites(program: Program, files: readonly FlowFile[], options: FlowOptions = {}): Site[] {
  const { earlier = false, partial = earlier } = options;
  const catalog = files.some(({ flows }) => flows.length > 0) ? new Catalog(program) : undefined;
  return files.flatMap((file) => [
    ...(catalog
      ? file.flows.flatMap((flow) => mutationSites(program, catalog, file.file, flow, { partial, earlier }))
      : []),
    ...layerSites(program, file, partial),
  ]);
}

function mutationSites(
  program: Program,
  catalog: Catalog,
  file: string,
  flow: Flow,
  { partial, earlier }: FlowOptions,
): Site[] {
  const names = program.packages.map(({ name }) => name);
  const homes = new Set<Package>();
  for (const pattern of flow.packages) {
    const matched = program.packages.filter((each) => matchesPackage(pattern.text, each));
    if (matched.length === 0 && !partial) throw matchesNothing(file, pattern, "package", names);
    for (const each of matched) homes.add(each);
  }
  const candidates = [...homes].flatMap((home) =>
    [...(catalog.bindings.get(home)?.values() ?? [])].map((binding) => ({ home, binding })),
  );
  const isWhole = flow.packages.every(({ text }) =>
    program.packages.some(({ name, file }) => text === name || text === file),
  );
  const isStrict = !earlier && (!partial || isWhole);
  const mutations = new Set<{ home: Package; binding: Binding }>();
  for (const pattern of flow.mutations) {
    const matched = candidates.filter(({ binding }) => isMeant(pattern.text, binding, flow));
    if (matched.length === 0 && isStrict) {
      const where = `binding of ${flow.packages.map(({ text }) => text).join(" or ")}`;
      throw matchesNothing(
        file,
        pattern,
        where,
        candidates.map(({ binding }) => binding.name),
      );
    }
    for (const each of matched) mutations.add(each);
  }
  if (isStrict) requireNames(catalog, file, flow);
  return [...mutations]
    .sort((a, b) => compareText(a.home.name, b.home.name) || compareText(a.binding.name, b.binding.name))
    .flatMap(({ home, binding }) => {
      const subject = { package: home.name, binding: binding.name, flow: flow.name.text };
      return sitesOf(subject, { file: home.file, line: binding.line }, followMutation(catalog, home, binding, flow));
    });
}

/** A pattern leaves out the flow's own guard, and what is plainly data. */
function isMeant(pattern: string, { name, value }: Binding, { guard }: Flow): boolean {
  if (pattern === name) return true;
  const isData = ["literal", "record", "compute", "construct"].includes(value.op);
  return matchesBinding(pattern, name) && !isData && !(guard && isCalled(name, guard.call.text));
}

/** A misspelt state or guard would otherwise look like a fault of the code. */
function requireNames(catalog: Catalog, file: string, flow: Flow): void {
  const words = [...catalog.words];
  const isKnown = (word: string): boolean =>
    word === "this" || catalog.words.has(word) || words.some((each) => isCalled(each, word));
  const named = [
    ...sourcesOf(flow).map((source) => [source, "state, parameter or function"] as const),
    ...(flow.guard ? [[flow.guard.call, "function"] as const] : []),
  ];
  for (const [written, what] of named) {
    if (!isKnown(written.text) && !written.text.split(".").every(isKnown))
      throw matchesNothing(file, written, what, words);
  }
}
