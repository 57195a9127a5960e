/**
 * The form that every front end lowers to: trees of expressions, evaluated left to right, in which statements are
 * expressions too. It is linked by object identity, so names are resolved before the analysis sees them. A node appears
 * once in a tree: to use a value twice, assign it to a temporary variable.
 *
 * What cannot be lowered exactly must be lowered to something that says less: a `call` of an `unseen` function with
 * every value involved, or a blind spot. Leaving it out would make a false fact.
 */
export interface Program {
  packages: Package[];
}

export interface Package {
  name: string;
  file: string;
  language: "bosatsu" | "typescript";
  /** The top-level code, without parameters. Its variables are the package's own, and other packages use them directly. */
  main: Fn;
  structs: Struct[];
  /** Each name that it takes from another package, types included. */
  imports: { target: string; name: string; line: number }[];
  /** The packages behind those: where the names that it imports come from, when they are only passed on. */
  relays?: Relay[];
  /** The packages that it imports only to export their names again. */
  onlyPassesOn?: string[];
  /** Loads by a computed name or a pattern. Each may import any package whose name starts with `prefix`. */
  computedImports?: { prefix: string; line: number }[];
  /** Values that code outside the program can use: an entry point's exports. They are evaluated after `main`. */
  exposed: Expr[];
  /** Users certainly get what it exposes. Otherwise that only cannot be ruled out. */
  isEntryPoint?: boolean;
  /** Code that was not lowered, such as a syntax error. It may read any field of the packages that this one imports. */
  blindSpots: { line: number; note: string }[];
  /** Tests, fixtures or generated code. Its cards come last. */
  routine?: boolean;
  /** Its calls have no effects and never throw, except those without arguments, which may run deferred work. */
  pure?: boolean;
}

/** A name that a package takes from `target` by way of others. */
export interface Relay {
  target: string;
  name: string;
  /** Of the import. */
  line: number;
  /** Each place that passes it on, the nearest first. */
  through: { package: string; file: string; line: number }[];
  /** Otherwise it may take the name, as when it hands a whole namespace to a function. */
  isCertain: boolean;
}

/** A declared record type: an interface, object type, class, struct or enum variant. */
export interface Struct {
  name: string;
  line: number;
  /** Data fields that it declares itself. Methods, accessors and inherited fields are left out. */
  fields: { name: string; line: number; type?: Type }[];
  /** The structs that it extends or implements. A value held as this one is held as those too. */
  bases?: Struct[];
  /** Code outside the program can name it, or it implements a library's type, so that code may read its fields. */
  exposed?: boolean;
  /** Only a `get` whose object is held as this struct can read a field, as in a nominally typed language. */
  nominal?: boolean;
}

/** What the front end knows of a value. Share one object among all uses of a type. */
export interface Type {
  /** It is certainly not an object or a function. */
  primitive?: boolean;
  /** The value is held as one of these: each member of a union or intersection, or a type parameter's bound. */
  structs?: Struct[];
  /** Structs that may be inside it, other than through the fields of `structs`: elements, type arguments. */
  contains?: Struct[];
  /** It has only some of the fields of these structs, as `Pick` and `Omit` make it. */
  partly?: boolean;
}

export interface Variable {
  name: string;
  line: number;
  /** The function that declares it; `main` for a top-level one. A parameter's owner is its function. */
  owner: Fn;
  type?: Type;
  /** On a top-level variable that the source declares: it is a binding, and code in its initial value belongs to it. */
  binding?: { name: string; endLine: number };
  /** Code that we cannot see may assign it, as with a script's global or a direct `eval` in its scope. */
  volatile?: boolean;
  /** On a parameter whose type allows only these primitives. */
  domain?: Domain;
}

/** Some constants, and perhaps every number or every text. */
export interface Domain {
  constants: Constant[];
  numbers: boolean;
  texts: boolean;
}

export interface Parameter {
  /** Holds the argument. Defaults and destructuring are code at the start of the body. */
  variable: Variable;
  /** Holds a list of this and all later arguments. */
  rest?: boolean;
  /** For a destructured parameter: the variables that it binds. Claims can name each as a parameter. */
  parts?: Variable[];
  /** The source gives it no name, so claims cannot name it. */
  unnamed?: boolean;
}

