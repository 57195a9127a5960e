import type { Library, Type } from "../../form.ts";
import type { Analysis } from "../analysis.ts";
import type { Value } from "../graph/values.ts";

/** A place that looks at fields of an object. */
export interface Reader {
  at: Value;
  object: Value;
  /** One field by name, one by a computed key, every field, every field at every depth, or that for a client. */
  how: "named" | "computed" | "all" | "deep" | "sent" | "served";
  /** What the object is held as at this very place. */
  type: Type | undefined;
  /** The fields that a rest pattern leaves out. */
  except?: string[] | undefined;
}

const HOW = { keys: "all", values: "all", deep: "deep", sent: "sent", served: "served" } as const;

export function* readersIn({ graph }: Analysis): Generator<Reader> {
  for (const unit of graph.units) {
    for (const at of unit.values) {
      const { expr } = at;
      if (expr?.op === "get" || expr?.op === "has") {
        const { object } = expr;
        const type = object.type ?? (object.op === "variable" ? object.variable.type : undefined);
        yield { at, object: at.input(0), how: at.key === undefined ? "computed" : "named", type };
      } else if (at.op === "record" && at.key === undefined && at.constant !== "list") {
        for (const [index, entry] of (at.entries ?? []).entries()) {
          if (entry.kind === "spread")
            yield { at, object: at.input(index), how: "all", type: undefined, except: entry.except };
        }
      } else if (at.op === "library") {
        for (const [index, use] of (expr as Library).uses.entries()) {
          const object = at.inputs[index];
          if (object && !object.primitive && use !== "value" && use !== "elements")
            yield { at, object, how: HOW[use], type: undefined };
        }
      }
    }
  }
}

export const isDeep = ({ how }: Reader) => how === "deep" || how === "sent" || how === "served";
export const isSending = ({ how }: Reader) => how === "sent" || how === "served";

/** Completes "The field is …". */
export function describeReader({ at, how }: Reader): string {
  const where = at.place.name === undefined ? "" : ` in ${at.place.name}`;
  if (how === "named") return `${at.op === "has" ? "tested for" : "read"}${where}`;
  if (how === "computed") return `read by a computed key${where}`;
  if (how === "all") return `${at.op === "record" ? "copied by a spread" : `enumerated by ${at.key}`}${where}`;
  return how === "deep" ? `read with the whole object by ${at.key}${where}` : `sent to a client by ${at.key}${where}`;
}
