import { expect, test } from "vitest";
import { sitesOf, verdictsOf } from "./support.ts";

const HEAD = `package Bank
from Trueup/IO import IO, Cell, pure, flat_map, named_cell, read, write
balance = named_cell("balance", 0)
audit = named_cell("audit", 0)
def enough(have, amount): cmp_Int(have, amount) matches GT | EQ
def await(io): next -> io.flat_map(next)
`;

const flow = (guard = "{ call: enough, on: [balance, amount] }") => `
flows:
  - name: spend
    package: Bank
    mutations: m_*
    read: balance
    guard: ${guard}
    write: { state: balance, from: [balance, amount] }
`;

/** A mutation whose body runs with the cell `c` and its value `n`. */
const mutation = (name: string, ...lines: string[]) =>
  `def m_${name}(amount):\n  c <- balance.flat_map()\n  n <- c.read().flat_map()\n  ${lines.join("\n  ")}\n`;

const verdicts = (code: string[], guard?: string) =>
  verdictsOf({ "bank.bosatsu": HEAD + code.join(""), "flows.yaml": flow(guard) });

test("accepts mutations that go as declared, however they are written", () => {
  const found = verdicts([
    mutation("plain", "if enough(n, amount): c.write(n.sub(amount))", "else: pure(())"),
    mutation("negated", "pure(()) if not(enough(n, amount)) else c.write(n.sub(amount))"),
    mutation(
      "matched",
      "match (amount, enough(n, amount)):",
      "  case (_, False): pure(())",
      "  case _: c.write(n.sub(amount))",
    ),
    "def store(cell, ok, value): cell.write(value) if ok else pure(())\n",
    mutation("helper", "store(c, enough(n, amount), n.sub(amount))"),
    mutation(
      "twice",
      "ok = enough(n, amount)",
      "left = n.sub(amount) if ok else 0",
      "c.write(left) if ok else pure(())",
    ),
    "def at_least_0(x): 0 if cmp_Int(x, 0) matches LT else x\n",
    mutation("clamped", "c.write(at_least_0(n.sub(amount))) if enough(n, amount) else pure(())"),
    mutation(
      "folded",
      "c.write(range(amount).foldl_List(n, (left, _) -> left.sub(1))) if enough(n, amount) else pure(())",
    ),
    mutation("unrun", "_ = c.write(0)", "c.write(n.sub(amount)) if enough(n, amount) else pure(())"),
    "def m_awaited(amount):\n  await(balance)(c -> await(c.read())(n -> await(pure(1))(_ -> await(pure(2))(_ ->\n    c.write(n.sub(amount)) if enough(n, amount) else pure(())))))\n",
    "struct Request(amount: Int, note: String)\n",
    mutation("destructured", "c.write(n.sub(amount)) if enough(n, amount) else pure(())").replace(
      "(amount):",
      "(Request(amount, _)):",
    ),
  ]);
  expect(Object.entries(found).filter(([, verdict]) => verdict !== "instance")).toEqual([]);
  expect(Object.keys(found)).toHaveLength(10);
});

test("finds each way of departing from a flow", () => {
  expect(
    verdicts([
      mutation("unguarded", "c.write(n.sub(amount))"),
      mutation("ignored", "_ = enough(n, amount)", "c.write(n.sub(amount))"),
      mutation("inverted", "pure(()) if enough(n, amount) else c.write(n.sub(amount))"),
      mutation("bypass", "c.write(n.sub(amount)) if or(eq_Int(amount, 7), enough(n, amount)) else pure(())"),
      mutation("blind", "c.write(amount) if enough(n, amount) else pure(())"),
      "def first(a, _): a\n",
      mutation("dropped", "c.write(first(n, amount)) if enough(n, amount) else pure(())"),
      mutation("misasked", "c.write(n.sub(amount)) if enough(n, 1) else pure(())"),
      mutation("unwritten", "_ = c.write(n.sub(amount))", "pure(enough(n, amount))"),
      mutation(
        "extra",
        "a <- audit.flat_map()",
        "_ <- a.write(1).flat_map()",
        "c.write(n.sub(amount)) if enough(n, amount) else pure(())",
      ),
    ]),
  ).toEqual({
    m_unguarded: "writes balance before asking enough",
    m_ignored: "writes balance although enough refused",
    m_inverted: "writes balance although enough refused; can pass enough and end without writing balance",
    m_bypass: "writes balance before asking enough",
    m_blind: "writes a value to balance that does not come from balance",
    m_dropped: "writes a value to balance that does not come from amount",
    m_misasked: "asks enough about something that does not come from amount",
    m_unwritten: "never writes balance",
    m_extra: "writes audit, which the flow does not declare",
  });
});