export interface Fn {
  /** Its binding name, unique in the package. An anonymous function's code belongs to the binding around it. */
  name?: string;
  line: number;
  endLine: number;
  params: Parameter[];
  /** `this`. An arrow function has none, and uses the variable of the function around it. */
  receiver?: Variable;
  /** `arguments`, if the body mentions it: a list of every argument. */
  allArguments?: Variable;
  /** The result is the value of a `return`, or else of the body. End a body of statements with the literal undefined. */
  body: Expr;
  /**
   * `async`: a promise is treated as the value that it resolves to. `generator`: the result is a list of what it yields.
   * `deferred`: a description of work, such as an IO value, without parameters. Calling it is running the work.
   */
  mode?: "async" | "generator" | "deferred";
  role?: "constructor" | "method" | "getter" | "setter";
  /** An interface, an overridden method, a declared function type or a callback position dictates its parameters. */
  conforms?: boolean;
}

/** The key of the elements of a list, set, map (keys and values) or iterator, whatever their position. */
export const ELEMENT = "[]";

/** A fixed name, `ELEMENT` (also for an index known to be a number), or an expression for a computed key. */
export type Key = string | Expr;

/** Bosatsu's integers are bigints, and its `True` and `False` are booleans. */
export type Constant = string | number | bigint | boolean | null | undefined;

/** Identifies a `block` or `loop` to an `exit`. Any fresh object will do. */
export type Label = object;

interface Node {
  line: number;
  /**
   * Needed on the object of a `get`, `has` or spread, on a `record` or `construct` (the type that its context expects),
   * on a cast, and on a value from unseen code. A `variable` without one has its variable's. Elsewhere it only adds
   * precision: above all `primitive`, on a `get` or `call`.
   */
  type?: Type;
}

export type Expr = Node &
  (
    | { op: "literal"; value: Constant }
    | { op: "variable"; variable: Variable }
    /** Gives the value. `declares` marks the initial value; put hoisted functions first in their block. */
    | { op: "assign"; variable: Variable; value: Expr; declares?: boolean }
    /** A value from outside the program: a library's export, a global. The same name means the same value. */
    | { op: "unseen"; name: string }
    | Compute
    | RecordOf
    | ClassOf
    /** Runs getters, and follows the parent chain. To iterate or destructure a list, get `ELEMENT`. */
    | { op: "get"; object: Expr; key: Key; position?: number }
    | { op: "has"; object: Expr; key: Key }
    /** Gives the value, and runs setters. Without a value it deletes the key. Setting `ELEMENT` adds to a collection. */
    | { op: "set"; object: Expr; key: Key; value?: Expr }
    | { op: "function"; fn: Fn }
    | Call
    | Library
    /** The state cell of this name, which is the same cell wherever it is named. */
    | { op: "cell"; name: Expr; initial?: Expr }
    | { op: "read"; cell: Expr }
    | { op: "write"; cell: Expr; value: Expr }
    /** Gives its last value, or undefined if it is empty or left by an `exit`. A cast is a block of one, with a type. */
    | { op: "block"; body: Expr[]; label?: Label }
    | Branch
    /** Repeats until an `exit`. For `continue`, make the body a labelled block and exit that. */
    | { op: "loop"; body: Expr; label: Label }
    | { op: "exit"; label: Label }
    | { op: "return"; value: Expr }
    | { op: "throw"; value: Expr }
    | { op: "try"; body: Expr; caught?: Variable; handler?: Expr; finalizer?: Expr }
    /** `await` gives its value. `yield` adds it to the generator's result, and gives what the consumer sends. */
    | { op: "await" | "yield"; value: Expr }
  );

/**
 * A primitive that depends on every operand and on nothing else, with no effect. The analysis knows these operators, as
 * JavaScript defines them: `+ - * / % ** < <= > >= === !== == != ! neg typeof instanceof`, and
 * - `concat`: its operands as text, joined;
 * - `nullish`: whether its operand is null or undefined;
 * - `more`: whether an iteration over its operand has another element;
 * - `index`: whether its first operand has an element at the position that the second gives;
 * - `is:TAG`: whether its operand is a record with that tag;
 * - `matches PARTS`: whether its operand is a text made of these parts, a JSON list of `[text]`, "char" and "substring".
 * Any other name, such as `Math.max` or `cmp_Int`, is an unknown pure function. Of an operand that is an object it
 * reads no field, except through `toString` and `valueOf`.
 */
export interface Compute {
  op: "compute";
  operator: string;
  operands: Expr[];
  /** It is known to throw on some values, as `BigInt` and `decodeURIComponent` do. */
  throws?: boolean;
  /** It seems to be there only to throw, which it seldom does. */
  mayThrow?: boolean;
}

