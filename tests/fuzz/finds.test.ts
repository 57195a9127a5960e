// What bench/fuzz.ts has found. The long inputs took minutes or all the memory, so a relapse runs into the time limit.
import { expect, test } from "vitest";
import { faultOn } from "../../bench/fuzz/target.ts";
import { TARGETS } from "../../bench/fuzz/targets.ts";
import { Scrubber } from "../../src/agent/capture/scrubber.ts";
import { UnparsableError } from "../../src/languages/syntax.ts";
import { withinTimeLimit } from "../../src/languages/time-limit.ts";
import { scratchFolder } from "../support/repo.ts";

const DEEP = `${"[".repeat(12_000)}${"]".repeat(12_000)}`;
const ODD = '{"toString":1}';
const long = (piece: string, length = 900_000) => piece.repeat(length / piece.length);
const numbered = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("");
const skillLog = (type: string, data: string) =>
  `{"seq":1,"type":"run.started","data":{"run_id":"run_1","skill":{"digest":""}}}\n{"seq":2,"type":"${type}","data":${data}}\n`;

const FINDS: [target: string, what: string, text: string][] = [
  ["bash", "many backquotes", `echo ${long("a`b`", 100_000)}`],
  ["bash", "many backquotes with escapes", long("echo `b \\$a`\n", 200_000)],
  ["bash", "a long delimiter", `cat <<${long("A", 100_000)}\n`],
  ["bash", "subscripts that never close", long("a[;", 150_000)],
  ["c", "escaped quotes outside a string", `${long('\\"', 150_000)}\n${long("\\'", 150_000)}`],
  ["c", "conditionals that never end", long("#if\n", 80_000)],
  ["cpp", "raw strings that never end", numbered(30_000, (n) => `R"${n}(")\n`)],
  ["c_sharp", "comments that never end", long("/* a\n", 300_000)],
  ["sql", "templates that never end", long("{{ {% {# ", 200_000)],
  ["sql", "comments that never balance", long("/* /* */ ", 300_000)],
  ["sql", "one long word with dollar quotes", long("a$$", 150_000)],
  ["intents", "code fences that never end", `A.\n${long("~~~a\n", 400_000)}`],
  ["plans", "a long rule with text after it", `${long("-")} a`],
  ["plans", "a long fence", `${long("~", 100_000)}\na\n`],
  ["sql", "spaces after a comment", `/* A. */${long(" ")}\n\nCREATE TABLE a (b int);`],
  ["config", "deep brackets", `ignore: ${DEEP}`],
  ["flows", "keys within keys on one line", `flows:\n  - ${long("name: a", 30_000)}\nlayers: []\n`],
  ["intents", "comments that never end", `A ${long("a <!--")}`],
  ["intents", "many aliases", `---\nnote: &a int:a\nsupersedes:\n${numbered(10_000, () => "  - *a\n")}---\nA.\n`],
  ["documents", "a long word in a status", `# 1. A\n\n## Status\nSuperseded by ${long("a")}\n`],
  ["claims", "escaped quotes", `{"claims": [{"id": ${JSON.stringify(long('"', 400_000))}}]}`],
  ["claims", "brackets of the wrong kind", long("[},", 60_000)],
  ["manifest", "a deep version", `{"version": ${DEEP}}`],
  ["baseline", "a deep version", `{"format": "trueup-baseline", "version": ${DEEP}}\n`],
  ["host-toml", "a deep table", `[${long("a.", 20_000)}a]\n`],
  ["streams", "a long address", `https://a/${long("]")}/m:generateContent\f{"contents":[]}\f{}`],
  ["host-json", "a deep value", `{"a": ${DEEP}}`],
  ["envelopes", "a deep reason", `{"type":"terminal","terminal":{"status":"blocked","reason":${DEEP}}}`],
  [
    "envelopes",
    "a reason that cannot be made text",
    `{"type":"terminal","terminal":{"status":"blocked","reason":${ODD}}}`,
  ],
  ["skill-logs", "a deep result", skillLog("run.completed", `{"result":${DEEP}}`)],
  ["skill-logs", "a reason that cannot be made text", skillLog("run.blocked", `{"reason":${ODD}}`)],
  [
    "transcripts",
    "an exit code that cannot be made text",
    `{"type":"thread.started"}\n{"type":"item.completed","item":{"type":"command_execution","command":"a","exit_code":${ODD}}}\n`,
  ],
  ["vernier-events", "a reason that cannot be made text", `{}\n{"kind":"CaptureGap","payload":{"reason":${ODD}}}\n`],
  ["recorded-tools", "deep arguments", `${DEEP}\f{}`],
  ["recordings", "a deep event", `{"seq":1,"type":"start","data":{"format":"trueup-run","a":${DEEP}}}\n`],
];

test.each(FINDS)("%s: %s", async (name, _, text) => {
  const target = TARGETS.find((each) => each.name === name);
  expect(await faultOn(target, text, scratchFolder())).toBeUndefined();
});

test("a very long secret is removed", () => {
  const secret = numbered(9000, (n) => `k${n}x`);
  const scrubbed = new Scrubber({ patterns: [], root: "/work" }, { API_KEY: secret }).text(`It is ${secret}.`);
  expect(scrubbed).toMatch(/^It is (\[REDACTED\])+\.$/);
});

test("a parser of ours that takes too long is stopped, even inside a regular expression", () => {
  expect(() => withinTimeLimit(() => /(a+)+b/.test("a".repeat(60)), 10)).toThrow(UnparsableError);
});

test("the harness sees a crash, and an error with no place", async () => {
  const [target] = TARGETS.filter(({ name }) => name === "config");
  expect(await faultOn({ ...target, read: (text) => JSON.parse(text) }, "{", "")).toContain("SyntaxError");
  expect(await faultOn({ ...target, place: /elsewhere/ }, "version: x", "")).toContain("no place");
});
