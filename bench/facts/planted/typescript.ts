import { posix } from "node:path";
import { type Cell, type Dialect, indent, operand, type Step } from "./code.ts";

const TYPES: Record<string, string> = { Int: "number", Bool: "boolean", String: "string", Unit: "void" };

const typeOf = (type: string): string =>
  TYPES[type] ?? type.replace(/^List\[(\w+)\]$/, (_, item) => `${typeOf(item)}[]`);
const stateOf = ({ name, field }: Cell): string => (field ? `${name}.${field}` : name);

function block(steps: readonly Step[], style: number): string[] {
  const [step, ...rest] = steps;
  if (!step) return [];
  const after = block(rest, style);
  if ("bind" in step) return [`const ${step.bind} = ${step.value};`, ...after];
  if ("read" in step) return [`const ${step.as} = ${stateOf(step.read)};`, ...after];
  if ("write" in step) return [`${stateOf(step.write)} = ${step.value};`, ...after];
  if ("run" in step) return [`${step.as ? `const ${step.as} = ` : ""}${step.run};`, ...after];
  if ("give" in step) return [`return ${step.give};`];
  if ("take" in step) {
    if (style < 0.5) return [`const { ${step.take.join(", ")} } = ${step.from};`, ...after];
    return [...step.take.map((field) => `const ${field} = ${step.from}.${field};`), ...after];
  }
  const exit = block(step.exit, style);
  if (exit.length === 1 && style < 0.4) return [`if (${step.when}) ${exit[0]}`, ...after];
  const otherwise = style < 0.8 ? ["}", ...after] : ["} else {", ...indent(after), "}"];
  return [`if (${step.when}) {`, ...indent(exit), ...otherwise];
}

export const typescript: Dialect = {
  language: "typescript",
  spell: (text) => text,
  fileOf: ({ path }) => `${path}.ts`,
  packageOf: (path) => `${path}.ts`,
  stateOf,
  arithmetic: (operator, left, right) =>
    operator === "/"
      ? `Math.floor(${operand(left)} / ${operand(right)})`
      : `${operand(left)} ${operator} ${operand(right)}`,
  above: (left, right) => `${left} > ${right}`,
  equal: (left, right) => `${left} === ${right}`,
  both: (left, right) => `${left} && ${right}`,
  not: (test) => `!${operand(test)}`,
  truth: String,
  choose: (test, yes, no) => `${test} ? ${yes} : ${no}`,
  make: ({ fields }, values) =>
    `{ ${Object.keys(fields)
      .map((field, index) => (values[index] === field ? field : `${field}: ${values[index]}`))
      .join(", ")} }`,
  sum: (list, item, term) => `${list}.reduce((sum, ${item}) => sum + ${operand(term)}, 0)`,
  struct: ({ name, fields }) =>
    [`interface ${name} {`, ...Object.entries(fields).map(([field, type]) => `  ${field}: ${typeOf(type)};`), "}"].join(
      "\n",
    ),
  cell: ({ name, field, initial }) =>
    field ? `const ${name} = { ${field}: ${initial} };` : `let ${name} = ${initial};`,
  constant: (name, value) => `const ${name} = ${value};`,
  fn({ name, params, result, steps, note }, style) {
    const typed = Object.entries(params).map(([param, type]) => `${param}: ${typeOf(type)}`);
    const signature = `(${typed.join(", ")}): ${typeOf(result)}`;
    const isArrow = (style * 16) % 1 < 0.25;
    return [
      ...(note ? [`/** ${note} */`] : []),
      isArrow ? `const ${name} = ${signature} => {` : `function ${name}${signature} {`,
      ...indent(block(steps, style)),
      isArrow ? "};" : "}",
    ].join("\n");
  },
  routes(name, served) {
    const entries = served.map((fn) => {
      const values = Object.keys(fn.params).map((param) => `Number(query.get("${param}"))`);
      const query = values.length > 0 ? "query: URLSearchParams" : "";
      return `  "/${fn.name.toLowerCase()}": (${query}) => Response.json(${fn.name}(${values.join(", ")})),`;
    });
    return [`const ${name} = {`, ...entries, "};"].join("\n");
  },
  header: (module, imports) =>
    [...imports]
      .map(([from, definitions]) => {
        const names = definitions.map(({ name, text }) => (text.startsWith("interface") ? `type ${name}` : name));
        const path = posix.relative(posix.dirname(module.path), from.path);
        return `import { ${names.join(", ")} } from "${path.startsWith(".") ? path : `./${path}`}";`;
      })
      .join("\n"),
  exported: (text) => text.replace(/^(?=const|function|interface|class)/m, "export "),
};
