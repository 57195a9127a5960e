import type ts from "typescript-api";
import type { OpenedProgram } from "../../typescript/opened.ts";
import { EVERYTHING, type Path } from "../footprint.ts";
import { CannotFollow } from "./names.ts";
import { type StateFunction, type Uses, usesOf } from "./uses.ts";

/** What the initial states hold at a path: one kind for each of them. */
export type KindsAt = (path: Path) => readonly PartKind[];

export type PartKind = "primitive" | "collection" | "other" | { keys: readonly string[] };

/** These change nothing in an array, a Set or a Map, and hand out none of its members. */
const QUERIES = ["length", "size", "has", "includes", "indexOf"];

export function readsOf(opened: OpenedProgram, invariant: StateFunction, kindsAt: KindsAt): Path[] {
  return orEverything(() => {
    const { taken, assigned, called } = usesOf(opened, invariant, "invariant");
    return [...taken, ...assigned, ...called.map((path) => path.slice(0, -1))].map((path) =>
      withinRecords(path, kindsAt),
    );
  });
}

/**
 * A part that no action writes keeps its initial value, so the initial states say what it is in every state. Handing
 * on a primitive is harmless; whoever is handed an object may change it, then or later.
 */
export function writesOf(
  opened: OpenedProgram,
  code: StateFunction,
  role: "action" | "guard",
  kindsAt: KindsAt,
): Path[] {
  const isQuery = (path: Path) =>
    QUERIES.includes(path.at(-1) ?? "") && kindsAt(path.slice(0, -1)).every((kind) => kind === "collection");
  const isHarmless = (path: Path) => isQuery(path) || kindsAt(path).every((kind) => kind === "primitive");
  return orEverything(() => {
    const uses = usesOf(opened, code, role);
    const receivers = uses.called.filter((path) => !isQuery(path)).map((path) => path.slice(0, -1));
    const exposed = [...uses.taken, ...receivers].filter((path) => !isHarmless(path));
    return [...exposed, ...uses.assigned, ...dropped(uses, kindsAt)].map((path) => withinRecords(path, kindsAt));
  });
}

/** What an object literal loses of the part that it replaces. */
function dropped({ rebuilt }: Uses, kindsAt: KindsAt): Path[] {
  return rebuilt.flatMap(({ path, keys }) =>
    kindsAt(path).flatMap((kind) => {
      if (typeof kind === "string") return [path];
      // The empty key stands for the order of the keys, which a literal without a spread sets anew.
      return keys ? ["", ...kind.keys.filter((key) => !keys.includes(key))].map((key) => [...path, key]) : [];
    }),
  );
}

/** Only in a plain object is one property independent of another: a class has getters, and an array its length. */
function withinRecords(path: Path, kindsAt: KindsAt): Path {
  const end = path.findIndex((_, length) => kindsAt(path.slice(0, length)).some((kind) => typeof kind === "string"));
  return end < 0 ? path : path.slice(0, end);
}

function orEverything(analyse: () => Path[]): Path[] {
  try {
    return analyse();
  } catch (error) {
    if (error instanceof CannotFollow || error instanceof RangeError) return EVERYTHING;
    throw error;
  }
}

/** The functions that could be the one that starts on this line and has this text once its types are gone. */
export function functionsAt({ ts }: OpenedProgram, source: ts.SourceFile, line: number, text: string): StateFunction[] {
  const lineOf = (position: number) => source.getLineAndCharacterOfPosition(position).line + 1;
  const [, listed, bare] =
    /^(?:[^(]*?\(\s*([\w$]+|[{)])|(?:async\s+)?([\w$]+)\s*=>)/.exec(text.replace(/^([^(]*?=>).*/s, "$1")) ?? [];
  const words = new Set(text.match(/[\w$]+/g));
  // Translation keeps the names of properties, so a function that uses one which the text lacks is another function.
  const differs = (node: ts.Node): boolean | undefined =>
    (ts.isPropertyAccessExpression(node) && /^[\w$]+$/.test(node.name.getText()) && !words.has(node.name.text)) ||
    (!ts.isTypeNode(node) && ts.forEachChild(node, differs));
  const found: StateFunction[] = [];
  const visit = (node: ts.Node): void => {
    if (lineOf(node.pos) > line || lineOf(node.end) < line) return;
    const { body, parameters } = node as StateFunction;
    if (ts.isFunctionLike(node) && body && lineOf(node.getStart()) <= line && line <= lineOf(body.getStart())) {
      const name = parameters.find((each) => each.name.getText() !== "this")?.name;
      const first = name === undefined ? ")" : ts.isIdentifier(name) ? name.text : name.getText()[0];
      if (first === (listed ?? bare) || (listed ?? bare) === undefined) found.push(node as StateFunction);
    }
    ts.forEachChild(node, visit);
  };
  visit(source);
  return found.filter((code) => !differs(code));
}
