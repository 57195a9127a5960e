import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type YAMLError,
  type YAMLMap,
} from "yaml";
import type { TrueupError } from "../../model/errors.ts";
import { UPGRADE_HINT } from "../../model/errors.ts";
import { invalidFile } from "../../model/invalid-file.ts";
import { didYouMean } from "../../model/nearest.ts";
import { excerpt } from "../../model/wording.ts";
import { FORMAT_VERSION } from "./layout.ts";
import { parseYaml, type YamlDocuments } from "./yaml-documents.ts";

/** Text that was copied from a web page or a chat has no-break spaces for its layout, which YAML takes for letters. */
const LAYOUT = /^[ \u00a0]*(?:-[ \u00a0]+)?(?:[\w-]+:\u00a0)?/gm;

/** A YAML text, and the means to point at a line of the file that holds it. */
export class YamlSource {
  readonly document: Document;
  readonly targets: YamlDocuments["targets"];
  private readonly lines = new LineCounter();

  constructor(
    readonly file: string,
    written: string,
    private readonly firstLine: number,
  ) {
    const text = written.includes("\u00a0")
      ? written.replace(LAYOUT, (start) => start.replaceAll("\u00a0", " "))
      : written;
    const { documents, error, targets } = parseYaml(text, this.lines);
    if (error) throw invalidFile(file, this.lineAt(error.pos[0]), ...explained(error, text));
    const [first, ...later] = documents;
    this.document = first as Document;
    this.targets = targets;
    for (const { contents } of later) if (isMap(contents)) this.join(contents);
  }

  /** What stands below a line of three hyphens counts too, or its flows and settings would be skipped in silence. */
  private join(later: YAMLMap): void {
    const { contents } = this.document;
    if (!isMap(contents)) return void Object.assign(this.document, { contents: later });
    for (const pair of later.items) {
      const earlier = contents.get(String(pair.key), true) as unknown;
      if (earlier === undefined) contents.items.push(pair);
      else if (isSeq(earlier) && isSeq(pair.value)) earlier.items = [...earlier.items, ...pair.value.items];
      else if (!isScalar(earlier) || String(earlier) !== String(pair.value))
        throw this.problem(pair.key, ...givenTwice(String(pair.key)));
    }
  }

  fields(): Fields {
    return new Fields(this, this.document.contents);
  }

  lineOf(node: unknown): number {
    return this.lineAt(isNode(node) ? (node.range?.[0] ?? 0) : 0);
  }

  problem(node: unknown, cause: string, hint: string, code?: string): TrueupError {
    return invalidFile(this.file, this.lineOf(node), cause, hint, code);
  }

  private lineAt(offset: number): number {
    return Math.max(this.lines.linePos(offset).line, 1) + this.firstLine - 1;
  }
}

function givenTwice(key: string): [string, string] {
  return [`\`${excerpt(key, 60)}\` is given twice.`, "Join the two, or keep one."];
}

