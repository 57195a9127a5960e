import type { Subject } from "./site.ts";

/** Every key of a subject but `package`, in the order in which they are printed. */
export const SUBJECT_KEYS = ["binding", "callee", "param", "struct", "field", "target", "state", "flow"] as const;
export type SubjectKey = (typeof SUBJECT_KEYS)[number];

/** The keys that it has, in a fixed order. */
export function subjectOf(source: Subject): Subject {
  const subject: Subject = { package: source.package };
  for (const key of SUBJECT_KEYS) if (source[key] !== undefined) subject[key] = source[key];
  return subject;
}

/** Whether `subject` agrees with every key that `wanted` has, but for the package. */
export function agrees(subject: Subject, wanted: Partial<Subject>): boolean {
  return SUBJECT_KEYS.every((key) => wanted[key] === undefined || wanted[key] === subject[key]);
}

/** `Order.qty`, `quote(o)` or `summary -> quote(o)`. Empty if it names only a package. */
export function subjectName({ binding, callee, param, struct, field, target, state, flow }: Partial<Subject>): string {
  const call = [binding, callee].filter(Boolean).join(" -> ") + (param === undefined ? "" : `(${param})`);
  return [
    call,
    [struct, field].filter(Boolean).join("."),
    target && `-> ${target}`,
    state && `[${state}]`,
    flow && `[${flow}]`,
  ]
    .filter(Boolean)
    .join(" ");
}
