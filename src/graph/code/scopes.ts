import { type ImportFacts, isType, lastName, outerName, ownName, qualify } from "../../languages/file-facts.ts";
import type { Language, ModulePlace, NamePath } from "../../languages/language.ts";
import { languageOf } from "../../languages/registry.ts";
import { derived, remembered } from "../../model/memo.ts";
import { groupBy } from "../../model/order.ts";
import { folderOf, joinPath } from "../../model/paths.ts";
import { Answers } from "./answers.ts";
import { Barrel } from "./barrels.ts";
import { type CodeBase, findSymbol, membersNamed, type SymbolEntry, type SymbolRef } from "./code-base.ts";

/** What a name stands for. */
export type Meaning =
  | { kind: "symbol"; ref: SymbolRef }
  /** A value of a type, reached through a field. */
  | { kind: "instance"; ref: SymbolRef }
  | { kind: "module"; places: readonly ModulePlace[] }
  /** Imported from outside the repository. */
  | { kind: "external"; name: string };

const WILDCARD = "*";
/** With more files than this in a package, asking the index is cheaper than loading each. */
const FEW_FILES = 3;
/** A list of wildcards or of namesakes that is no longer than this is searched, and gets no table. */
const SHORT_LIST = 16;

/** What is known about each long list. */
interface Tables {
  /** Undefined while it is being made, and if it cannot be. */
  made: Map<object, unknown>;
  /** For each barrel that is being made, the names that were wanted from it meanwhile. */
  wanted: Map<object, Set<string>>;
}

/** Looks names up by the rules of scope, import and inheritance. It never guesses. */
export class Scopes {
  private readonly modules = new Map<ImportFacts, readonly ModulePlace[]>();
  private readonly answers = new Answers<Meaning>();

  constructor(
    private readonly code: CodeBase,
    private readonly tables: Tables = { made: new Map(), wanted: new Map() },
  ) {}

  /** A first name, as seen from inside the symbol `scope`. */
  lookup(file: string, scope: string, name: string): Meaning | undefined {
    return this.answers.once("name", file, scope, name, () => this.lookupOutward(file, scope, name));
  }

  lookupPath(file: string, scope: string, [head, ...rest]: NamePath): Meaning | undefined {
    return this.descend(head === undefined ? undefined : this.lookup(file, scope, head), rest);
  }

  member(of: Meaning, name: string): Meaning | undefined {
    if (of.kind === "external") return of;
    if (of.kind === "module") return this.inPlaces(of.places, name);
    const { path, symbol } = of.ref;
    if (symbol.kind === "module")
      return this.inPlaces([{ file: path, scope: symbol.name }], name) ?? this.detached(of.ref, name);
    return this.answers.once("member", path, symbol.name, name, () => this.memberOfType(of.ref, name));
  }

  /** The type that `self` means inside a symbol. */
  enclosingType(file: string, scope: string): SymbolRef | undefined {
    const ref = findSymbol(this.code, file, scope);
    if (!ref || isType(ref.symbol.kind)) return ref;
    return ref.symbol.owner === "" ? undefined : this.ownerOf(file, ref.symbol.owner);
  }

  /** An owner may be declared in another file than its members. */
  ownerOf(file: string, owner: string): SymbolRef | undefined {
    const here = findSymbol(this.code, file, owner);
    if (here) return here;
    const meaning = this.lookup(file, outerName(owner), lastName(owner));
    return meaning?.kind === "symbol" ? meaning.ref : undefined;
  }

  basesOf({ path, symbol }: SymbolRef): Meaning[] {
    return (symbol.bases ?? []).flatMap((base) => this.lookupPath(path, symbol.owner, base) ?? []);
  }

  /** The files that an import's module stands for. */
  placesOf(file: string, declaration: ImportFacts): readonly ModulePlace[] {
    return remembered(this.modules, declaration, () => {
      if (declaration.module === "") return [];
      const from = this.moduleAround(file, declaration.scope);
      return languageOf(file)?.modules.resolve(declaration.module, from, this.code.project) ?? [];
    });
  }

  /** What an import brings in. */
  imported(file: string, declaration: ImportFacts): Meaning | undefined {
    const { module, path, scope } = declaration;
    // A stylesheet or a data file is the same one when its importer moves.
    const source = /^\.\.?\//.test(module) ? `/${joinPath(folderOf(file), module)}` : module;
    const external: Meaning = { kind: "external", name: [source, ...path].join(" ") };
    if (module === "") {
      const [head = "", ...rest] = path;
      // `use log::log` must not find itself.
      const start = head === declaration.local ? this.unimported(file, scope, head) : this.lookup(file, scope, head);
      return start ? this.descend(start, rest) : external;
    }
    const places = this.placesOf(file, declaration);
    if (places.length === 0) return external;
    const whole: Meaning = { kind: "module", places };
    // A CommonJS module is its own default export.
    return this.descend(whole, path) ?? (path.length === 1 && path[0] === "default" ? whole : undefined);
  }

