import { remembered } from "../../../model/memo.ts";
import type { Atom } from "../../sampling/shape.ts";
import { PREDEF, TRUEUP_IO } from "../builtin/names.ts";
import type { Expression, Global, Pattern } from "../core.ts";
import { expressionsIn, patternsIn } from "./walk.ts";

const MAX_GLOBALS = 200;

/** What a binding mentions, directly and through others. */
export class Reach {
  private readonly mentions = new Map<Global, { globals: Global[]; atoms: Atom[] }>();
  private readonly readers = new Map<Global, boolean>();

  /** The binding itself comes first, and then those that it uses, nearest first. */
  from(start: Global): Global[] {
    const reached = new Set([start]);
    for (const global of reached) {
      if (reached.size > MAX_GLOBALS) break;
      for (const next of this.mentionsOf(global).globals) reached.add(next);
    }
    return [...reached];
  }

  atomsIn(global: Global): Atom[] {
    return this.mentionsOf(global).atoms;
  }

  /** Bindings refer only to earlier ones and to themselves, so an explicit stack needs no guard against cycles. */
  readsCell(start: Global): boolean {
    const pending = [start];
    for (let global = pending.at(-1); global; global = pending.at(-1)) {
      const { globals } = this.mentionsOf(global);
      const open = globals.find((each) => !this.readers.has(each));
      if (open) pending.push(open);
      else {
        const isRead = global.package === TRUEUP_IO && global.name === "read";
        this.readers.set(global, isRead || globals.some((each) => this.readers.get(each)));
        pending.pop();
      }
    }
    return this.readers.get(start) === true;
  }

  private mentionsOf(global: Global): { globals: Global[]; atoms: Atom[] } {
    return remembered(this.mentions, global, () => {
      const expressions = global.value ? expressionsIn(global.value) : [];
      const globals = new Set(expressions.flatMap((each) => (each.kind === "global" ? [each.global] : [])));
      return {
        globals: [...globals].filter((each) => each !== global && each.package !== PREDEF),
        atoms: expressions.flatMap(atomsOf),
      };
    });
  }
}

function atomsOf(expression: Expression): Atom[] {
  if (expression.kind === "literal") return [expression.literal.value];
  if (expression.kind !== "match") return [];
  return expression.branches.flatMap(({ pattern }) => patternsIn(pattern)).flatMap(atomsOfPattern);
}

function atomsOfPattern(pattern: Pattern): Atom[] {
  if (pattern.kind === "literal") return [pattern.literal.value];
  if (pattern.kind !== "string") return [];
  // The shortest text that fits it, and one with something in every gap.
  const filled = (gap: string) =>
    pattern.parts.map((part) => (part.kind === "text" ? part.text : part.kind === "char" ? "a" : gap));
  return [filled("").join(""), filled("a").join("")];
}
