import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument } from "yaml";
import { TrueupError } from "../../model/errors.ts";
import { misspelt } from "../../model/nearest.ts";
import { FORMAT_VERSION } from "./layout.ts";

export function invalidFile(
  file: string,
  line: number,
  cause: string,
  hint: string,
  code = "invalid-file",
): TrueupError {
  return new TrueupError({ code, message: `${file}:${line}: ${cause}`, hint });
}

export function refuseConflictMarkers(file: string, text: string): void {
  const marker = /^(?:<{7}|>{7})(?: |$)/m.exec(text);
  if (!marker) return;
  const line = text.slice(0, marker.index).split("\n").length;
  throw invalidFile(
    file,
    line,
    "this is a merge conflict marker.",
    "Resolve it: keep both sides' links and tasks. Where only a link's fingerprints differ, keep either, then run `trueup check` and confirm.",
    "merge-conflict",
  );
}

/** A YAML text, and the means to point at a line of the file that holds it. */
export class YamlSource {
  readonly document: Document;
  private readonly lines = new LineCounter();

  constructor(
    readonly file: string,
    text: string,
    private readonly firstLine: number,
  ) {
    // Every scalar is read as text: otherwise the digest 1234e567 would be a number, and the slug `no` false.
    this.document = parseDocument(text, {
      schema: "failsafe",
      lineCounter: this.lines,
      prettyErrors: false,
      logLevel: "silent",
    });
    const [error] = this.document.errors;
    if (error)
      throw invalidFile(
        file,
        this.lineAt(error.pos[0]),
        `this is not valid YAML: ${error.message}.`,
        "Correct that line.",
      );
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

function isEmpty(node: unknown): boolean {
  return (
    node === null ||
    node === undefined ||
    (isScalar(node) && ["", "~", "null", null].includes(node.value as string) && node.type === "PLAIN")
  );
}

/** A YAML mapping, read with errors that name the file and the line. */
export class Fields {
  readonly line: number;
  private readonly pairs: Map<string, { key: unknown; value: unknown }>;

  constructor(
    private readonly source: YamlSource,
    private readonly node: unknown,
  ) {
    if (!isMap(node) && !isEmpty(node))
      throw source.problem(node, "`key: value` lines were expected here.", "Correct that line.");
    this.line = source.lineOf(node);
    this.pairs = new Map(isMap(node) ? node.items.map((pair) => [String(pair.key), pair]) : []);
  }

  keys(): string[] {
    return [...this.pairs.keys()];
  }

  problem(key: string, cause: string, hint: string, code?: string): TrueupError {
    return this.source.problem(this.pairs.get(key)?.key ?? this.node, cause, hint, code);
  }

  /** A key that nothing reads would be ignored in silence. With `others: "allowed"`, only a likely misspelling is refused. */
  expectKeys(known: readonly string[], others: "allowed" | "refused"): this {
    for (const key of this.keys().filter((each) => !known.includes(each))) {
      const meant = misspelt(key, known);
      if (meant === undefined && others === "allowed") continue;
      throw this.problem(
        key,
        `\`${key}\` is not a known key.`,
        meant ? `Did you mean \`${meant}\`?` : `The keys are: ${known.join(", ")}.`,
      );
    }
    return this;
  }

  /** Call it before reading anything else: a newer file may use keys that this release does not know. */
  expectVersion(newest = FORMAT_VERSION): this {
    const version = this.number("version") ?? FORMAT_VERSION;
    if (version <= newest) return this;
    const cause = `this file has format version ${version}, and this trueup reads up to version ${newest}.`;
    throw this.problem("version", cause, "Upgrade with: npm install trueup@latest", "newer-format");
  }

  text(key: string): string | undefined {
    const value = this.pairs.get(key)?.value;
    if (isEmpty(value)) return undefined;
    if (isScalar(value)) return String(value.value);
    throw this.problem(key, `\`${key}\` must be text.`, "Correct that line.");
  }

  number(key: string): number | undefined {
    const text = this.text(key);
    if (text === undefined || /^\d{1,9}$/.test(text)) return text === undefined ? undefined : Number(text);
    throw this.problem(key, `\`${key}\` must be a whole number, not ${text}.`, "Correct that line.");
  }

  choice<Option extends string>(key: string, options: readonly Option[]): Option | undefined {
    const text = this.text(key);
    const option = options.find((each) => each === text?.toLowerCase());
    if (text === undefined || option) return option;
    throw this.problem(key, `\`${key}\` cannot be ${text}.`, `Use one of: ${options.join(", ")}.`);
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
      if (isScalar(item) && !item.tag) return String(item.value);
      throw this.source.problem(item, `each item of \`${key}\` must be text.`, "Put quotes around it.");
    });
  }

  section(key: string): Fields {
    return new Fields(this.source, this.pairs.get(key)?.value);
  }
}
