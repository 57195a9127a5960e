import { type FileFacts, type ImportFacts, ownName } from "../../languages/file-facts.ts";
import type { Language } from "../../languages/language.ts";
import { languageOf } from "../../languages/registry.ts";
import { remembered } from "../../model/memo.ts";
import { type CodeBase, findSymbol } from "./code-base.ts";

/** With no more wildcards than this, a name is looked for behind each. */
const FEW_WILDCARDS = 16;

/** Wildcards by their place in the file. */
interface Barrel {
  byName: Map<string, number[]>;
  /** Those whose names cannot be listed. */
  open: number[];
}

/**
 * Those of a file's wildcard imports that may bring in a name, in their order. An index file can have thousands of
 * `export *` lines, and trying each for each name would take the square of that.
 */
export function wildcardsFor(
  code: CodeBase,
  file: string,
  wildcards: readonly ImportFacts[],
  name: string,
): readonly ImportFacts[] {
  if (wildcards.length <= FEW_WILDCARDS) return wildcards;
  const { modules } = languageOf(file) as Language;
  // Elsewhere a module has submodules that no import names, or each file includes most of the others.
  if (!modules.exact || modules.child) return wildcards;
  const { byName, open } = code.project.memo(`barrel:${file}:${wildcards[0]?.scope}`, () => {
    const barrel: Barrel = { byName: new Map(), open: [] };
    wildcards.forEach((wildcard, place) => {
      const names = namesBehind(code, file, wildcard);
      if (!names) barrel.open.push(place);
      else for (const each of names) remembered(barrel.byName, each, () => []).push(place);
    });
    return barrel;
  });
  return [...(byName.get(name) ?? []), ...open].sort((a, b) => a - b).map((place) => wildcards[place] as ImportFacts);
}

/** Every name that a wildcard can bring in, and maybe more. Undefined if they cannot be listed. */
function namesBehind(code: CodeBase, barrel: string, wildcard: ImportFacts): Set<string> | undefined {
  const files = new Set<string>();
  const follow = (file: string, { module, path }: ImportFacts): boolean => {
    if (module === "" || path.length > 0) return false;
    for (const place of languageOf(file)?.modules.resolve(module, { file }, code.project) ?? []) files.add(place.file);
    return true;
  };
  if (!follow(barrel, wildcard)) return undefined;
  const names = new Set<string>();
  // A set's iterator visits what is added on the way.
  for (const file of files) {
    if (file === barrel) return undefined;
    const { symbols, imports }: Pick<FileFacts, "symbols" | "imports"> = code.facts(file) ?? {
      symbols: [],
      imports: [],
    };
    for (const symbol of symbols) names.add(symbol.name).add(ownName(symbol));
    for (const declaration of imports) {
      if (declaration.all ? !follow(file, declaration) : lendsMembers(code, file, declaration)) return undefined;
      if (declaration.local !== undefined) names.add(declaration.local);
    }
  }
  return names;
}

/** The members of a default export count as the module's own, and those of a plain function are all in its file. */
function lendsMembers(code: CodeBase, file: string, { local, exportOnly, module, path }: ImportFacts): boolean {
  if (local !== "default" || !exportOnly) return false;
  const symbol = module === "" ? findSymbol(code, file, path.join("."))?.symbol : undefined;
  return symbol?.kind !== "function" || symbol.valueType !== undefined;
}
