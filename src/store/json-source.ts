import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { TrueupError } from "../model/errors.ts";
import { invalidFile, refuseConflictMarkers } from "../model/invalid-file.ts";
import { overflowIn, strictJson } from "../model/lenient-json.ts";
import { MAX_NESTING } from "../model/limits.ts";

export type JsonPath = (string | number)[];

interface Options {
  /** The next step for a key that is given twice. With false, the last one counts, and `repeated` names it. */
  onRepeat?: string | false;
  /** Of its errors. */
  code?: string;
}

/** A JSON text that a person wrote, perhaps with comments and trailing commas, and the means to point at a line of it. */
export class JsonSource {
  readonly value: unknown;
  /** As strict JSON. */
  readonly text: string;
  readonly repeated?: { key: string; line: number };
  private readonly tree: Node;
  private readonly code?: string;
  private lineStarts: number[] | undefined;

  constructor(
    readonly file: string,
    written: string,
    { onRepeat = "Keep one.", code }: Options = {},
  ) {
    this.code = code;
    this.text = strictJson(written);
    const overflow = overflowIn(this.text);
    if (overflow !== undefined)
      throw this.problemAt(overflow, `this is nested more than ${MAX_NESTING} deep.`, "Flatten it.");
    const errors: ParseError[] = [];
    const tree = parseTree(this.text, errors, { disallowComments: true });
    const [error] = errors;
    if (error || !tree) {
      refuseConflictMarkers(file, written);
      if (!error || this.text.trim() === "")
        throw this.problemAt(0, "this is not valid JSON: it is empty.", "Write its content, or delete it.");
      const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
      throw this.problemAt(error.offset, `this is not valid JSON: ${cause.toLowerCase()}.`, adviceAt(this.text, error));
    }
    const repeated = repeatedKey(tree);
    if (repeated && onRepeat) throw this.problemAt(repeated.offset, `"${repeated.value}" is given twice.`, onRepeat);
    this.repeated = repeated && { key: repeated.value, line: this.lineAt(repeated.offset) };
    this.tree = tree;
    this.value = JSON.parse(this.text);
  }

  has(path: JsonPath): boolean {
    return findNodeAtLocation(this.tree, path) !== undefined;
  }

  /** Where the value at `path` stands in the text as it was written. */
  spanOf(path: JsonPath): { offset: number; length: number; value: unknown } | undefined {
    const node = findNodeAtLocation(this.tree, path);
    return node && { offset: node.offset, length: node.length, value: node.value };
  }

  /** The line of the value at `path`, or of the nearest one around it. */
  lineOf(path: JsonPath): number {
    const node = findNodeAtLocation(this.tree, path);
    return node
      ? this.lineAt((node.parent?.type === "property" ? node.parent : node).offset)
      : this.lineOf(path.slice(0, -1));
  }

  problem(path: JsonPath, cause: string, hint: string, code = this.code): TrueupError {
    return invalidFile(this.file, this.lineOf(path), cause, hint, code);
  }

  private problemAt(offset: number, cause: string, hint: string): TrueupError {
    return invalidFile(this.file, this.lineAt(offset), cause, hint, this.code);
  }

  private lineAt(offset: number): number {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
    let [low, high] = [0, this.lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.lineStarts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }
}

const ADVICE: [RegExp, string][] = [
  [/^['‘’“”]/, 'Correct the quotes: JSON takes only the plain double kind, ".'],
  [/^(?:True|False|None)\b/, "Correct that word: JSON has true, false and null."],
  [/^```/, "Correct it: delete the two lines of backticks around the JSON."],
  [/^#/, "Correct that comment: start it with //."],
  [/^\u00a0/, "Correct that line: it holds a no-break space, as text from a web page does."],
  [
    /^"(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*\\(?!["\\/bfnrt]|u[\da-f]{4})/i,
    "Correct the backslash: write \\\\, or / in a path.",
  ],
];

function adviceAt(text: string, { offset }: ParseError): string {
  const found = text.slice(offset, offset + 1000);
  return ADVICE.find(([pattern]) => pattern.test(found))?.[1] ?? "Correct that line.";
}

/** JSON.parse would keep the last, and silently drop the other. */
function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<string>();
  for (const child of node.children ?? []) {
    const key = child.type === "property" ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    if (key) seen.add(key.value);
    const inner = repeatedKey(child);
    if (inner) return inner;
  }
  return undefined;
}
