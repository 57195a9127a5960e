import { type CodeBase, projectOf } from "../../src/graph/code/code-base.ts";
import { edgesIn } from "../../src/graph/code/edges.ts";
import { Resolver } from "../../src/graph/code/resolver.ts";
import { ownName } from "../../src/languages/file-facts.ts";
import { languageOf } from "../../src/languages/registry.ts";
import { groupBy } from "../../src/model/order.ts";
import { factsOf } from "./languages.ts";

/** Every edge of an in-memory project, as "a.py#f calls b.py#g", sorted. */
export async function edgesOf(files: Record<string, string>) {
  const paths = Object.keys(files).sort();
  const sources = paths.filter((path) => languageOf(path));
  const facts = new Map();
  for (const path of sources) facts.set(path, await factsOf(path, files[path]));
  const entries = sources.flatMap((path) => facts.get(path).symbols.map((symbol) => ({ path, ...symbol })));
  const byName = groupBy(entries, ownName);
  const code: CodeBase = {
    project: projectOf(
      () => paths,
      (path) => files[path],
    ),
    facts: (path) => facts.get(path),
    symbolsNamed: (name) => byName.get(name) ?? [],
    symbolsShaped: (shape) => entries.filter((entry) => entry.shape === shape),
    filesMentioning: () => sources,
    filesWithImports: () => sources,
  };
  const resolver = new Resolver(code);
  const short = (id: string) => id.replace(/^\w+:/, "");
  return sources
    .flatMap((path) => edgesIn(resolver, path))
    .map((edge) => `${short(edge.from)} ${edge.relation} ${short(edge.to)}${edge.guess ? " (guess)" : ""}`)
    .sort();
}