/** The cause and the next step. The parser's own words are for those who know YAML's grammar. */
function explained({ code, message, pos: [at] }: YAMLError, text: string): [string, string] {
  const [rest = ""] = text.slice(at).split("\n", 1);
  const line = text.slice(text.lastIndexOf("\n", at - 1) + 1, at) + rest;
  const invalid = `this is not valid YAML: ${message}.`;
  if (code === "RESOURCE_EXHAUSTION") return [`${message}.`, "Flatten it."];
  if (code === "DUPLICATE_KEY") return givenTwice(rest.replace(/:(?:\s.*)?$/, ""));
  if (line.startsWith("```")) return [invalid, "Delete the two lines of backticks around the YAML."];
  if (code === "TAB_AS_INDENT" || /^ *\t/.test(line)) return [invalid, "Indent with spaces, not tabs."];
  if (code === "BAD_DQ_ESCAPE") return [invalid, "Put text that holds a backslash in single quotes."];
  if (/:\s.*:(?:\s|$)|(?:[:-]\s+|[[,]\s*)[*@`%]/.test(line.slice(0, 1000)))
    return [invalid, "Put single quotes around a value that holds `: `, or starts with a sign such as * or @."];
  return [invalid, "Correct that line. The keys of one section must be indented alike."];
}

/**
 * Undefined for anything but text. To YAML, the patterns `*.log` and `!keep/` are an alias of nothing and a tag on
 * nothing, and the second would vanish in silence.
 */
export function textOf(source: YamlSource, node: unknown): string | undefined {
  if (isAlias(node)) {
    const target = source.targets.get(node);
    return target ? textOf(source, target) : `*${node.source}`;
  }
  if (!isScalar(node)) return undefined;
  return isBareTag(node) ? node.tag : String(node.value);
}

function isBareTag(node: unknown): boolean {
  return isScalar(node) && node.type === "PLAIN" && node.value === "" && /^!./.test(node.tag ?? "");
}

/** Editors and chats curl the quotes around a value. To YAML they are letters, and a pattern would then match nothing. */
function unquoted(text: string): string {
  return /^(?:[“”„][^“”„]+[“”]|[‘’‚][^‘’‚]+[‘’])$/.test(text) ? text.slice(1, -1) : text;
}

function isEmpty(node: unknown): boolean {
  if (!isScalar(node)) return node === null || node === undefined;
  return node.type === "PLAIN" && ["", "~", "null", null].includes(node.value as string) && !isBareTag(node);
}

const ALIAS_HINT = "Write it out: an alias can stand only for one piece of text.";

/** A YAML mapping, read with errors that name the file and the line. */
export class Fields {
  readonly line: number;
  private readonly pairs: Map<string, { key: unknown; value: unknown }>;

  constructor(
    private readonly source: YamlSource,
    private readonly node: unknown,
  ) {
    if (!isMap(node) && !isEmpty(node)) {
      const hint = isAlias(node) ? ALIAS_HINT : "Correct that line: a key ends with a colon and a space.";
      throw source.problem(node, "`key: value` lines were expected here.", hint);
    }
    this.line = source.lineOf(node);
    this.pairs = new Map(isMap(node) ? node.items.map((pair) => [String(pair.key), pair]) : []);
  }

  keys(): string[] {
    return [...this.pairs.keys()];
  }

  lineOf(key: string): number {
    return this.source.lineOf(this.pairs.get(key)?.key ?? this.node);
  }

  problem(key: string, cause: string, hint: string, code?: string): TrueupError {
    return invalidFile(this.source.file, this.lineOf(key), cause, hint, code);
  }

  /** A key that nothing reads would be ignored in silence. `elsewhere` gives advice for a key that is out of place. */
  expectKeys(known: readonly string[], elsewhere?: (key: string) => string | undefined): this {
    const key = this.keys().find((each) => !known.includes(each));
    if (key === undefined) return this;
    const listed = known.filter((each) => each !== "$schema");
    const hint = `${elsewhere?.(key) ?? didYouMean(key, listed)} The keys are: ${listed.join(", ")}.`;
    throw this.problem(key, `\`${excerpt(key, 60)}\` is not a known key.`, hint);
  }

  /** Call it before reading anything else: a newer file may use keys that this release does not know. */
  expectVersion(newest = FORMAT_VERSION): this {
    const version = this.number("version") ?? FORMAT_VERSION;
    if (version <= newest) return this;
    const cause = `this file has format version ${version}, and this trueup reads up to version ${newest}.`;
    throw this.problem("version", cause, UPGRADE_HINT, "newer-format");
  }

  text(key: string): string | undefined {
    const value = this.pairs.get(key)?.value;
    if (isEmpty(value)) return undefined;
    const text = textOf(this.source, value);
    if (text !== undefined) return text;
    throw this.problem(key, `\`${key}\` must be text.`, "Give it one value, in quotes if it starts with [ or {.");
  }

  number(key: string): number | undefined {
    const text = this.text(key);
    if (text === undefined || /^\d{1,9}(?:\.0+)?$/.test(text)) return text === undefined ? undefined : Number(text);
    throw this.problem(key, `\`${key}\` must be a whole number, not ${text}.`, "Correct that line.");
  }

  choice<Option extends string>(key: string, options: readonly Option[]): Option | undefined {
    const text = this.text(key);
    const option = options.find((each) => each === unquoted(text ?? "").toLowerCase());
    if (text === undefined || option) return option;
    throw this.problem(
      key,
      `\`${key}\` cannot be ${text}.`,
      `${didYouMean(text, options)} Use one of: ${options.join(", ")}.`,
    );
  }

  flag(key: string): boolean | undefined {
    const text = this.choice(key, ["true", "false", "yes", "no", "on", "off"]);
    return text === undefined ? undefined : ["true", "yes", "on"].includes(text);
  }

  /** A single value counts as a list of one. */
  items(key: string): Node[] {
    const value = this.pairs.get(key)?.value;
    return ((isSeq(value) ? value.items : [value]) as Node[]).filter((item) => !isEmpty(item));
  }

  texts(key: string): string[] {
    return this.items(key).map((item) => {
      const text = item.tag && !isBareTag(item) ? undefined : textOf(this.source, item);
      if (text !== undefined) return isScalar(item) && item.type === "PLAIN" ? unquoted(text) : text;
      const hint = isAlias(item) ? ALIAS_HINT : "Put quotes around it.";
      throw this.source.problem(item, `each item of \`${key}\` must be text.`, hint);
    });
  }

  section(key: string): Fields {
    return new Fields(this.source, this.pairs.get(key)?.value);
  }
}
