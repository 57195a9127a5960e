import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { TrueupError } from "../model/errors.ts";
import { invalidFile } from "./workspace/yaml-fields.ts";

export type JsonPath = (string | number)[];

const MAX_DEPTH = 200;

/** A JSON text that a person wrote, and the means to point at a line of it. */
export class JsonSource {
  readonly value: unknown;
  private readonly tree: Node;
  private lineStarts: number[] | undefined;

  /** `lenient` allows comments and trailing commas. */
  constructor(
    readonly file: string,
    private readonly text: string,
    { lenient = false, onRepeat = "Keep one." } = {},
  ) {
    this.refuseDeepNesting();
    const errors: ParseError[] = [];
    const tree = parseTree(text, errors, { disallowComments: !lenient, allowTrailingComma: lenient });
    const [error] = errors;
    if (error || !tree) {
      const cause =
        error && text.trim() !== "" ? printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&") : "it is empty";
      throw this.problemAt(error?.offset ?? 0, `this is not valid JSON: ${cause.toLowerCase()}.`, "Correct that line.");
    }
    const repeated = repeatedKey(tree);
    if (repeated) throw this.problemAt(repeated.offset, `"${repeated.value}" is given twice.`, onRepeat);
    this.tree = tree;
    this.value = lenient ? getNodeValue(tree) : JSON.parse(text);
  }

  has(path: JsonPath): boolean {
    return findNodeAtLocation(this.tree, path) !== undefined;
  }

  /** The line of the value at `path`, or of the nearest one around it. */
  lineOf(path: JsonPath): number {
    const node = findNodeAtLocation(this.tree, path);
    return node ? this.lineAt(node.offset) : this.lineOf(path.slice(0, -1));
  }

  problem(path: JsonPath, cause: string, hint: string, code?: string): TrueupError {
    return invalidFile(this.file, this.lineOf(path), cause, hint, code);
  }

  private problemAt(offset: number, cause: string, hint: string): TrueupError {
    return invalidFile(this.file, this.lineAt(offset), cause, hint);
  }

  private lineAt(offset: number): number {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
    return this.lineStarts.findLastIndex((start) => start <= offset) + 1;
  }

  /** The parser recurses. */
  private refuseDeepNesting(): void {
    let depth = 0;
    for (const { 0: token, index } of this.text.matchAll(/"(?:[^"\\\n]|\\.){0,10000}"|[[\]{}]/g)) {
      if (token === "[" || token === "{") depth++;
      else if (token === "]" || token === "}") depth = Math.max(depth - 1, 0);
      if (depth > MAX_DEPTH) throw this.problemAt(index, `this is nested more than ${MAX_DEPTH} deep.`, "Flatten it.");
    }
  }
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