  private descend(start: Meaning | undefined, path: NamePath): Meaning | undefined {
    return path.reduce((meaning, name) => meaning && this.member(meaning, name), start);
  }

  private lookupOutward(file: string, innermost: string, name: string): Meaning | undefined {
    const language = languageOf(file) as Language;
    const classBody = language.references.bodySeesMembers ? this.classBodyAround(file, innermost) : undefined;
    for (let scope = innermost; ; ) {
      const ref = scope === "" ? undefined : findSymbol(this.code, file, scope);
      const isNamespace = scope === "" || ref?.symbol.kind === "module";
      const seesMembers = isNamespace || language.references.implicitSelf || scope === classBody;
      const found =
        (seesMembers ? this.declared(file, scope, name) : undefined) ??
        this.throughImports(file, scope, name, (declaration) => !declaration.exportOnly) ??
        (!isNamespace && language.references.implicitSelf ? this.inherited(file, scope, name) : undefined);
      if (found) return found;
      if (scope === "") break;
      scope = ref ? ref.symbol.owner : outerName(scope);
    }
    return this.unimported(file, innermost, name);
  }

  private classBodyAround(file: string, scope: string): string | undefined {
    const symbol = findSymbol(this.code, file, scope)?.symbol;
    if (!symbol || symbol.kind === "method") return undefined;
    return isType(symbol.kind) ? symbol.name : symbol.owner;
  }

  private inherited(file: string, scope: string, name: string): Meaning | undefined {
    const ref = this.ownerOf(file, scope);
    return ref && isType(ref.symbol.kind) ? this.member({ kind: "symbol", ref }, name) : undefined;
  }

  private unimported(file: string, scope: string, name: string): Meaning | undefined {
    const { modules } = languageOf(file) as Language;
    const declared = this.declared(file, scope, name) ?? this.declared(file, "", name);
    if (declared) return declared;
    const sibling = this.firstDeclaring(modules.siblings?.(file, this.code.project) ?? [], name);
    if (sibling !== undefined) return this.declared(sibling, "", name);
    const places = modules.root?.(name, this.moduleAround(file, scope), this.code.project) ?? [];
    return places.length > 0 ? { kind: "module", places } : undefined;
  }

  private declared(file: string, scope: string, name: string): Meaning | undefined {
    const ref = findSymbol(this.code, file, qualify(scope, name));
    return ref && { kind: "symbol", ref };
  }

  /** The first of `files` that declares a top-level name. Either they or the name's symbols may be thousands. */
  private firstDeclaring(files: readonly string[], name: string): string | undefined {
    if (files.length <= FEW_FILES) return files.find((file) => this.declared(file, "", name));
    const namesakes = this.code.symbolsNamed(name);
    const search = (): string | undefined => {
      if (namesakes.length <= files.length) {
        const wanted = derived(files, "set", () => new Set(files));
        return namesakes.find(({ owner, path }) => owner === "" && wanted.has(path))?.path;
      }
      const declarers = derived(
        namesakes,
        "top-level",
        () => new Set(namesakes.filter(({ owner }) => owner === "").map(({ path }) => path)),
      );
      return files.find((file) => declarers.has(file));
    };
    return namesakes.length <= FEW_FILES ? search() : derived(files, `declaring ${name}`, search);
  }

  private throughImports(
    file: string,
    scope: string,
    name: string,
    isVisible: (declaration: ImportFacts) => boolean,
  ): Meaning | undefined {
    const declarations = this.code.facts(file)?.imports;
    if (!declarations?.length) return undefined;
    const imports = derived(declarations, "by scope", () => groupBy(declarations, (each) => each.scope)).get(scope);
    if (!imports) return undefined;
    const byName = derived(imports, "by name", () =>
      groupBy(imports, (each) => (each.all ? WILDCARD : (each.local ?? ""))),
    );
    for (const declaration of byName.get(name)?.filter(isVisible) ?? []) {
      const found = this.imported(file, declaration);
      if (found) return found;
    }
    let unexposed: Meaning | undefined;
    const wildcards = byName.get(WILDCARD) ?? [];
    for (const declaration of this.wildcardsFor(file, wildcards, name)) {
      if (!isVisible(declaration)) continue;
      const source = this.answers.once("all", file, scope, `${declaration.module}\0${declaration.path}`, () =>
        this.imported(file, declaration),
      );
      const found = source && source.kind !== "external" && name !== "default" ? this.member(source, name) : undefined;
      // A private name in one module must not hide the one that another exports.
      if (found && (found.kind !== "symbol" || found.ref.symbol.exposure)) return found;
      unexposed ??= found;
    }
    return unexposed;
  }