test("locates a divergence in the helper that makes it, with the path to it", () => {
  const sites = sitesOf({
    "bank.bosatsu":
      HEAD.replace("balance =", "from Util import put\nbalance =") + mutation("a", "put(c, n.sub(amount))"),
    "util.bosatsu": "package Util\nfrom Trueup/IO import write\nexport put\ndef put(c, v):\n  c.write(v)\n",
    "flows.yaml": flow(),
  });
  expect(sites.map(({ kind, standing }) => `${kind} ${standing}`)).toEqual([
    "flow-instance fails",
    "flow-divergence holds",
  ]);
  expect(sites[1]).toMatchObject({
    subject: { package: "Bank", binding: "m_a", flow: "spend" },
    location: { file: "util.bosatsu", line: 5 },
    trail: [
      { file: "bank.bosatsu", line: 10, note: "reads balance" },
      { file: "util.bosatsu", line: 5 },
    ],
  });
});

test("follows a guard that is itself IO, or that gives a constructor", () => {
  const ask = "def ask(c, amount): c.read().flat_map(n -> pure(Some(n) if enough(n, amount) else None))\n";
  const code = [
    ask,
    mutation(
      "good",
      "found <- ask(c, amount).flat_map()",
      "c.write(m.sub(amount)) if found matches Some(m) else pure(())",
    ),
    mutation("bad", "_ <- ask(c, amount).flat_map()", "c.write(n.sub(amount))"),
  ];
  expect(verdicts(code, "{ call: ask, gives: Some }")).toEqual({
    m_good: "instance",
    m_bad: "writes balance although ask refused",
  });
  expect(verdicts(code, "ask")).toEqual({ m_good: "unknown", m_bad: "unknown" });
});

test("says where it lost sight, and does not guess", () => {
  const guarded = (work: string) => `${work} if enough(n, amount) else pure(())`;
  expect(
    verdicts([
      "external def mix(a: Int, b: Int) -> Int\nexternal def later(work: IO[Unit]) -> IO[Unit]\n",
      mutation("external", guarded("c.write(mix(n, amount))")),
      mutation("handed", guarded("later(c.write(n.sub(amount)))")),
      mutation("named", "other <- named_cell(int_to_String(amount), 0).flat_map()", guarded("other.write(n)")),
      mutation("given", "_ <- first.flat_map()", guarded("c.write(n.sub(amount))")).replace(
        "(amount):",
        "(amount, first):",
      ),
    ]),
  ).toEqual({ m_external: "unknown", m_handed: "unknown", m_named: "unknown", m_given: "unknown" });
});

test("is not defeated by a million paths", () => {
  const steps = Array.from(
    { length: 20 },
    (_, index) => `fee = fee.add(${index}) if eq_Int(amount.mod_Int(${index + 2}), 0) else fee`,
  );
  expect(
    verdicts([
      mutation("good", "fee = 0", ...steps, "c.write(n.sub(amount).sub(fee)) if enough(n, amount) else pure(())"),
      mutation("bad", "fee = 0", ...steps, "c.write(n.sub(amount).sub(fee))"),
    ]),
  ).toEqual({ m_good: "instance", m_bad: "writes balance before asking enough" });
});
