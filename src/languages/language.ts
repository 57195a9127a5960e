import type { Span, SyntaxNode, SyntaxTree } from "./syntax.ts";
import type { TokenWriter } from "./tokens.ts";

export type SymbolKind =
  | "function"
  | "method"
  | "class"
  | "interface"
  | "struct"
  | "enum"
  | "trait"
  | "type"
  | "constant"
  | "variable"
  | "module"
  | "macro"
  | "table"
  | "view";

/** A dotted name as written in the source: `a.b.C` is ["a", "b", "C"]. */
export type NamePath = string[];

/** One declaration. Several with the same owner and name (overloads, a getter and its setter) become one symbol. */
export interface Definition {
  name: string;
  /** The dotted name of the type or module that it belongs to, or "". */
  owner: string;
  kind: SymbolKind;
  /** The whole declaration. */
  node: SyntaxNode;
  /** The leaf that spells `name`. It is left out of the fingerprint, so that a rename can be recognised. */
  nameNode?: SyntaxNode;
  /** Decorators and attributes that the grammar puts before `node` instead of inside it. */
  leading?: SyntaxNode[];
  /** Code elsewhere that decides what it means: an `impl` header, the condition of an enclosing `#if`. */
  context?: SyntaxNode[];
  /** Meaning that no node spells, such as a position in a Go `iota` group. */
  extra?: string;
  /** Where the signature starts, when that is not the start of `node`. */
  header?: SyntaxNode;
  /** Where the signature ends. */
  body?: SyntaxNode;
  /** Only where the language has doc strings. By default the comments just above it are its doc. */
  doc?: string;
  /**
   * The `export` or `pub` of a top-level declaration. It is compared apart from the fingerprint, since moving code
   * to another file often has to add it.
   */
  exposure?: SyntaxNode[];
  /** What it extends, implements or embeds. */
  bases?: NamePath[];
  /** The type of a constant or variable, so that `client.get()` can be resolved. */
  valueType?: NamePath;
  /** The types of a type's fields, so that `this.repo.save()` can be resolved. */
  fields?: [name: string, type: NamePath][];
}

/** A statement that binds a name while its file is loaded, and so may replace a symbol that was declared above it. */
export interface Rebinding {
  /** From the top of the file. */
  path: NamePath;
  node: SyntaxNode;
  /** It changes what the value holds, as `table[key] = value` does. That counts only for a constant or a variable. */
  alters?: boolean;
}

export interface ImportDeclaration {
  /** Names inside it are not counted as references. */
  node: SyntaxNode;
  /** As written. "" starts from the file's own scope, for aliases such as `export { a as b }`. */
  module: string;
  /** What is taken from the module. Empty for the module itself. */
  path: NamePath;
  /** The name that it binds. Absent for a wildcard, and for an import made only for its effects. */
  local?: string;
  /** Brings in every name under `path`. */
  all?: boolean;
  /** Seen only by the files that import this one: `export { a } from "./a"`. */
  exportOnly?: boolean;
  /** Seen only inside this file. By default, importers see it too, as they do in Python. */
  private?: boolean;
}

/** Writes the tokens that carry a node's meaning, and none that a formatter may change. */
export type FormatRule = (node: SyntaxNode, out: TokenWriter) => void;

/** A parameter or local variable, which hides any symbol of the same name. */
export interface Local {
  name: SyntaxNode;
  type?: NamePath;
  /** It stands for the enclosing type or its instance, like the first parameter of a Python method. */
  self?: boolean;
  /** The offset from which it is visible. By default, the whole scope. */
  from?: number;
  /** Bind it in the nearest scope of one of these types (JavaScript's `var`), not in the nearest of any. */
  hoistTo?: ReadonlySet<string>;
}

export interface MemberAccess {
  object: SyntaxNode | undefined;
  name: SyntaxNode | undefined;
}

