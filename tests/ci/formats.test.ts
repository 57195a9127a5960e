import { describe, expect, test } from "vitest";
import { render } from "../../src/report/formats/index.ts";
import { Repo } from "../support/repo.ts";
import { validators } from "./tools.ts";

const HOSTILE = [
  "<script>alert(1)</script> <img src=x onerror=alert(1)> ]]> &amp; [link](https://evil.example) ![x](y) @everyone",
  "::error::forged ##[error]forged",
  "```",
  "# heading | cell \u001b[31m \u0000 \ud800 \uffff 100%0A",
].join("\n");

const finding = (severity, more = {}) => ({
  part: "graph",
  rule: "changed",
  severity,
  message: HOSTILE,
  location: { file: "src/é <b>, a:#1.ts", line: 3 },
  belief: "int:a",
  governing: HOSTILE,
  diff: `-old\n+${HOSTILE}`,
  evidence: [HOSTILE],
  fix: HOSTILE,
  ...more,
});

const FAILED = {
  summary: ["FAILED: 2 findings.", HOSTILE],
  version: "1.2.3",
  result: {
    ok: false,
    checked: 4,
    parts: ["graph", "facts"],
    folder: "app",
    error: { code: "invalid-file", message: "bad", hint: "fix" },
    findings: [
      finding("CRITICAL"),
      finding("HIGH", { part: "facts", couldNotRun: "invalid-file" }),
      finding("LOW"),
      finding("NONE"),
    ],
    review: [
      {
        kind: "reworded",
        part: "graph",
        subject: "int:a",
        message: HOSTILE,
        before: HOSTILE,
        after: "",
        location: { file: "a.md", line: 1 },
      },
    ],
  },
};
const passing = (checked: number) => ({
  summary: ["OK."],
  version: "1.2.3",
  result: { ok: true, checked, parts: ["graph"], findings: [] },
});

const tools = validators();
const saved = (text: string) => new Repo().write({ report: text }).path("report");

describe.runIf(tools)("with other people's validators", () => {
  test.each(["sarif", "junit"])("%s is valid by its schema", (format) => {
    for (const report of [FAILED, passing(0)]) expect(tools[format](saved(render(format, report)))).toBe("");
    const broken = render(format, FAILED)
      .replaceAll('"level": "error"', '"level": "bad"')
      .replaceAll("failure", "fault");
    expect(tools[format](saved(broken))).not.toBe("");
  });

  test("in Markdown, the repository's text makes no element of its own", () => {
    const page = tools.renderMarkdown(saved(render("markdown", FAILED)));
    const tags = new Set(Array.from(page.matchAll(/<(\w+)/g), ([, name]) => name));
    expect([...tags].sort()).toEqual(["blockquote", "br", "code", "h2", "h3", "h4", "p", "pre", "strong"]);
    expect(page.replace(/<pre>.*?<\/pre>/gs, "")).not.toMatch(/@everyone|https:\/\/evil/);
  });
});

test("SARIF has each finding's level and place, from the repository's top", () => {
  const [run] = JSON.parse(render("sarif", FAILED)).runs;
  expect(run.results.map(({ level }) => level)).toEqual(["error", "error", "warning", "note", "note"]);
  expect(decodeURIComponent(run.results[0].locations[0].physicalLocation.artifactLocation.uri)).toBe(
    "app/src/é <b>, a:#1.ts",
  );
  expect(run.invocations[0].executionSuccessful).toBe(false);
});

test("SARIF has what code scanning requires of a rule, doubles braces, and keeps within its limit", () => {
  const findings = Array(25_001).fill({ ...FAILED.result.findings[2], message: "{a} {{b}}" });
  const [run] = JSON.parse(render("sarif", { ...FAILED, result: { ...FAILED.result, findings, review: [] } })).runs;
  const text = expect.stringMatching(/\w \w/);
  expect(run.tool.driver.rules).toMatchObject([{ fullDescription: { text }, help: { text } }]);
  expect([run.results.length, run.results[0].message.text.split("\n")[0]]).toEqual([25_000, "{{a}} {{{{b}}}}"]);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain("25000 of 25001");
});

test("JUnit tells failures from errors, and a check of nothing from a pass", () => {
  expect(render("junit", FAILED)).toContain('<testsuites name="trueup" tests="5" failures="1" errors="1">');
  expect(render("junit", passing(0))).toContain("<skipped");
  expect(render("junit", passing(1))).not.toContain("<skipped");
});

test("each annotation is one line, and no text starts a workflow command", () => {
  const printed = render("github", FAILED).split("\n");
  expect(printed.map((line) => /^(?:::\w+|trueup:) /.exec(line)?.[0].trim())).toEqual([
    "::error",
    "::error",
    "::warning",
    "::notice",
    "::notice",
    "trueup:",
    "trueup:",
  ]);
  expect(printed[0]).toMatch(/^::error file=app\/src\/é <b>%2C a%3A#1.ts,line=3,title=[^:]+::.*100%250A/);
  expect(printed.join()).not.toContain("##[");
});

const reporting = (findings: object[]) => ({ ...FAILED, result: { ...FAILED.result, findings, review: [] } });

test("an annotation that the runner would cut keeps its fix", () => {
  const [line] = render("github", reporting([finding("HIGH", { diff: "+x\n".repeat(5000), fix: "do so" })])).split(
    "\n",
  );
  const message = decodeURIComponent(line.slice(line.indexOf("::", 2) + 2));
  expect(message.length).toBeLessThanOrEqual(4096);
  expect(message).toMatch(/…\nFix: do so$/);
});

test("JUnit cases have times and distinct names, and a large report stays under GitLab's 30 MB", () => {
  const large = finding("HIGH", { message: "It changed.", subject: "x".repeat(600), diff: "<".repeat(100_000) });
  const xml = render("junit", reporting(Array(100).fill(large)));
  expect(new Set(xml.match(/<testcase [^>]* time="0">/g)).size).toBe(101);
  expect(Buffer.byteLength(xml)).toBeLessThan(30e6);
});

test("the HTML page has no script, and loads nothing", () => {
  const page = render("html", FAILED);
  expect(page).not.toMatch(/<(?:script|img|link|a)\b/);
  expect(page).toContain("&#60;script&#62;alert(1)");
});

test("a summary of thousands of findings fits in a comment, and says what it leaves out", () => {
  const { findings, review } = FAILED.result;
  const result = { ...FAILED.result, findings: Array(3000).fill(findings[0]), review: Array(3000).fill(review[0]) };
  const text = render("markdown", { ...FAILED, result });
  expect(text.length).toBeLessThan(65_536);
  expect(text.match(/\d+ more do not fit/g)).toHaveLength(2);
});
