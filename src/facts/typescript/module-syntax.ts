import type ts from "typescript-api";
import { endLineOf, hasModifier, lineOf, type World } from "./context.ts";
import type { Module } from "./modules.ts";
import { type Meaning, namesDeclaredBy } from "./scope.ts";

export interface ExportTable {
  named: Map<string, { meaning: Meaning } | { specifier: string; name: string }>;
  /** The specifiers of `export *`. */
  stars: string[];
}

/** The scope's name for the value of `export default <expression>`. No identifier can spell it. */
export const DEFAULT_EXPORT = "default";

export function declareImports({ ts, modules }: World, module: Module): void {
  const declare = (local: ts.Identifier, specifier: ts.Expression, name: string): void => {
    if (!ts.isStringLiteralLike(specifier)) return;
    const { text } = specifier;
    let meaning: Meaning | undefined;
    const resolve = (): Meaning => {
      // A cycle of re-exports leads nowhere.
      if (meaning) return meaning;
      meaning = { kind: "outside", name: `${text}.${name}` };
      meaning = settled(modules.imported(text, name, module));
      return meaning;
    };
    module.scope.names.set(local.text, { kind: "import", resolve });
    if (name !== "*") module.reach(modules.packageName(text, module), name, local);
  };
  for (const statement of module.file.source.statements) {
    if (ts.isImportEqualsDeclaration(statement) && ts.isExternalModuleReference(statement.moduleReference))
      declare(statement.name, statement.moduleReference.expression, "*");
    if (!ts.isImportDeclaration(statement) || !statement.importClause) continue;
    const { name, namedBindings } = statement.importClause;
    if (name) declare(name, statement.moduleSpecifier, "default");
    if (namedBindings && ts.isNamespaceImport(namedBindings))
      declare(namedBindings.name, statement.moduleSpecifier, "*");
    else
      for (const each of namedBindings?.elements ?? [])
        declare(each.name, statement.moduleSpecifier, (each.propertyName ?? each.name).text);
  }
}

/** Every specifier that the compiler found, those in types included. It has no public name for them. */
export function specifiersOf({ file }: Module): readonly ts.StringLiteralLike[] {
  return ((file.source as { imports?: ts.StringLiteralLike[] }).imports ?? []).filter(({ pos }) => pos >= 0);
}

export function settled(meaning: Meaning): Exclude<Meaning, { kind: "import" }> {
  return meaning.kind === "import" ? settled(meaning.resolve()) : meaning;
}

export function exportTableOf(world: World, module: Module): ExportTable {
  const { ts } = world;
  const table: ExportTable = { named: new Map(), stars: [] };
  const offer = (name: string, local: string): void => {
    const meaning = module.scope.names.get(local);
    if (meaning) table.named.set(name, { meaning });
  };
  for (const statement of module.file.source.statements) {
    const isDefault = hasModifier(statement, ts.SyntaxKind.DefaultKeyword);
    if (ts.isExportDeclaration(statement)) addExportList(world, module, statement, table);
    else if (ts.isExportAssignment(statement) || (isDefault && !(statement as ts.DeclarationStatement).name)) {
      const { source } = module.file;
      const binding = { name: DEFAULT_EXPORT, endLine: endLineOf(statement, source) };
      const variable = { name: DEFAULT_EXPORT, line: lineOf(statement, source), owner: module.output.main, binding };
      module.scope.names.set(DEFAULT_EXPORT, { kind: "variable", variable, declaration: statement });
      offer("default", DEFAULT_EXPORT);
    } else if (hasModifier(statement, ts.SyntaxKind.ExportKeyword)) {
      const names = ts.isImportEqualsDeclaration(statement) ? [statement.name] : namesDeclaredBy(ts, statement);
      for (const { text } of names) offer(isDefault ? "default" : text, text);
    }
  }
  return table;
}

function addExportList({ ts, modules }: World, module: Module, node: ts.ExportDeclaration, table: ExportTable): void {
  const { exportClause, moduleSpecifier } = node;
  const specifier = moduleSpecifier && ts.isStringLiteralLike(moduleSpecifier) ? moduleSpecifier.text : undefined;
  const add = (exported: ts.ModuleExportName, name: string, isType: boolean): void => {
    if (specifier !== undefined) module.reach(modules.packageName(specifier, module), name, exported);
    const meaning = module.scope.names.get(name);
    if (isType) return;
    if (specifier !== undefined) table.named.set(exported.text, { specifier, name });
    else if (meaning) table.named.set(exported.text, { meaning });
  };
  if (!exportClause) {
    if (specifier !== undefined && !node.isTypeOnly) table.stars.push(specifier);
  } else if (ts.isNamespaceExport(exportClause)) add(exportClause.name, "*", node.isTypeOnly);
  else
    for (const each of exportClause.elements)
      add(each.name, (each.propertyName ?? each.name).text, node.isTypeOnly || each.isTypeOnly);
}
