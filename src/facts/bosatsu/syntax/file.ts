import { Fault } from "../fault.ts";
import { opening, statement } from "./blocks.ts";
import { expression } from "./expressions.ts";
import { typedPattern } from "./patterns.ts";
import { Scanner } from "./scanner.ts";
import type { Alias, External, File, Import, Name, Statement, TypeStatement, Variant } from "./tree.ts";
import { annotation, type, typeParameters } from "./types.ts";

const PACKAGE_NAME = /[A-Z][A-Za-z0-9_]*(?:\/[A-Z][A-Za-z0-9_]*)*/y;
const ALIAS = /type[ \t]+(?=[A-Z])/y;
const EXTERNAL = /external[ \t]+(?=[a-z`])/y;
const EXTERNAL_TYPE = /(?:struct|type)[ \t]+(?=[A-Z])/y;
const EXPORT = /export(?:[ \t]+(?=[A-Za-z`])|[ \t]*(?=[([]))/y;
/** The capitalised folders that end a path, and the file's own name. */
const PACKAGE_PATH = /(?:^|\/)((?:[A-Z]\w*\/)*[A-Z]\w*)\.bosatsu$/;
const EXPOSES = /exposes(?:[ \t]+(?=[A-Z])|[ \t]*(?=\())/y;
const HEADER_WORD = /(?:package|from|import|export|exposes)[ \t]+[A-Za-z(]/y;

/** Throws a `Fault`. */
export function parseFile(text: string, path: string): File {
  const scanner = new Scanner(text);
  const file: File = { package: packageLine(scanner, path), imports: [], exports: [], statements: [] };
  if (!file.package.isImplied) endOfLine(scanner);
  for (let line = importLine(scanner); line; line = importLine(scanner)) {
    file.imports.push(line);
    endOfLine(scanner);
  }
  if (scanner.take(EXPORT)) {
    file.exports = headerList(scanner, () => ({ ...anyName(scanner), withConstructors: scanner.eat("()") }));
    endOfLine(scanner);
  }
  if (scanner.take(EXPOSES)) {
    headerList(scanner, () => packageName(scanner));
    endOfLine(scanner);
  }
  while (scanner.peek() !== "") {
    file.statements.push(topLevel(scanner));
    scanner.patterns.clear();
    endOfLine(scanner);
  }
  return file;
}

/** The package's name, whatever follows it. */
export function packageNameIn(text: string, path: string): string | undefined {
  try {
    return packageLine(new Scanner(text), path).text;
  } catch (fault) {
    if (fault instanceof Fault) return undefined;
    throw fault;
  }
}

/** An older program can leave the line out, and is then named by its path. */
function packageLine(scanner: Scanner, path: string): File["package"] {
  scanner.blank();
  if (scanner.keyword("package")) return packageName(scanner);
  const text = PACKAGE_PATH.exec(path)?.[1];
  if (!text) scanner.expected("`package`", "Start the file with a line such as `package Shop/Cart`.");
  return { at: 0, text, isImplied: true };
}

function packageName(scanner: Scanner): Name {
  return scanner.named(PACKAGE_NAME) ?? scanner.expected("a package's name, such as `Shop/Cart`");
}

function endOfLine(scanner: Scanner): void {
  const indent = scanner.blank() ?? scanner.expected("the end of the line");
  if (indent > 0) {
    scanner.fail(
      "This line is indented, but belongs to no block.",
      "A block ends with its one result. Align the line with its block, or bind the value before it with `_ =`.",
    );
  }
}

function headerList<Item>(scanner: Scanner, item: () => Item): Item[] {
  if (scanner.eatAhead("(")) return scanner.items(")", item);
  if (scanner.eatAhead("[")) return scanner.items("]", item);
  const items: Item[] = [];
  do {
    // After a trailing comma, an indented line goes on with the list.
    const end = scanner.offset;
    if ((scanner.blank() ?? 1) <= 0 && items.length > 0) {
      scanner.offset = end;
      break;
    }
    items.push(item());
  } while (scanner.eatAhead(","));
  return items;
}

function anyName(scanner: Scanner): { name: Name; isCapitalised: boolean } {
  const capitalised = scanner.capitalised();
  return { name: capitalised ?? scanner.valueName() ?? scanner.expected("a name"), isCapitalised: !!capitalised };
}

/** `from P import x`, or the older `import P [ x ]`, if one comes next. */
function importLine(scanner: Scanner): Import | undefined {
  const isOlder = scanner.keyword("import");
  if (!isOlder && !scanner.keyword("from")) return undefined;
  const from = packageName(scanner);
  scanner.spaces();
  if (!isOlder) scanner.expect("import");
  else if (scanner.peek() !== "[") scanner.expected("`[`", `Write \`from ${from.text} import name\`.`);
  const items = headerList(scanner, () => {
    const item = anyName(scanner);
    return { ...item, as: scanner.keyword("as") ? anyName(scanner).name : item.name };
  });
  return { package: from, items };
}

function topLevel(scanner: Scanner): Statement {
  if (scanner.keyword("struct")) {
    const name = typeName(scanner);
    const params = typeParameters(scanner);
    return { kind: "type", form: "struct", name, params, variants: [{ name, params: [], fields: fields(scanner) }] };
  }
  if (scanner.keyword("enum")) return enumeration(scanner);
  if (scanner.take(ALIAS)) return alias(scanner);
  if (scanner.take(EXTERNAL)) return external(scanner);
  const found = statement(scanner, 0);
  if (found?.kind === "left-apply") scanner.fail("`<-` is only allowed in a block.", "Use `=`.", found.at);
  if (found) return found;
  if (scanner.look(HEADER_WORD)) {
    scanner.fail("This line is out of place.", "The order is `package`, `from … import`, one `export`, `exposes`.");
  }
  typedPattern(scanner);
  scanner.spaces();
  return scanner.expected("`=`", "A file holds only bindings, `def`s and types.");
}

function typeName(scanner: Scanner): Name {
  return scanner.capitalised() ?? scanner.expected("a capitalised name");
}

function fields(scanner: Scanner): Variant["fields"] {
  if (!scanner.eatAhead("(")) return [];
  return scanner.items(")", () => {
    const field = { name: scanner.valueName() ?? scanner.expected("a field's name"), type: annotation(scanner) };
    if (!scanner.arrow("=")) return field;
    scanner.blank();
    return { ...field, default: expression(scanner, { indent: 0 }) };
  });
}

function enumeration(scanner: Scanner): TypeStatement {
  const name = typeName(scanner);
  const params = typeParameters(scanner);
  scanner.spaces();
  scanner.expect(":");
  opening(scanner, 0);
  const variants: Variant[] = [];
  for (;;) {
    variants.push({ name: typeName(scanner), params: typeParameters(scanner) ?? [], fields: fields(scanner) });
    const hasComma = scanner.eatAhead(",");
    const end = scanner.offset;
    const indent = scanner.blank();
    if (indent === undefined ? !hasComma : indent <= 0) {
      scanner.offset = end;
      return { kind: "type", form: "enum", name, params, variants };
    }
  }
}

function alias(scanner: Scanner): Alias {
  const name = typeName(scanner);
  const params = typeParameters(scanner) ?? [];
  if (!scanner.arrow("=")) scanner.expected("`=`");
  opening(scanner, 0);
  return { kind: "alias", name, params, type: type(scanner) };
}

function external(scanner: Scanner): TypeStatement | External {
  if (scanner.take(EXTERNAL_TYPE)) {
    return { kind: "type", form: "external", name: typeName(scanner), params: typeParameters(scanner), variants: [] };
  }
  const isDef = scanner.keyword("def");
  const typed = () => ({
    name: scanner.valueName() ?? scanner.expected("a name"),
    type: annotation(scanner) ?? scanner.expected("`:` and a type"),
  });
  if (!isDef) return { kind: "external", ...typed(), end: scanner.offset };
  const name = scanner.valueName() ?? scanner.expected("the function's name");
  typeParameters(scanner);
  scanner.expect("(");
  const params = scanner.items(")", typed);
  scanner.spaces();
  scanner.expect("->");
  scanner.blank();
  return {
    kind: "external",
    name,
    params: params.map((param) => param.name.text),
    type: { kind: "function", params: params.map((param) => param.type), result: type(scanner) },
    end: scanner.offset,
  };
}