export interface ReferenceSyntax {
  /** Every leaf type that spells a name, those of members and fields too. */
  identifiers: ReadonlySet<string>;
  /** `a.b` and `a::b`, by node type. With no `object`, `name` is a plain name. */
  members: Record<string, (node: SyntaxNode) => MemberAccess>;
  /** Calls and constructions, by node type. Returns the name, the member access, or the call node itself if it is in `members`. */
  calls: Record<string, (node: SyntaxNode) => SyntaxNode | undefined>;
  /** Wrappers that stand for what is inside them: parentheses, `a!`, `f<T>`. */
  transparent?: Record<string, (node: SyntaxNode) => SyntaxNode | undefined>;
  /** The type of an expression such as `new Cart()`, so that `new Cart().add()` can be resolved. */
  typeOf?: (expression: SyntaxNode) => NamePath | undefined;
  /** Node types that open a scope for locals. */
  scopes: ReadonlySet<string>;
  /** The locals that a node declares, in the nearest scope above the node. Outside every scope they are ignored. */
  declares: Record<string, (node: SyntaxNode) => Local[]>;
  /** True for a name that refers to nothing: a keyword argument, an object key, a label. */
  isLabel?: (identifier: SyntaxNode) => boolean;
  /** The text of the expressions that mean "this object or type", and "its base". */
  self?: readonly string[];
  super?: readonly string[];
  /** A bare name may be a member of the enclosing type, as in Java. */
  implicitSelf?: boolean;
  /** A class's own statements see its members by their bare names, and its methods do not, as in Python. */
  bodySeesMembers?: boolean;
  /** A type's methods may be declared in other files than the type, as in Go and Rust. */
  detachedMethods?: boolean;
  /** Methods of built-in types (`get`, `push`), which are never guessed to be the project's own. */
  builtinMethods?: ReadonlySet<string>;
}

/** The repository, as a module resolver sees it. Paths start at its root and use `/`; the root folder is "". */
export interface Project {
  paths(): Iterable<string>;
  has(path: string): boolean;
  /** The files directly in a folder, as full paths. */
  filesIn(folder: string): readonly string[];
  /** Every file with this last path segment. */
  filesNamed(baseName: string): readonly string[];
  read(path: string): string | undefined;
  /** Computes once for each state of the repository. */
  memo<T>(key: string, compute: () => T): T;
}

/** A file's top level, or a module declared inside it (`scope` is that module's dotted name). */
export interface ModulePlace {
  file: string;
  scope?: string;
}

export interface ModuleSystem {
  /** True if names are resolved through imports. Otherwise they are guessed from unique names. */
  exact: boolean;
  /** Where an imported module is. Empty when it is outside the repository. */
  resolve(module: string, from: ModulePlace, project: Project): ModulePlace[];
  /** The files whose top-level names need no import, sorted: a Go package. Give one list for the whole package. */
  siblings?(file: string, project: Project): readonly string[];
  /** A module below another that needs no declaration: a Python package's submodule. */
  child?(parent: ModulePlace, name: string, project: Project): ModulePlace[];
  /** Every name that `child` may find. */
  childNames?(parent: ModulePlace, project: Project): Iterable<string>;
  /** A first name that is neither declared nor imported: Rust's `crate`, `super` and crate names. */
  root?(name: string, from: ModulePlace, project: Project): ModulePlace[];
}

interface LanguageRules {
  /** The key in `config.yaml`. TypeScript and TSX share one. */
  id: string;
  /** Languages of one family can refer to each other's symbols. By default, `id`. */
  family?: string;
  /** Lower case, with the dot. */
  extensions: readonly string[];
  /** Reads further what the grammar leaves as bare tokens, in place, before anything else sees the tree. */
  refine?(root: SyntaxNode): void;
  /** Declarations outside function bodies, in source order. */
  definitions(root: SyntaxNode): Definition[];
  imports(root: SyntaxNode): ImportDeclaration[];
  rebindings?(root: SyntaxNode): Rebinding[];
  /** By node type. A node with no rule is written by `TokenWriter.plain`. */
  format: Record<string, FormatRule>;
  references: ReferenceSyntax;
  modules: ModuleSystem;
  /** Errors that the grammar lets through. */
  syntaxErrors?(tree: SyntaxTree): Span[];
}

export interface Grammar {
  /** As in `tree-sitter-<name>.wasm`. */
  name: string;
  /** Node types that are dropped from the tree. */
  comments: ReadonlySet<string>;
  /** Comments that the compiler reads, such as `//go:embed`. They stay in the tree. */
  directive?: RegExp;
  /** Rewrites what the grammar cannot parse. The result must have the same length: nodes keep the original text. */
  prepare?(source: string): string;
}

export type Language = LanguageRules & ({ grammar: Grammar } | { parse(source: string): SyntaxTree });
