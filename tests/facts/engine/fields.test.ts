import { type Case, testCases } from "./cases.ts";

const [DEAD, BOUNDARY] = ["dead-field S b", "boundary-field S b"];
const caseOf =
  (expected: Case[2]) =>
  (name: string, code: string): Case => [
    name,
    `interface S { a: number; b: number }\nconst s: S = { a: 1, b: 2 };\n${code}`,
    expected,
  ];
const dead = caseOf({ holds: [DEAD], fails: [BOUNDARY] });
const read = caseOf({ fails: [DEAD, BOUNDARY] });
const perhapsRead = caseOf({ false: [DEAD] });
const perhapsDead = caseOf({ true: [DEAD] });
const sent = caseOf({ fails: [DEAD], holds: [BOUNDARY] });

testCases("typescript", [
  dead("only another field is printed", "console.log(s.a);"),
  dead(
    "kept in a list and a map",
    "const m = new Map<string, S[]>([['k', [s]]]); console.log(m.get('k')?.map((each) => each.a));",
  ),
  dead("a rest pattern of another type", "const { x, ...rest } = { x: 1, b: 2 }; console.log(rest, s.a);"),
  dead(
    "a computed key that is another",
    "function pick(o: any, k: string) { return o[k]; } console.log(pick(s, 'a'));",
  ),
  dead(
    "an argument of a function that nothing calls",
    "export function f(all: S[]) { for (const each of all) console.log(each.a); }",
  ),
  dead("parsed, and never looked at", "export function f(text: string) { const o: S = JSON.parse(text); return o.a; }"),
  dead("compared and deleted", "const t: any = s; delete t.b; console.log(s === t);"),
  dead(
    "held by an instance",
    "class Shelf { constructor(private item: S) {} a() { return this.item.a; } } console.log(new Shelf(s).a());",
  ),
  read("inside something that is serialised", "console.log(JSON.stringify({ all: [s] }));"),
  read(
    "inside a declared type that is printed",
    "interface T { inner: S[] } export function f(t: T) { console.log(t); }",
  ),
  read("by for-in", "for (const k in s) console.log(k);"),
  read("by Object.assign", "console.log(Object.assign({}, s).a);"),
  read("by a rest pattern", "const { a, ...rest } = s; console.log(rest);"),
  read("through a subtype", "interface T extends S { c: 1 } export const f = (t: T) => t.b;"),
  read("through a cast", "console.log((s as unknown as { b: number }).b);"),
  read("through a generic identity", "const id = (o: any) => o; console.log(id(s).b);"),
  read("inside an untyped object", "const peek = (o: any) => o.inner.b; console.log(peek({ inner: s }));"),
  read("by keys from a list", "for (const k of ['a', 'b'] as const) console.log(s[k]);"),
  read("through Partial", "export const f = (o: Partial<S>) => o.b;"),
  read("by +=", "s.b += 1;"),
  perhapsRead("handed to a library", "declare function lib(o: unknown): void; lib([s]);"),
  perhapsRead("given to a library by a callback", "declare function lib(g: () => unknown): void; lib(() => s);"),
  perhapsRead("stored in a library's object", "(globalThis as any).kept = s;"),
  perhapsRead("thrown", "export function f() { throw s; }"),
  perhapsRead("by an unknown key", "export const f = (k: string) => (s as any)[k];"),
  perhapsRead(
    "by way of an untyped alias",
    "const raw = { a: 1, b: 2 }; const use = (o: S) => o.a; use(raw); console.log(raw.b);",
  ),
  perhapsRead(
    "by way of an untyped list",
    "const raw = [{ a: 1, b: 2 }]; const use = (all: S[]) => all.length; use(raw); console.log(raw);",
  ),
  perhapsRead(
    "by way of a registry",
    "const all: any[] = []; all.push(s); export const f = () => all.map((each) => each.b);",
  ),
  perhapsRead("as a prototype", "console.log(Object.create(s).b);"),
  perhapsRead("handed to a caller's callback", "export function f(g: (o: S) => void) { g(s); }"),
  perhapsRead(
    "parsed, then printed untyped",
    "const use = (o: S) => o.a; export function f(t: string) { const raw = JSON.parse(t); use(raw.item); console.log(raw); }",
  ),
  perhapsDead("meets a read only in a shared helper", "const id = (o: any) => o; id(s); console.log(id({ b: 3 }).b);"),
  perhapsDead(
    "a shared helper's key for another type",
    "const pick = (o: any, k: string) => o[k]; console.log(pick(s, 'a'), pick({ b: 1 }, 'b'));",
  ),
  perhapsDead(
    "read from the other member of a union",
    "interface T { t: 1; b: string } export function f(o: S | T) { return 't' in o ? o.b : o.a; }",
  ),
  perhapsDead(
    "left out of what is serialised",
    "const some: Pick<S, 'a'> = { a: s.a }; console.log(JSON.stringify(some));",
  ),
  sent("in a response", "export const f = () => Response.json({ item: s });"),
  [
    "a class that serialises itself",
    "class C { a = 1; b = 2; toJSON() { return { a: this.a }; } } console.log(JSON.stringify(new C()));",
    { true: ["dead-field C b"], fails: ["dead-field C a"] },
  ],
  [
    "a private field of an instance that escapes",
    "declare function lib(o: unknown): void; class C { #hidden = 1; shown = 2; } lib(new C());",
    { holds: ["dead-field C #hidden"], false: ["dead-field C shown"] },
  ],
]);
