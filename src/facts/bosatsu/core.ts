/**
 * Bosatsu with its names resolved and its sugar removed: what lowering and the evaluator read.
 *
 * Names are references to the objects that they mean, so identity is equality. `if`, ternaries and `matches` are
 * `match`; operators, method calls and left-applies are `call`; tuples and records are `construct`; comprehensions and
 * dicts are calls of the Predef. Nothing is type-checked, so an ill-typed program can reach this form.
 */

/** In the package's file. Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

export type Literal =
  | { type: "Int"; value: bigint }
  | { type: "Float64"; value: number }
  | { type: "String"; value: string }
  /** One code point. */
  | { type: "Char"; value: string };

/** A type as it was declared, with aliases expanded and quantifiers dropped. A tuple is the Predef's `TupleN`. */
export type Type =
  | { kind: "named"; definition: TypeDefinition; args: Type[] }
  | { kind: "variable"; name: string; args: Type[] }
  | { kind: "function"; params: Type[]; result: Type }
  /** From a package that was not found. */
  | { kind: "unseen"; name: string; args: Type[] };

export interface TypeDefinition {
  package: string;
  name: string;
  at: Position;
  form: "struct" | "enum" | "external";
  /** Those declared, or else the free variables of the fields in order of appearance. */
  params: string[];
  constructors: Constructor[];
}

export interface Constructor {
  name: string;
  at: Position;
  type: TypeDefinition;
  /** Its place in `type.constructors`. */
  index: number;
  fields: Field[];
}

export interface Field {
  name: string;
  at: Position;
  /** A field declared without a type has a variable of its own. */
  type: Type;
  /** A synthetic binding that holds the default. Records that omit the field already refer to it. */
  default?: Global;
}

/** A top-level binding. Binding a name again makes another one. */
export interface Global {
  package: string;
  name: string;
  at: Position;
  endLine: number;
  /**
   * `external` is supplied by the host. `unseen` is imported from a package that was not found. `synthetic` has no
   * name in the source: a field's default, or the right side of `_ = e` or `(a, b) = e`.
   */
  origin: "def" | "value" | "external" | "unseen" | "synthetic";
  /** Absent for `external` and `unseen`. That of a `def` is a lambda, and may mention this binding. */
  value?: Expression;
  /** From `name: T = e`, or of an external. A def's types are on its lambda. */
  type?: Type;
  /** The parameters' names, for an `external def`. */
  params?: string[];
}

/** A variable. Both sides of a union pattern bind the same object. */
export interface Local {
  name: string;
  at: Position;
}

export interface Parameter {
  /** The name that the pattern gives the whole argument, or else `#1`, `#2`… by position. */
  name: string;
  at: Position;
  pattern: Pattern;
  type?: Type;
}

export interface Lambda {
  kind: "lambda";
  at: Position;
  endLine: number;
  /** At least one: `def f():` has the pattern `()`. A further group of parameters is a lambda in `body`. */
  params: Parameter[];
  result?: Type;
  body: Expression;
  /** The name of the `def`, on its outermost lambda. */
  name?: string;
}

/** In a `def`, `pattern` is a `bind`, and `value` is a lambda that sees that variable. */
export interface Binding {
  at: Position;
  pattern: Pattern;
  value: Expression;
  isDef: boolean;
}

export interface Branch {
  at: Position;
  pattern: Pattern;
  /**
   * Sees the pattern's variables. When it is false, the search within list and string patterns resumes. Where it was
   * written `e matches P`, it is a `match` whose first branch gives True, and `body` sees that branch's variables too.
   */
  guard?: Expression;
  body: Expression;
}

export interface Match {
  kind: "match";
  at: Position;
  /** How it was written. An `if` has two branches, and the second is a wildcard; `elif` nests in it. */
  written: "match" | "if" | "matches";
  subject: Expression;
  branches: Branch[];
}

export type Expression =
  | { kind: "literal"; at: Position; literal: Literal }
  | { kind: "local"; at: Position; local: Local }
  | { kind: "global"; at: Position; global: Global }
  /** A constructor with fields, used as a function value. */
  | { kind: "constructor"; at: Position; of: Constructor }
  /** One argument a field, in declared order. With a `base`, those that are undefined are copied from it. */
  | { kind: "construct"; at: Position; of: Constructor; args: (Expression | undefined)[]; base?: Expression }
  | { kind: "call"; at: Position; callee: Expression; args: Expression[] }
  | Lambda
  | { kind: "block"; at: Position; bindings: Binding[]; result: Expression }
  | Match
  /** Cells of the Predef's `NonEmptyList` and `EmptyList`. */
  | { kind: "list"; at: Position; items: { value: Expression; splice: boolean }[] }
  | { kind: "interpolation"; at: Position; parts: (string | { value: Expression; type: "String" | "Char" })[] };

export type ListPatternItem =
  | { kind: "item"; pattern: Pattern }
  /** `*name` or `*_` */
  | { kind: "run"; local?: Local };

export type StringPatternPart =
  | { kind: "text"; text: string }
  /** `${name}` and `$.{name}`; `_` has no variable. */
  | { kind: "substring" | "char"; local?: Local };

export type Pattern =
  | { kind: "wildcard"; at: Position }
  /** `x`, or with `inner`, `inner as x`. */
  | { kind: "bind"; at: Position; local: Local; inner?: Pattern }
  | { kind: "literal"; at: Position; literal: Literal }
  /** One pattern a field, in declared order. Those that were left out are wildcards. */
  | { kind: "constructor"; at: Position; of: Constructor; fields: Pattern[] }
  /** A constructor from a package that was not found. It cannot be evaluated. */
  | { kind: "unseen"; at: Position; of: Global; fields: Pattern[] }
  | { kind: "list"; at: Position; items: ListPatternItem[] }
  | { kind: "string"; at: Position; parts: StringPatternPart[] }
  | { kind: "union"; at: Position; options: Pattern[] };

export interface Import {
  package: string;
  at: Position;
  /** As the other package exports them. `passedOnAs` is the name under which this one exports it again. */
  names: { name: string; at: Position; passedOnAs?: string }[];
}

export interface Package {
  name: string;
  /** With `/`, from the sources' root. A built-in's is its name in angle brackets. */
  file: string;
  /** `nearby` was not named by the user, but found because a package imports it. */
  origin: "given" | "nearby" | "builtin";
  imports: Import[];
  types: TypeDefinition[];
  /** In source order, those that a later one hides included. */
  globals: Global[];
  exports: { values: Map<string, Global>; types: Map<string, TypeDefinition>; constructors: Map<string, Constructor> };
}

/** A file that gave no package, because of a fault of its own or in a package that it imports. */
export interface Failure {
  file: string;
  /** Absent when not even the first line could be read. */
  package?: string;
  origin: "given" | "nearby";
  at: Position;
  code: "bosatsu-syntax" | "bosatsu-name" | "bosatsu-import";
  /** Without the place. */
  message: string;
  hint: string;
}

export interface Workspace {
  /** Each after those that it imports; the built-ins come first. */
  packages: Package[];
  failures: Failure[];
  /** `Bosatsu/Predef`, which is also in `packages`. */
  predef: Package;
}
