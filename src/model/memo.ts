/** The value under `key`, computed the first time that it is asked for. */
export function remembered<Key, Value>(cache: Map<Key, Value>, key: Key, compute: () => Value): Value {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as Value;
  const value = compute();
  cache.set(key, value);
  return value;
}

const derivations = new WeakMap<object, Map<string, unknown>>();

/** What follows from an object that never changes. It is computed once, and kept for as long as that object is. */
export function derived<Value>(source: object, question: string, compute: () => Value): Value {
  let answers = derivations.get(source);
  if (!answers) {
    answers = new Map();
    derivations.set(source, answers);
  }
  return remembered(answers, question, compute) as Value;
}
