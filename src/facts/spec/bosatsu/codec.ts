import { remembered } from "../../../model/memo.ts";
import type { Constructor } from "../../bosatsu/core.ts";
import type { Entry } from "../../bosatsu/evaluate/dicts.ts";
import type { Evaluator } from "../../bosatsu/evaluate/evaluator.ts";
import { Halt } from "../../bosatsu/evaluate/halt.ts";
import type { Code } from "../../bosatsu/evaluate/steps.ts";
import { Char, Closure, Data, type Value } from "../../bosatsu/evaluate/values.ts";
import { MAX_STATE_LENGTH, type State } from "../model.ts";

/** A dict's empty form, which is written as the plain data that it is. */
class Verbatim {
  constructor(readonly data: Data) {}
}

/**
 * Values as text and back: a token for each node, in prefix order. Equal values have equal texts, and a function is
 * its code with what it captured.
 */
export class Codec {
  private readonly tokens = new Map<Constructor | Code, string>();
  private readonly makers = new Map<string, { arity: number; make(parts: Value[]): Value }>();

  constructor(private readonly evaluator: Evaluator) {}

  encode(state: Value): State {
    const { dicts } = this.evaluator;
    const tokens: string[] = [];
    const pending: (Value | Verbatim)[] = [state];
    let length = 0;
    for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
      let token: string;
      let parts: readonly (Value | Verbatim)[] = [];
      if (typeof value === "bigint") token = `i${value}`;
      else if (typeof value === "number") token = Object.is(value, -0) ? "f-0" : `f${value}`;
      else if (typeof value === "string") token = JSON.stringify(value).replaceAll(",", "\\u002c");
      else if (value instanceof Char) token = `c${value.text.codePointAt(0)}`;
      else if (value instanceof Closure) {
        parts = value.captured;
        token = this.tokenOf(value.code, parts.length);
      } else if (value instanceof Data && dicts.isDict(value)) {
        const entries = dicts.entriesOf(value);
        parts = [new Verbatim(dicts.cleared(value) as Data), ...entries.flat()];
        token = `d${entries.length}`;
      } else {
        const { of, fields } = value instanceof Verbatim ? value.data : value;
        parts = fields;
        token = this.tokenOf(of, parts.length);
      }
      tokens.push(token);
      length += token.length + 1;
      if (length > MAX_STATE_LENGTH) throw new Halt("limit", "it made a state that is too large to store");
      for (let index = parts.length - 1; index >= 0; index--) pending.push(parts[index] as Value);
    }
    return tokens.join(",");
  }

  decode(state: State): Value {
    const done: Value[] = [];
    const take = () => done.pop() as Value;
    for (const token of state.split(",").reverse()) {
      const maker = token[0] === "#" ? this.makers.get(token) : undefined;
      if (maker) done.push(maker.make(done.splice(done.length - maker.arity).reverse()));
      else if (token[0] === "i") done.push(BigInt(token.slice(1)));
      else if (token[0] === "f") done.push(Number(token.slice(1)));
      else if (token[0] === "c") done.push(new Char(String.fromCodePoint(Number(token.slice(1)))));
      else if (token[0] === "d") {
        const empty = take();
        const entries = Array.from({ length: Number(token.slice(1)) }, (): Entry => [take(), take()]);
        done.push(this.evaluator.dicts.filled(empty, entries));
      } else done.push(JSON.parse(token));
    }
    return take();
  }

  private tokenOf(head: Constructor | Code, arity: number): string {
    return remembered(this.tokens, head, () => {
      const token = `#${this.tokens.size}`;
      const make = (parts: Value[]) => ("type" in head ? new Data(head, parts) : new Closure(head, parts));
      this.makers.set(token, { arity, make });
      return token;
    });
  }
}
