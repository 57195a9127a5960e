import { isType, lastName } from "../../languages/file-facts.ts";
import type { Language, NamePath } from "../../languages/language.ts";
import { SELF, SUPER, UNKNOWN } from "../../languages/references.ts";
import { languageOf } from "../../languages/registry.ts";
import { derived, remembered } from "../../model/memo.ts";
import { type CodeBase, findSymbol, membersNamed, type SymbolEntry, type SymbolRef } from "./code-base.ts";
import { familyOf, type Meaning, Scopes } from "./scopes.ts";

export interface Step {
  ref: SymbolRef;
  guess: boolean;
}

export interface Resolution {
  /** For each name of the path, the symbol that it stands for. */
  steps: (Step | undefined)[];
  /** The import behind it, if that comes from outside the repository. */
  external?: string;
}

const HEADER_FILE = /\.(h|hh|hpp|hxx|d\.ts|pyi)$/i;

/** Says which symbols a dotted name stands for: by scope and import where it can, else by a unique name. */
export class Resolver {
  readonly scopes: Scopes;
  private readonly guesses = new Map<string, SymbolRef | undefined>();

  constructor(readonly code: CodeBase) {
    this.scopes = new Scopes(code);
  }

  resolve(file: string, scope: string, path: NamePath, isCall: boolean): Resolution {
    const { modules, references } = languageOf(file) as Language;
    const resolution: Resolution = { steps: [] };
    let meaning: Meaning | undefined;
    let guess = false;
    // Whether the value so far may be one of the project's own, so that its method may be guessed.
    let mayBeOurs = true;
    for (const [index, name] of path.entries()) {
      const isCalled = isCall && index === path.length - 1;
      const before = meaning;
      meaning =
        index === 0
          ? this.head(file, scope, name)
          : this.next(file, scope, path[0] === SUPER && index === 1 ? SUPER : before, name);
      if (index === 0 && meaning?.kind === "external") resolution.external = meaning.name;
      if (index === 0 && !meaning && !name.startsWith("<")) mayBeOurs = !modules.exact;
      if (modules.exact && (before?.kind === "module" || (path[0] === SUPER && index === 1)))
        mayBeOurs = meaning !== undefined;

      let guessed: SymbolRef | undefined;
      if (!modules.exact && !name.startsWith("<") && (!meaning || (meaning.kind === "external" && index === 0))) {
        guessed = this.guessName(file, name, path[index - 1], isCalled);
      }
      if (!meaning && !guessed && index > 0 && isCalled && mayBeOurs && !references.builtinMethods?.has(name)) {
        guessed = this.unique(file, `method ${name}`, name, (entry) => entry.kind === "method");
      }
      if (guessed) meaning = { kind: "symbol", ref: guessed };
      if (isCalled && meaning?.kind === "module") meaning = this.scopes.member(meaning, "default");
      const ref = meaning?.kind === "symbol" && !name.startsWith("<") ? meaning.ref : undefined;
      guess ||= guessed !== undefined || (!modules.exact && ref !== undefined && ref.path !== file);
      resolution.steps.push(ref && { ref, guess });
    }
    return resolution;
  }

  private head(file: string, scope: string, name: string): Meaning | undefined {
    if (name === UNKNOWN || name === SUPER) return undefined;
    if (name !== SELF) return this.scopes.lookup(file, scope, name);
    const ref = this.scopes.enclosingType(file, scope) ?? this.guessOwner(file, scope);
    return ref && { kind: "symbol", ref };
  }

  private next(
    file: string,
    scope: string,
    before: Meaning | typeof SUPER | undefined,
    name: string,
  ): Meaning | undefined {
    if (before !== SUPER) return before && (this.scopes.member(before, name) ?? this.throughGuessedTypes(before, name));
    const type = this.scopes.enclosingType(file, scope);
    return type && this.inBases(type, name, new Set());
  }

  private throughGuessedTypes(of: Meaning, name: string): Meaning | undefined {
    if (of.kind === "module" || of.kind === "external" || languageOf(of.ref.path)?.modules.exact) return undefined;
    const { path, symbol } = of.ref;
    const guessed = (type: NamePath | undefined): SymbolRef | undefined =>
      type && this.guessType(path, type.at(-1) ?? "");
    const fieldType = guessed(symbol.fields?.find(([field]) => field === name)?.[1]);
    if (fieldType) return { kind: "instance", ref: fieldType };
    const valueType = guessed(symbol.valueType);
    return valueType
      ? this.scopes.member({ kind: "symbol", ref: valueType }, name)
      : this.inBases(of.ref, name, new Set());
  }

