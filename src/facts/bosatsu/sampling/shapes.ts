import type { Shape } from "../../sampling/shape.ts";
import { PREDEF, TRUEUP_IO } from "../builtin/names.ts";
import type { Constructor, Type } from "../core.ts";
import type { Entry } from "../evaluate/dicts.ts";
import type { Evaluator } from "../evaluate/evaluator.ts";
import { pure } from "../evaluate/io.ts";
import { printApplication, printAtom } from "../evaluate/print.ts";
import { type Getter, nativeCode } from "../evaluate/steps.ts";
import { Char, Closure, Data, NOTHING, type Value } from "../evaluate/values.ts";
import { ANY } from "./parameter-types.ts";

/** A value with its source text. It is made within a run, because making a dict takes fuel. */
export interface Input {
  make(): Value;
  text: string;
}

type Named = Type & { kind: "named" };

const IMPOSSIBLE: Shape<Input> = { kind: "choice", options: [] };
/** `Nest[a]` may hold a `Nest[(a, a)]`, and so on without end. */
const MAX_TYPE_LENGTH = 300;
const MAX_SHAPES = 2000;
const ORDERED = ["Int", "Float64", "String", "Char", "Bool", "Comparison"];

const atom = (value: bigint | number | string | Char): Input => ({ make: () => value, text: printAtom(value) });
const made = (inputs: readonly Input[]): Value[] => inputs.map((input) => input.make());
const texts = (inputs: readonly Input[]): string[] => inputs.map(({ text }) => text);

const ATOMS = new Map<string, Shape<Input>>([
  ["Int", { kind: "integer", build: atom }],
  ["Float64", { kind: "number", build: atom }],
  ["String", { kind: "text", build: atom }],
  ["Char", { kind: "character", build: (text) => atom(new Char(text)) }],
]);

/** The values of the types of one function's parameters. A type variable stands for Int. */
export class Shapes {
  /** Some input is a function or an IO, of which only the simplest are made. */
  isLoose = false;
  private readonly known = new Map<string, Shape<Input>>();

  constructor(private readonly evaluator: Evaluator) {}

  of(type: Type): Shape<Input> {
    if (type.kind === "function") return this.functions(type);
    const name = predefName(type);
    const atoms = name && ATOMS.get(name);
    if (atoms || type.kind !== "named") return atoms || IMPOSSIBLE;
    const [first = ANY, second = ANY] = type.args;
    if (name === "List") return this.lists(first);
    if (name === "Order") return this.orders(first);
    if (name === "Dict") return this.dicts(first, second);
    if (type.definition.package !== TRUEUP_IO || type.definition.name !== "IO") return this.declared(type);
    this.isLoose = true;
    return record([this.of(first)], (parts) => ({
      make: () => pure(made(parts)[0] as Value),
      text: `pure(${texts(parts)})`,
    }));
  }

  private lists(item: Type): Shape<Input> {
    const build = (items: Input[]) => ({
      make: () => this.evaluator.basics.list(made(items)),
      text: `[${texts(items).join(", ")}]`,
    });
    return { kind: "list", item: this.of(item), build };
  }

  private orders(key: Type): Shape<Input> {
    const { evaluator } = this;
    const name = predefName(key) ?? "";
    const make = () => new Data(evaluator.basics.named("Order"), [evaluator.predef(`cmp_${name}`)]);
    return ORDERED.includes(name) ? record([], () => ({ make, text: `Order(cmp_${name})` })) : IMPOSSIBLE;
  }

  private dicts(key: Type, value: Type): Shape<Input> {
    const { dicts, basics } = this.evaluator;
    const entry = record([this.of(key), this.of(value)], (parts) => ({
      make: () => new Data(basics.pair, made(parts)),
      text: `.add_key(${texts(parts).join(", ")})`,
    }));
    const build = (entries: Input[]) => ({ make: () => basics.list(made(entries)), text: texts(entries).join("") });
    return record([this.orders(key), { kind: "list", item: entry, build }], (parts) => ({
      make() {
        const [order, entries] = made(parts) as [Value, Value];
        return dicts.filled(
          dicts.empty(order),
          (basics.itemsOf(entries) as Data[]).map(({ fields }) => fields as Entry),
        );
      },
      text: `empty_Dict(${parts[0]?.text})${parts[1]?.text}`,
    }));
  }

  /** One that chooses between two results by its Int arguments, if it has any. */
  private functions({ params, result }: Type & { kind: "function" }): Shape<Input> {
    this.isLoose = true;
    const ints = params.flatMap((param, index) => (predefName(param) === "Int" ? [index] : []));
    const head = `(${params.map((_, index) => (ints.includes(index) ? `x${index}` : "_")).join(", ")})`;
    const sum = ints.map((index) => `x${index}`).reduce((total, name) => (total ? `add(${total}, ${name})` : name), "");
    const results = this.of(result);
    return record(ints.length > 0 ? [results, results] : [results], (parts) => ({
      make() {
        const [even, odd = even] = made(parts) as [Value, Value?];
        const choose =
          (args: Getter[]): Getter =>
          (frame) => {
            const odds = ints
              .map((index) => args[index]?.(frame))
              .filter((value) => typeof value === "bigint" && value % 2n !== 0n);
            return odds.length % 2 === 0 ? even : odd;
          };
        return new Closure(nativeCode("a sampled function", params.length, choose), NOTHING);
      },
      text: `(${head} -> ${texts(parts).join(` if mod_Int(${sum}, 2) matches 0 else `)})`,
    }));
  }

  private declared(type: Named): Shape<Input> {
    const key = keyOf(type);
    const known = this.known.get(key);
    if (known || key.length > MAX_TYPE_LENGTH || this.known.size > MAX_SHAPES) return known ?? IMPOSSIBLE;
    const options: Shape<Input>[] = [];
    const shape: Shape<Input> = { kind: "choice", options };
    this.known.set(key, shape);
    const args = new Map(type.definition.params.map((name, index) => [name, type.args[index] ?? ANY]));
    for (const of of type.definition.constructors.toSorted((a, b) => a.fields.length - b.fields.length)) {
      const fields = of.fields.map((field) => this.of(substituted(field.type, args)));
      options.push(record(fields, (parts) => constructed(of, parts)));
    }
    return shape;
  }
}

function record(parts: Shape<Input>[], build: (parts: Input[]) => Input): Shape<Input> {
  return { kind: "record", parts, build };
}

function constructed(of: Constructor, parts: Input[]): Input {
  const [open, close] = printApplication(of);
  return { make: () => new Data(of, made(parts)), text: `${open}${texts(parts).join(", ")}${close}` };
}

function predefName(type: Type): string | undefined {
  if (type.kind === "variable") return type.args.length === 0 ? "Int" : undefined;
  return type.kind === "named" && type.definition.package === PREDEF ? type.definition.name : undefined;
}

function keyOf(type: Type): string {
  if (type.kind === "function") return `(${type.params.map(keyOf)})->${keyOf(type.result)}`;
  return `${type.kind === "named" ? `${type.definition.package}.${type.definition.name}` : type.kind}[${type.args.map(keyOf)}]`;
}

function substituted(type: Type, args: ReadonlyMap<string, Type>): Type {
  const all = (types: Type[]) => types.map((each) => substituted(each, args));
  if (type.kind === "function") return { ...type, params: all(type.params), result: substituted(type.result, args) };
  const given = type.kind === "variable" ? args.get(type.name) : undefined;
  if (!given) return { ...type, args: all(type.args) };
  return given.kind === "function" ? given : { ...given, args: [...given.args, ...all(type.args)] };
}
