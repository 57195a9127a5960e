import type { ListPatternItem, Pattern, StringPatternPart } from "../core.ts";
import { advanceOver, binder, isAmbiguous, isBuiltBy, type Matcher, matcherOf, type PatternScope } from "./patterns.ts";
import { asText, widthAt } from "./predef.ts";
import type { Frame } from "./steps.ts";
import type { Data, Value } from "./values.ts";

/** Pauses at each way that the pattern fits, shortest runs first, with the variables in their slots. */
export type Fits = Generator<void, void>;
type Searcher<Subject = Value> = (subject: Subject, frame: Frame) => Fits;

export function firstFit(pattern: Pattern, scope: PatternScope): Matcher {
  return matcherOf(pattern, scope, (searched) => {
    const search = everyFit(searched, scope);
    return (value, frame) => !search(value, frame).next().done;
  });
}

export function everyFit(pattern: Pattern, scope: PatternScope): Searcher {
  const inner = (part: Pattern) => everyFit(part, scope);
  if (isAmbiguous(pattern)) {
    switch (pattern.kind) {
      case "bind": {
        const [bind, search] = [binder(pattern.local, scope), inner(pattern.inner as Pattern)];
        return (value, frame) => {
          bind(value, frame);
          return search(value, frame);
        };
      }
      case "constructor":
        return fieldSearcher(pattern, pattern.fields.map(inner));
      case "union": {
        const options = pattern.options.map(inner);
        return function* (value, frame) {
          for (const option of options) yield* option(value, frame);
        };
      }
      case "list":
        return listSearcher(pattern.items, scope);
      case "string": {
        const search = textSearcher(pattern.parts, scope);
        return (value, frame) => search(asText(value), 0, frame);
      }
    }
  }
  const matches = firstFit(pattern, scope);
  return function* (value, frame) {
    if (matches(value, frame)) yield;
  };
}

function fieldSearcher({ of }: Pattern & { kind: "constructor" }, fields: readonly Searcher[]): Searcher {
  function* from(index: number, data: Data, frame: Frame): Fits {
    const field = fields[index];
    if (!field) yield;
    else for (const _ of field(data.fields[index] as Value, frame)) yield* from(index + 1, data, frame);
  }
  return function* (value, frame) {
    if (isBuiltBy(of, value)) yield* from(0, value, frame);
  };
}

function listSearcher([item, ...later]: readonly ListPatternItem[], scope: PatternScope): Searcher {
  const { basics, meter } = scope.host;
  if (!item) {
    return function* (list) {
      if (isBuiltBy(basics.empty.of, list)) yield;
    };
  }
  const rest = listSearcher(later, scope);
  if (item.kind === "item") {
    const head = everyFit(item.pattern, scope);
    return function* (list, frame) {
      if (!isBuiltBy(basics.cons, list)) return;
      for (const _ of head(list.fields[0] as Value, frame)) yield* rest(list.fields[1] as Value, frame);
    };
  }
  const bind = binder(item.local, scope);
  if (later.length === 0) {
    return function* (list, frame) {
      if (bind(list, frame)) yield;
    };
  }
  return function* (list, frame) {
    const taken: Value[] = [];
    for (let left = list; ; left = left.fields[1] as Value) {
      meter.spend(2);
      for (const _ of rest(left, frame)) {
        // Built only once the rest fits, or `[*init, last]` would take quadratic time.
        meter.spend(taken.length);
        bind(basics.list(taken), frame);
        yield;
      }
      if (!isBuiltBy(basics.cons, left)) return;
      if (item.local) taken.push(left.fields[0] as Value);
    }
  };
}

function textSearcher(
  [part, ...later]: readonly StringPatternPart[],
  scope: PatternScope,
): (text: string, at: number, frame: Frame) => Fits {
  if (!part) {
    return function* (text, at) {
      if (at === text.length) yield;
    };
  }
  const rest = textSearcher(later, scope);
  const [following] = later;
  if (part.kind !== "substring" || !following) {
    const advance = advanceOver(part, scope);
    return function* (text, at, frame) {
      const end = advance(text, at, frame);
      if (end >= 0) yield* rest(text, end, frame);
    };
  }
  const { meter } = scope.host;
  const bind = binder(part.local, scope);
  return function* (text, at, frame) {
    for (let end = at; end <= text.length; end += widthAt(text, end)) {
      const found = following.kind === "text" ? text.indexOf(following.text, end) : end;
      meter.scan(128 + (found < 0 ? text.length : found) - end);
      if (found < 0) return;
      end = found;
      bind(text.slice(at, end), frame);
      yield* rest(text, end, frame);
    }
  };
}