  private inBases(type: SymbolRef, name: string, seen: Set<unknown>): Meaning | undefined {
    if (seen.has(type.symbol)) return undefined;
    seen.add(type.symbol);
    for (const base of type.symbol.bases ?? []) {
      const ref = this.baseType(type, base)?.ref;
      const found = ref && (this.scopes.member({ kind: "symbol", ref }, name) ?? this.inBases(ref, name, seen));
      if (found) return found;
    }
    return undefined;
  }

  /** One of a type's `bases`. */
  baseType({ path, symbol }: SymbolRef, base: NamePath): Step | undefined {
    const isExact = languageOf(path)?.modules.exact === true;
    const meaning = this.scopes.lookupPath(path, symbol.owner, base);
    if (meaning?.kind === "symbol" && meaning.ref.symbol !== symbol)
      return { ref: meaning.ref, guess: !isExact && meaning.ref.path !== path };
    const whole = meaning?.kind === "module" ? this.scopes.member(meaning, "default") : undefined;
    if (whole?.kind === "symbol") return { ref: whole.ref, guess: false };
    const ref = isExact ? undefined : this.guessType(path, base.at(-1) ?? "");
    return ref && ref.symbol !== symbol ? { ref, guess: true } : undefined;
  }

  private guessOwner(file: string, scope: string): SymbolRef | undefined {
    const owner = findSymbol(this.code, file, scope)?.symbol.owner;
    return owner && !languageOf(file)?.modules.exact ? this.guessType(file, lastName(owner)) : undefined;
  }

  private guessType(file: string, name: string): SymbolRef | undefined {
    return this.unique(file, `type ${name}`, name, (entry) => isType(entry.kind) || entry.kind === "module");
  }

  private guessName(
    file: string,
    name: string,
    qualifier: string | undefined,
    isCalled: boolean,
  ): SymbolRef | undefined {
    // A constructor shares its type's name, and must not make the type ambiguous.
    const isNamed = (entry: SymbolEntry): boolean => entry.kind !== "method" || lastName(entry.owner) !== name;
    if (qualifier !== undefined) {
      if (qualifier.startsWith("<")) return undefined;
      return (
        this.unique(file, `${qualifier}.${name}`, name, isNamed, qualifier) ??
        (/^\p{Lu}/u.test(name) ? this.guessType(file, name) : undefined)
      );
    }
    const mayBeMethod = isCalled && !languageOf(file)?.references.builtinMethods?.has(name);
    return (
      this.unique(
        file,
        `free ${name}`,
        name,
        (entry) => entry.kind !== "method" && (entry.owner === "" || entry.kind !== "variable"),
      ) ?? (mayBeMethod ? this.unique(file, `any ${name}`, name, isNamed) : undefined)
    );
  }

  private unique(
    file: string,
    question: string,
    name: string,
    fits: (entry: SymbolEntry) => boolean,
    owner?: string,
  ): SymbolRef | undefined {
    const family = familyOf(file);
    const key = `${family} ${question}`;
    return remembered(this.guesses, key, () => {
      const namesakes = owner === undefined ? this.code.symbolsNamed(name) : membersNamed(this.code, owner, name);
      const choose = (): SymbolEntry | undefined =>
        onlyOne(namesakes.filter((entry) => fits(entry) && familyOf(entry.path) === family));
      const only = namesakes.length > 1 ? derived(namesakes, key, choose) : choose();
      return only && findSymbol(this.code, only.path, only.name);
    });
  }
}

function onlyOne(entries: readonly SymbolEntry[]): SymbolEntry | undefined {
  // A declaration in a header and its definition are one thing.
  const isOneName = entries.length > 1 && entries.every((entry) => entry.name === entries[0]?.name);
  const distinct = isOneName ? entries.filter((entry) => !HEADER_FILE.test(entry.path)) : entries;
  return distinct.length === 1 ? distinct[0] : undefined;
}
