// Plants the defects in the files of a real package.
import { posix } from "node:path";
import { stringify } from "yaml";
import { Random } from "../../support/random.ts";
import { addRoutes, assemble, type Codebase, emptyModule, plant } from "./assemble.ts";
import type { Module } from "./code.ts";
import { DEFECTS } from "./defects/index.ts";
import { FLOWS_FILE } from "./generate.ts";
import { Names } from "./names.ts";
import type { World } from "./plot.ts";
import { typescript } from "./typescript.ts";

export interface Graft {
  /** The package's files, by path. */
  sources: ReadonlyMap<string, string>;
  /** The folder whose files are extended. It is one layer, and a new folder beside it is a higher one. */
  folder: string;
  seed: number;
}

const HIGHER_LAYER = "src/admin";

/** For each file, the files that it imports. All paths lack their extension. */
function importsOf(sources: Graft["sources"]): Map<string, string[]> {
  return new Map(
    [...sources].map(([path, text]) => [
      path.replace(/\.ts$/, ""),
      [...text.matchAll(/from ["'](\.[^"']*?)(?:\.[jt]s)?["']/g)].map(([, to = ""]) =>
        posix.join(posix.dirname(path), to),
      ),
    ]),
  );
}

function reaches(imports: ReadonlyMap<string, string[]>, from: Module, to: Module): boolean {
  const reached = new Set([from.path]);
  for (const path of reached) for (const next of imports.get(path) ?? []) reached.add(next);
  return reached.has(to.path);
}

export function graft({ sources, folder, seed }: Graft): Codebase {
  const random = new Random(`graft/${seed}`);
  const world: World = { dialect: typescript, names: new Names(), helpers: [], flows: [] };
  // An import cannot go before a `/// <reference>`.
  const hosts = [...sources].filter(([path, text]) => path.startsWith(`${folder}/`) && !text.startsWith("///"));
  const existing = new Map(hosts.map(([path, text]) => [emptyModule(path.replace(/\.ts$/, "")), text]));
  const modules = [...existing.keys()];
  const forbidden = emptyModule(`${HIGHER_LAYER}/${world.names.module(random)}`);
  forbidden.definitions.push({ name: "adminVersion", text: "const adminVersion = 1;" });

  const imports = importsOf(sources);
  /** A new cycle could stop the package from loading. */
  const importedBy = (importer: Module): Module => {
    const chosen = random.shuffled(modules).find((each) => !reaches(imports, each, importer)) ?? importer;
    imports.get(importer.path)?.push(chosen.path);
    return chosen;
  };

  const key = DEFECTS.map((defect) => {
    const high = random.pick(modules);
    const middle = defect.isSpread ? importedBy(high) : high;
    const low = defect.isSpread ? importedBy(middle) : high;
    return plant(world, { low, middle, high, forbidden }, defect, seed, true);
  });
  const entries = [...addRoutes(typescript, modules), "adminVersion"];
  const extended = [...modules, forbidden].filter(({ definitions }) => definitions.length > 0);
  const files = new Map([...sources, ...assemble(typescript, extended, { key, entries, existing })]);
  const layers = [
    { name: "library", packages: folder },
    { name: "admin", packages: HIGHER_LAYER, "may-reach": "library" },
  ];
  return { files: files.set(FLOWS_FILE, stringify({ version: 1, flows: world.flows, layers })), key };
}
