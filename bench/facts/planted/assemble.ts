// Joins modules into files, and works out where each defect lies.
import { Random } from "../../support/random.ts";
import { type Definition, type Dialect, type Module, wordsIn } from "./code.ts";
import type { Defect } from "./defects/defect.ts";
import { Plot, type Stage, type World } from "./plot.ts";
import type { KeyEntry } from "./score.ts";

export interface Codebase {
  /** By path. The key is not among them. */
  files: Map<string, string>;
  key: KeyEntry[];
}

export const emptyModule = (path: string, layer = 0): Module => ({ path, layer, definitions: [], served: [] });

export const lineCount = (text: string): number => text.split("\n").length;

/** Writes a defect, or its sound twin. `assemble` fills in the places. */
export function plant(world: World, stage: Stage, defect: Defect, seed: number, isPresent: boolean): KeyEntry {
  const { id, kinds } = defect;
  const subject = defect.write(new Plot(world, stage, new Random(`${seed}/${id}`), { id, isPresent }));
  return { id, kinds, ...subject, places: [] };
}

/** Gives each module that serves something its table of routes, and returns the tables' names. */
export function addRoutes(dialect: Dialect, modules: readonly Module[]): string[] {
  return modules.flatMap(({ path, served, definitions }) => {
    if (served.length === 0) return [];
    const name = `${path.replace(/.*\/|\W/g, "")}Routes`;
    definitions.push({ name, text: dialect.routes(name, served) });
    return [name];
  });
}

/** `existing` is the text that a module's definitions are added to. */
export function assemble(
  dialect: Dialect,
  modules: readonly Module[],
  { key, entries, existing }: { key: KeyEntry[]; entries: readonly string[]; existing?: ReadonlyMap<Module, string> },
): Map<string, string> {
  const owners = new Map(modules.flatMap((module) => module.definitions.map((each) => [each.name, { module, each }])));
  const exported = new Set(entries);
  const imports = new Map(modules.map((module) => [module, new Map<Module, Definition[]>()]));
  for (const [module, taken] of imports) {
    for (const word of wordsIn(module.definitions.map(({ text }) => text).join("\n"))) {
      const owner = owners.get(word);
      if (!owner || owner.module === module) continue;
      taken.set(owner.module, [...(taken.get(owner.module) ?? []), owner.each]);
      exported.add(word);
    }
  }
  // Bosatsu wants the types in an exported signature to be exported too.
  for (const name of dialect.language === "bosatsu" ? exported : [])
    for (const word of wordsIn(owners.get(name)?.each.text.match(/^(?:def|struct) .*/m)?.[0] ?? ""))
      if (owners.has(word)) exported.add(word);

  const files = new Map<string, string>();
  for (const [module, taken] of imports) {
    const file = dialect.fileOf(module);
    const blame = (id: string | undefined, from: number, to: number): void => {
      key.find((entry) => entry.id === id)?.places.push({ file, from, to });
    };
    const header = dialect.header(
      module,
      taken,
      module.definitions.filter(({ name }) => exported.has(name)),
    );
    const { blamedImport } = module;
    const importLine = header.split("\n").findIndex((line) => wordsIn(line).has(blamedImport?.name ?? "")) + 1;
    if (importLine > 0) blame(blamedImport?.defect, importLine, importLine);
    let text = [header, existing?.get(module)?.trimEnd()].filter(Boolean).join("\n");
    for (const definition of module.definitions) {
      if (text !== "") text += "\n\n";
      const from = lineCount(text);
      text += exported.has(definition.name) ? dialect.exported(definition.text) : definition.text;
      blame(definition.defect, from, lineCount(text));
    }
    files.set(file, `${dialect.spell(text)}\n`);
  }
  return files;
}
