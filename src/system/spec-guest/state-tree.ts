import { compareText } from "../../model/order.ts";

/**
 * A state's text is its JSON, where that loses nothing. Otherwise it is `TAGGED` and the JSON of a `Tree`.
 * Objects are numbered as they are met, and one that is met again is a `ref`.
 */
export type Tree = null | boolean | number | string | Node;

export type Node =
  /** The class, or "" for a plain object. */
  | ["object", string, [string, Tree][]]
  /** `Array`, `Set` or a typed array's class. */
  | ["items", string, Tree[]]
  | ["map", [Tree, Tree][]]
  | ["date", string]
  | ["ref", number]
  /** As it is written: `undefined`, `NaN`, `-0`, `12n`. */
  | ["atom", string]
  | ["symbol", string];

export const TAGGED = "!";

const OBJECT_TAGS = ["object", "items", "map", "date"];
const MAX_UNFOLDED_LENGTH = 4_000_000;

export function treeOf(state: string): Tree {
  return state.startsWith(TAGGED) ? JSON.parse(state.slice(1)) : treeOfJson(JSON.parse(state));
}

function treeOfJson(value: unknown): Tree {
  if (typeof value !== "object" || value === null) return value as Tree;
  if (Array.isArray(value)) return ["items", "Array", value.map(treeOfJson)];
  return ["object", "", Object.entries(value).map(([key, part]) => [key, treeOfJson(part)])];
}

/** The same for states that differ only in the order of keys or members, in sharing, or by keys set to undefined. */
export function identityOf(state: string): string {
  return written(treeOf(state), true) ?? state;
}

/** As JavaScript. */
export function describeState(state: string): string {
  return written(treeOf(state), false) as string;
}

/** The canonical form is undefined where sharing cannot be unfolded. */
function written(root: Tree, isCanonical: boolean): string | undefined {
  const objects: (string | undefined)[] = [];
  let isFolded = false;
  let unfolded = 0;
  const unordered = (texts: string[]) => (isCanonical ? texts.sort(compareText) : texts).join(", ");
  const write = (tree: Tree): string => {
    if (!Array.isArray(tree)) return JSON.stringify(tree);
    if (!OBJECT_TAGS.includes(tree[0])) return writeNode(tree);
    const index = objects.push(undefined) - 1;
    objects[index] = writeNode(tree);
    return objects[index];
  };
  const writeNode = (node: Node): string => {
    switch (node[0]) {
      case "object": {
        const all = node[2].map(([key, part]) => [
          /^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key),
          write(part),
        ]);
        const fields = all.filter(([, text]) => !isCanonical || text !== "undefined").map((field) => field.join(": "));
        return `${node[1] && `${node[1]} `}${fields.length === 0 ? "{}" : `{ ${unordered(fields)} }`}`;
      }
      case "items": {
        const items = node[2].map(write);
        const list = `[${node[1] === "Set" ? unordered(items) : items.join(", ")}]`;
        return node[1] === "Array" ? list : `new ${node[1]}(${list})`;
      }
      case "map":
        return `new Map([${unordered(node[1].map(([key, part]) => `[${write(key)}, ${write(part)}]`))}])`;
      case "date":
        return `new Date(${node[1]})`;
      case "symbol":
        return node[1];
      case "atom":
        return isCanonical && node[1] === "-0" ? "0" : node[1];
      case "ref": {
        const text = objects[node[1]];
        unfolded += text?.length ?? 0;
        if (text !== undefined && unfolded <= MAX_UNFOLDED_LENGTH) return text;
        isFolded = true;
        return "[Circular]";
      }
    }
  };
  const text = write(root);
  return isCanonical && isFolded ? undefined : text;
}