/** A new object or list. A list's entries have the key `ELEMENT`, in order. */
export interface RecordOf {
  op: "record";
  entries: Entry[];
  list?: boolean;
  /** Its prototype, as `Object.create` gives it one. It is evaluated first. */
  parent?: Expr;
  /** Its constructor's name, if it is an immutable value that is equal to any other with the same contents. */
  tag?: string;
  /** The call that froze or sealed it as it was made. */
  lockedBy?: string;
}

export type Entry =
  | { key: Key; value: Expr; accessor?: "get" | "set" }
  /** Copies every own field of an object, or in a list every element. `except` serves a rest pattern. */
  | { spread: Expr; except?: string[] };

/**
 * Gives the constructor. Field initialisers and parameter properties are `set`s in `construct`, which every class has.
 * `super(…)` is a `call` of the parent with the receiver, and `super.m` is a `get` of `m` from the parent's `prototype`.
 * Static fields are `set`s after the class is assigned.
 */
export interface ClassOf {
  op: "class";
  construct: Fn;
  parent?: Expr;
  /** Methods and accessors. */
  members: Entry[];
  statics: Entry[];
  /** What its instances are held as. */
  struct?: Struct;
}

/**
 * A method call `o.m(x)` is `{ callee: get(o, "m"), method: true }`, which passes `o` as the receiver. A callee that is
 * a `function` node with no name is analysed in place, so put a callback there when modelling `map` as a loop, or a
 * continuation when modelling a bind.
 */
export interface Call {
  op: "call" | "construct";
  callee: Expr;
  args: Expr[];
  method?: boolean;
  /** An explicit receiver, as in `f.call(o)` or `super.m()`. */
  receiver?: Expr;
  /** The index of the first spread argument. From there on, each of `args` is a list of arguments. */
  spreadFrom?: number;
  /** The config names this method as reading or writing the state `name`. A write stores its last argument. */
  state?: { access: "read" | "write"; name: string; key?: Expr };
}

/** A library call whose behaviour is known. It keeps, changes and calls nothing, except as `uses` says. */
export interface Library {
  op: "library";
  /** As a reader knows it: `JSON.stringify`, `console.log`, `serve`. */
  name: string;
  args: Expr[];
  /** One for each argument. */
  uses: Use[];
  /** It can be observed from outside: it prints, sends or schedules. */
  effect?: boolean;
  /** Its result can differ between calls with equal arguments, as a clock's does. */
  varies?: boolean;
  /** It is known to throw on some values, as `JSON.parse` does. */
  throws?: boolean;
  /** As for a `Compute`. */
  mayThrow?: boolean;
  /**
   * What it gives, which depends on every argument. `primitive`; `fresh`: new data that shares nothing with the
   * arguments, as from `JSON.parse`; `list`: a new list of the parts that `elements` and `values` take.
   */
  gives: "primitive" | "fresh" | "list";
  /** The `list` leaves some elements out, so it is not certain that any one of them is in it. */
  selects?: boolean;
}

export type Use =
  /** Looks at the value, and at no field. */
  | "value"
  /** Takes the elements of a collection. */
  | "elements"
  /** Enumerates the names of its fields, which reads them. */
  | "keys"
  /** Enumerates its fields, and takes their values. */
  | "values"
  /** Reads every field at every depth: serialising, printing, cloning, deep comparison. */
  | "deep"
  /** Hands it, at every depth, to a client on the other side of a boundary. */
  | "sent"
  /** A handler: an outside client supplies its arguments, runs the work it gives, and is sent the result. */
  | "served";

/**
 * Tries each test in order, and gives the value of the first arm whose test is truthy or absent; undefined if there is
 * none. It carries `if` chains, `?:`, `switch`, `match` (whose last arm needs no test), and through a temporary
 * variable `&&`, `||`, `??`, `?.` and defaults. A pattern's variables are assigned at the start of the arm's body, or in
 * a block in its test when a guard needs them.
 */
export interface Branch {
  op: "branch";
  /** `fallsThrough`: after its body, the next arm's body runs too. An arm without a test is tried last, wherever it is. */
  arms: { test?: Expr; body: Expr; fallsThrough?: boolean }[];
  /** The source has this conditional as `if`, `?:`, `switch` or `match`, so it can be an identical-branches card. */
  written?: boolean;
}
