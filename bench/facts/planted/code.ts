// The little that scenarios need to say, in a form that each language prints in its own way.

export type Language = "bosatsu" | "typescript";

export interface Struct {
  name: string;
  /** Each field's type. */
  fields: Record<string, string>;
}

export interface Cell {
  name: string;
  initial: number;
  /** In TypeScript, the state is this field of an object, and not a variable. */
  field?: string;
}

export type Step =
  | { bind: string; value: string }
  | { take: string[]; of: Struct; from: string }
  /** `exit` ends the function, and the steps after this one are the other branch. */
  | { when: string; exit: Step[] }
  | { read: Cell; as: string }
  | { write: Cell; value: string }
  /** Calls a function that uses state. */
  | { run: string; as?: string }
  | { give: string };

export interface Fn {
  name: string;
  /** Each parameter's type. Types are spelt as in Bosatsu. */
  params: Record<string, string>;
  result: string;
  steps: Step[];
  note?: string;
}

export interface Definition {
  name: string;
  text: string;
  /** The id of the defect that a finding here would point to. It is never printed. */
  defect?: string;
}

export interface Module {
  /** With no extension. */
  path: string;
  layer: number;
  definitions: Definition[];
  /** The functions that clients call. */
  served: Fn[];
  blamedImport?: { name: string; defect: string };
}

export interface Dialect {
  language: Language;
  /** Scenarios write names in camel case. */
  spell(text: string): string;
  fileOf(module: Module): string;
  packageOf(path: string): string;
  stateOf(cell: Cell): string;
  arithmetic(operator: "+" | "-" | "*" | "/", left: string, right: string): string;
  above(left: string, right: string): string;
  equal(left: string, right: string): string;
  both(left: string, right: string): string;
  not(test: string): string;
  truth(value: boolean): string;
  choose(test: string, yes: string, no: string): string;
  make(struct: Struct, values: string[]): string;
  sum(list: string, item: string, term: string): string;
  struct(struct: Struct): string;
  cell(cell: Cell): string;
  constant(name: string, value: string): string;
  /** `style` is in [0, 1), and picks among equivalent spellings. */
  fn(fn: Fn, style: number): string;
  routes(name: string, served: readonly Fn[]): string;
  /** What goes before a module's definitions. */
  header(module: Module, imports: ReadonlyMap<Module, Definition[]>, exports: readonly Definition[]): string;
  exported(text: string): string;
}

export const call = ({ name }: { name: string }, ...values: (string | number)[]): string =>
  `${name}(${values.join(", ")})`;

export const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export const wordsIn = (text: string): Set<string> => new Set(text.match(/\w+/g));

export function usesState(steps: readonly Step[]): boolean {
  return steps.some(
    (step) => "read" in step || "write" in step || "run" in step || ("exit" in step && usesState(step.exit)),
  );
}

/** Puts an expression in brackets, unless it is a name, a number or one call. */
export function operand(text: string): string {
  let outline = text;
  while (/\([^()]*\)/.test(outline)) outline = outline.replace(/\([^()]*\)/g, "");
  return outline.includes(" ") ? `(${text})` : text;
}