  private wildcardsFor(file: string, wildcards: readonly ImportFacts[], name: string): Iterable<ImportFacts> {
    // Where names are guessed, each file includes most of the others.
    if (wildcards.length <= SHORT_LIST || !languageOf(file)?.modules.exact) return wildcards;
    const { wanted } = this.tables;
    if (wanted.get(wildcards)?.add(name)) return [];
    const barrel = this.tableOf(wildcards, (scopes) => {
      const names = new Set<string>();
      wanted.set(wildcards, names);
      const made = new Barrel(this.code, scopes, file, wildcards);
      wanted.delete(wildcards);
      // It was made as if the wildcards brought in none of the names that their own paths start with.
      return [...names].every((each) => made.wildcardsFor(each).next().done) ? made : undefined;
    });
    return barrel?.wildcardsFor(name) ?? wildcards;
  }

  /** A table is made apart from the search under way, whose answers may hold only for that search. */
  private tableOf<Table>(list: object, make: (scopes: Scopes) => Table): Table | undefined {
    const { made } = this.tables;
    if (!made.has(list)) {
      made.set(list, undefined);
      made.set(list, make(new Scopes(this.code, this.tables)));
    }
    return made.get(list) as Table | undefined;
  }

  private inPlaces(places: readonly ModulePlace[], name: string): Meaning | undefined {
    if (places.length > FEW_FILES) {
      const files = derived(places, "files", () => places.map((place) => place.file));
      const file = this.firstDeclaring(files, name);
      return file === undefined ? undefined : this.declared(file, "", name);
    }
    for (const place of places) {
      const found =
        this.answers.once("export", place.file, place.scope ?? "", name, () => this.exported(place, name)) ??
        this.submodule(place, name);
      if (found) return found;
    }
    return undefined;
  }

  private exported({ file, scope = "" }: ModulePlace, name: string): Meaning | undefined {
    const alias = this.throughImports(file, scope, name, (each) => each.exportOnly === true && !each.all);
    const found =
      alias ?? this.declared(file, scope, name) ?? this.throughImports(file, scope, name, (each) => !each.private);
    if (found || name === "default") return found;
    // `module.exports = api` makes the members of `api` the module's own.
    const whole = this.throughImports(file, scope, "default", (each) => each.exportOnly === true && !each.all);
    return whole && whole.kind !== "external" ? this.member(whole, name) : undefined;
  }

  private submodule(parent: ModulePlace, name: string): Meaning | undefined {
    const places = languageOf(parent.file)?.modules.child?.(parent, name, this.code.project) ?? [];
    return places.length > 0 ? { kind: "module", places } : undefined;
  }

  private memberOfType(type: SymbolRef, name: string): Meaning | undefined {
    const { path, symbol } = type;
    const own = this.declared(path, symbol.name, name) ?? this.detached(type, name);
    if (own) return own;
    const fieldType = symbol.fields?.find(([field]) => field === name)?.[1];
    if (fieldType) {
      const meaning = this.lookupPath(path, symbol.owner, fieldType);
      if (meaning?.kind === "symbol") return { kind: "instance", ref: meaning.ref };
      return meaning ?? (languageOf(path)?.modules.exact ? { kind: "external", name: fieldType.join(" ") } : undefined);
    }
    const valueType = symbol.valueType && this.lookupPath(path, symbol.owner, symbol.valueType);
    if (valueType) return this.member(valueType, name);
    for (const base of this.basesOf(type)) {
      const found = base.kind === "external" ? undefined : this.member(base, name);
      if (found) return found;
    }
    return undefined;
  }

  private detached(type: SymbolRef, name: string): Meaning | undefined {
    const language = languageOf(type.path) as Language;
    if (!language.references.detachedMethods) return undefined;
    const { exact, siblings } = language.modules;
    const members = membersNamed(this.code, ownName(type.symbol), name);
    const nearby =
      exact && siblings && members.length > 0
        ? (derived(members, "by folder", () => groupBy(members, ({ path }) => folderOf(path))).get(
            folderOf(type.path),
          ) ?? [])
        : exact
          ? this.perhapsOf(type, members)
          : members;
    const entry = nearby.find(
      ({ path, owner }) =>
        familyOf(path) === familyOf(type.path) &&
        (!exact || siblings !== undefined || this.ownerOf(path, owner)?.symbol === type.symbol),
    );
    return entry && this.declared(entry.path, entry.owner, name);
  }

  /** Those of some members that may belong to a type, when thousands of types have its name. */
  private perhapsOf(type: SymbolRef, members: readonly SymbolEntry[]): readonly SymbolEntry[] {
    if (members.length <= SHORT_LIST) return members;
    const byOwner = this.tableOf(members, (scopes) =>
      groupBy(members, ({ path, owner }) => scopes.ownerOf(path, owner)?.symbol),
    );
    return byOwner ? (byOwner.get(type.symbol) ?? []) : members;
  }

  private moduleAround(file: string, innermost: string): ModulePlace {
    for (let scope = innermost; scope !== ""; scope = outerName(scope)) {
      if (findSymbol(this.code, file, scope)?.symbol.kind === "module") return { file, scope };
    }
    return { file };
  }
}

/** Symbols of one family can refer to each other, and be moved between its languages. */
export function familyOf(path: string): string | undefined {
  const language = languageOf(path);
  return language?.family ?? language?.id;
}
