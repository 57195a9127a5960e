/** A Bosatsu file as it was written. Every `at` and `end` is an offset in its text. */
import type { Literal } from "../core.ts";

export interface Name {
  at: number;
  text: string;
}

export type Type =
  | { kind: "named"; name: Name; args: Type[] }
  | { kind: "variable"; name: Name; args: Type[] }
  | { kind: "tuple"; at: number; items: Type[] }
  | { kind: "function"; params: Type[]; result: Type }
  | { kind: "quantified"; variables: string[]; body: Type };

export interface Spliced<Value> {
  value: Value;
  splice: boolean;
}

export type StringPart<Value> = string | { value: Value; type: "String" | "Char" };

export type Pattern = { at: number } & (
  | { kind: "wildcard" }
  | { kind: "bind"; name: Name; inner?: Pattern }
  | { kind: "literal"; literal: Literal }
  | { kind: "tuple"; items: Pattern[] }
  | { kind: "group"; inner: Pattern }
  | { kind: "positional"; name: Name; items: Pattern[]; partial: boolean }
  | { kind: "record"; name: Name; fields: { name: Name; value: Pattern }[]; partial: boolean }
  /** What is spliced into a list, or stands in a string, is a `wildcard` or a plain `bind`. */
  | { kind: "list"; items: Spliced<Pattern>[] }
  | { kind: "string"; parts: StringPart<Pattern>[] }
  | { kind: "union"; options: Pattern[] }
  | { kind: "typed"; inner: Pattern; type: Type }
);

export interface Generator {
  pattern: Pattern;
  source: Expression;
  filter?: Expression;
}

export interface Def {
  kind: "def";
  at: number;
  end: number;
  name: Name;
  groups: Pattern[][];
  result?: Type;
  body: Expression;
}

export interface Bind {
  kind: "bind" | "left-apply";
  at: number;
  end: number;
  pattern: Pattern;
  value: Expression;
}

export interface Branch {
  at: number;
  pattern: Pattern;
  guard?: Expression;
  body: Expression;
}

export type Expression = { at: number } & (
  | { kind: "literal"; literal: Literal }
  | { kind: "name" | "constructor"; name: Name }
  /** One of the Predef's constructors, whatever hides it. */
  | { kind: "truth" }
  /** `isBare`: the older `x.f`, for `x.f()`. */
  | { kind: "call"; callee: Expression; args: Expression[]; isBare?: boolean }
  | { kind: "record"; name: Name; fields: { name: Name; value: Expression }[]; base?: Expression }
  | { kind: "tuple"; items: Expression[] }
  | { kind: "list"; items: Spliced<Expression>[] }
  | ({ kind: "comprehension"; item: Spliced<Expression> } & Generator)
  /** Each entry is a pair. */
  | { kind: "dict"; entries: Expression }
  | { kind: "dict-comprehension"; entries: Expression }
  | { kind: "interpolation"; parts: StringPart<Expression>[] }
  | { kind: "lambda"; end: number; params: Pattern[]; body: Expression }
  | { kind: "block"; end: number; statements: (Def | Bind)[]; result: Expression }
  | { kind: "if"; condition: Expression; consequent: Expression; alternative: Expression }
  | { kind: "match"; subject: Expression; branches: Branch[] }
  | { kind: "matches"; subject: Expression; pattern: Pattern; guard?: Expression }
  | { kind: "typed"; inner: Expression; type: Type }
);

export interface Variant {
  name: Name;
  /** Those that the variant declares for itself. */
  params: string[];
  fields: { name: Name; type?: Type; default?: Expression }[];
}

export interface TypeStatement {
  kind: "type";
  form: "struct" | "enum" | "external";
  name: Name;
  params?: string[];
  variants: Variant[];
}

export interface Alias {
  kind: "alias";
  name: Name;
  params: string[];
  type: Type;
}

export interface External {
  kind: "external";
  name: Name;
  end: number;
  params?: string[];
  type: Type;
}

export type Statement = Def | Bind | TypeStatement | Alias | External;

export interface Import {
  package: Name;
  items: { name: Name; as: Name; isCapitalised: boolean }[];
}

export interface File {
  /** `isImplied`: the file has no `package` line. */
  package: Name & { isImplied?: boolean };
  imports: Import[];
  exports: { name: Name; isCapitalised: boolean; withConstructors: boolean }[];
  statements: Statement[];
}
