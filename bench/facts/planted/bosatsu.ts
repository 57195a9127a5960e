import { capital, type Dialect, indent, operand, type Step, usesState, wordsIn } from "./code.ts";

const OPERATORS = { "+": "add", "-": "sub", "*": "mul", "/": "div" };
const IO_NAMES = ["IO", "Cell", "pure", "flat_map", "named_cell", "read", "write", "serve"];

const packageOf = (path: string): string => ["App", ...path.split("/").slice(1).map(capital)].join("/");

/** Bosatsu refuses a name that is bound and never mentioned. */
function discarding(names: readonly string[], lines: string[]): string[] {
  const mentioned = wordsIn(lines.join("\n"));
  return [...names.filter((name) => !mentioned.has(name)).map((name) => `_ = ${name}`), ...lines];
}

function block(steps: readonly Step[], inIo: boolean, style: number): string[] {
  const [step, ...rest] = steps;
  if (!step) return ["pure(())"];
  if ("give" in step) return [inIo ? `pure(${step.give})` : step.give];
  const after = block(rest, inIo, style);
  if ("bind" in step) return [`${step.bind} = ${step.value}`, ...discarding([step.bind], after)];
  if ("take" in step) {
    const positions = Object.keys(step.of.fields).map((field) => (step.take.includes(field) ? field : "_"));
    const named = positions.includes("_") ? [...step.take, "..."] : step.take;
    const pattern = style < 0.5 ? ` { ${named.join(", ")} }` : `(${positions.join(", ")})`;
    return [`${step.of.name}${pattern} = ${step.from}`, ...after];
  }
  if ("run" in step)
    return [`${step.as ?? "_"} <- ${step.run}.flat_map()`, ...discarding(step.as ? [step.as] : [], after)];
  if ("read" in step)
    return [`${step.as} <- ${step.read.name}.flat_map(read).flat_map()`, ...discarding([step.as], after)];
  if ("write" in step)
    return [`cell <- ${step.write.name}.flat_map()`, `_ <- cell.write(${step.value}).flat_map()`, ...after];
  const exit = indent(block(step.exit, inIo, style));
  if (style < 0.7) return [`if ${step.when}:`, ...exit, "else:", ...indent(after)];
  return [`match ${step.when}:`, ...indent(["case True:", ...exit, "case False:", ...indent(after)])];
}

export const bosatsu: Dialect = {
  language: "bosatsu",
  spell: (text) =>
    text.replace(/\b[a-z][a-zA-Z]*\b/g, (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)),
  fileOf: ({ path }) => `${path.toLowerCase()}.bosatsu`,
  packageOf,
  stateOf: ({ name }) => name,
  arithmetic: (operator, left, right) =>
    /^[a-z]\w*$/.test(left) ? `${left}.${OPERATORS[operator]}(${right})` : `${OPERATORS[operator]}(${left}, ${right})`,
  above: (left, right) => `cmp_Int(${left}, ${right}) matches GT`,
  equal: (left, right) => `eq_Int(${left}, ${right})`,
  both: (left, right) => `and(${left}, ${right})`,
  not: (test) => `not(${test})`,
  truth: (value) => (value ? "True" : "False"),
  choose: (test, yes, no) => `${operand(yes)} if ${operand(test)} else ${operand(no)}`,
  make: ({ name }, values) => `${name}(${values.join(", ")})`,
  sum: (list, item, term) => `${list}.foldl_List(0, (sum, ${item}) -> sum.add(${term}))`,
  struct: ({ name, fields }) =>
    `struct ${name}(${Object.entries(fields)
      .map(([field, type]) => `${field}: ${type}`)
      .join(", ")})`,
  cell: ({ name, initial }) => `${name}: IO[Cell[Int]] = named_cell("${name}", ${initial})`,
  constant: (name, value) => `${name} = ${value}`,
  fn({ name, params, result, steps, note }, style) {
    const inIo = usesState(steps);
    const names = Object.keys(params).filter((param) => !param.startsWith("_"));
    const typed = Object.entries(params).map(([param, type]) => `${names.includes(param) ? param : "_"}: ${type}`);
    return [
      ...(note ? [`# ${note}`] : []),
      `def ${name}(${typed.join(", ")}) -> ${inIo ? `IO[${result}]` : result}:`,
      ...indent(discarding(names, block(steps, inIo, style))),
    ].join("\n");
  },
  routes(name, served) {
    const entries = served.map((fn) => {
      const params = Object.keys(fn.params).join(", ");
      const pattern = params.includes(",") ? `((${params}))` : params || "_";
      const answer = `${fn.name}(${params})`;
      return `  serve("/${fn.name.toLowerCase()}", ${pattern} -> ${usesState(fn.steps) ? answer : `pure(${answer})`}),`;
    });
    return [`${name} = [`, ...entries, "]"].join("\n");
  },
  header(module, imports, exports) {
    const listed = exports.map(({ name, text }) => (text.startsWith("struct") ? `${name}()` : name));
    const mentioned = wordsIn(module.definitions.map(({ text }) => text.replace(/^#.*/, "")).join("\n"));
    const io = IO_NAMES.filter((name) => mentioned.has(name));
    const signatures = wordsIn(exports.map(({ text }) => text.match(/^(?:def|struct) .*/m)?.[0]).join("\n"));
    const exposed = [...imports].filter(([, taken]) => taken.some(({ name }) => signatures.has(name)));
    const exposes = [
      ...exposed.map(([from]) => packageOf(from.path)),
      ...(signatures.has("IO") || mentioned.has("serve") ? ["Trueup/IO"] : []),
    ];
    return [
      `package ${packageOf(module.path)}\n`,
      ...[...imports].map(
        ([from, taken]) => `from ${packageOf(from.path)} import ${taken.map(({ name }) => name).join(", ")}`,
      ),
      ...(io.length > 0 ? [`from Trueup/IO import ${io.join(", ")}`] : []),
      ...(exports.length > 0 ? [`\nexport ${listed.join(", ")}`] : []),
      ...(exposes.length > 0 ? [`exposes ${exposes.join(", ")}`] : []),
    ].join("\n");
  },
  exported: (text) => text,
};
