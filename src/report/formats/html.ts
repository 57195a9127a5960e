import type { CheckResult, ReviewItem } from "../../app/gate/result.ts";
import type { Finding } from "../../model/finding.ts";
import { escapeMarkup, levelOf, placeOf, type Report } from "./report.ts";

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --faint: #8881; --error: #c62828; --warning: #8a5a00; --note: #1b7340; }
@media (prefers-color-scheme: dark) { :root { --error: #ff8a80; --warning: #f0c05a; --note: #7bd6a0; } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.4rem; } h2 { font-size: 1.1rem; margin-top: 2rem; }
details { border: 1px solid var(--line); border-radius: 6px; padding: .5rem .9rem; margin: .6rem 0; }
summary { cursor: pointer; }
pre, code { font: 13px/1.45 ui-monospace, monospace; }
pre { background: var(--faint); padding: .6rem; border-radius: 4px; overflow-x: auto; }
blockquote { margin: .6rem 0; padding-left: .8rem; border-left: 3px solid var(--line); }
table { border-collapse: collapse; width: 100%; }
th, td { text-align: left; vertical-align: top; padding: .4rem .6rem; border-bottom: 1px solid var(--line); }
td:first-child { white-space: nowrap; }
.error, del { color: var(--error); } .warning { color: var(--warning); } .note, ins { color: var(--note); }
ins, del { text-decoration: none; }
`;

/** A browser shows a page of more open findings than this slowly, and a reader wants the list first. */
const SHOWN_OPEN = 20;

function tag(name: string, text: string | undefined): string {
  return text ? `<${name}>${escapeMarkup(text)}</${name}>` : "";
}

function diffHtml(diff: string): string {
  const marked = diff.split("\n").map((line) => {
    if (line.startsWith("+")) return tag("ins", line);
    return line.startsWith("-") ? tag("del", line) : escapeMarkup(line);
  });
  return `<pre>${marked.join("\n")}</pre>`;
}

function findingHtml(result: CheckResult, finding: Finding, index: number): string {
  const { severity, rule, location, message, belief, governing, diff, evidence, fix } = finding;
  return [
    `<details${index < SHOWN_OPEN ? " open" : ""}>`,
    `<summary><b class="${levelOf(finding)}">${escapeMarkup(`${severity} ${rule}`)}</b> ${tag("code", placeOf(result, location))}</summary>`,
    tag("p", message),
    tag("blockquote", governing && `${belief}: ${governing}`),
    diff ? diffHtml(diff) : "",
    tag("pre", evidence?.join("\n")),
    `<p>Fix:</p>${tag("pre", fix)}</details>`,
  ].join("");
}

function reviewRow(result: CheckResult, { kind, message, before, after, why, location }: ReviewItem): string {
  const cells = [
    escapeMarkup(kind),
    escapeMarkup(message) +
      (before ? `<br>${tag("del", `Before: ${before}`)}` : "") +
      (after ? `<br>${tag("ins", `After: ${after}`)}` : ""),
    why === undefined ? "<b>None given</b>" : escapeMarkup(why),
    tag("code", placeOf(result, location)),
  ];
  return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join("")}</tr>`;
}

function reviewHtml(result: CheckResult): string[] {
  if (!result.review?.length) return [];
  return [
    "<h2>For the reviewer</h2><p>Each of these can turn the gate green without a fix.</p>",
    "<table><tr><th>Kind</th><th>What</th><th>Reason</th><th>Where</th></tr>",
    ...result.review.map((item) => reviewRow(result, item)),
    "</table>",
  ];
}

/** One file, with no script, that loads nothing. */
export function html({ result, summary: [verdict = "", ...counts] }: Report): string {
  const passing = result.checked > 0 ? "note" : "warning";
  return [
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    `<meta name="viewport" content="width=device-width, initial-scale=1"><title>trueup check</title><style>${STYLE}</style></head>`,
    `<body><main><h1 class="${result.ok ? passing : "error"}">${escapeMarkup(verdict)}</h1>`,
    ...counts.map((line) => tag("p", line)),
    ...(result.findings.length > 0 ? ["<h2>Findings</h2>"] : []),
    ...result.findings.map((finding, index) => findingHtml(result, finding, index)),
    ...reviewHtml(result),
    "</main></body></html>",
  ].join("\n");
}
