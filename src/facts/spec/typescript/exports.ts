import type { OpenedProgram, OwnFile } from "../../typescript/opened.ts";

/** What a module exports, with the members of its default export and of `spec`. Nothing is run to learn it. */
export function exportedNames({ checker }: OpenedProgram, { source }: OwnFile): string[] {
  // A CommonJS file has a symbol too, which the checker's own lookup gives only for ES modules.
  const module = (source as { symbol?: Parameters<typeof checker.getExportsOfModule>[0] }).symbol;
  if (!module || source.isDeclarationFile) return [];
  const exported = [...checker.getExportsOfModule(module), ...(module.exports?.values() ?? [])];
  const holders = exported.filter(({ name }) => ["default", "spec", "export="].includes(name));
  const members = holders.flatMap((holder) => checker.getTypeOfSymbol(holder).getProperties());
  return [...exported, ...members].map(({ name }) => name);
}
