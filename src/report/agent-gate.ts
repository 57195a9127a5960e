import type { DiffResult } from "../app/agent/diff.ts";
import type { GateEntry, GateResult } from "../app/agent/gate.ts";
import { command, counted, excerpt } from "../model/wording.ts";
import { judgementText, type View } from "./agent-compare.ts";
import { capped, indented, lines, section } from "./layout.ts";
import { fitting, plain } from "./markdown-text.ts";

/** Lets a CI job find its own comment on a pull request, and replace it. */
const COMMENT_MARK = "<!-- trueup-gate -->";
const UNCHECKED = "An edit to a later prompt, such as a sub-agent's, was not tested: --drive agent tests it.";
const RUNS_IN_FULL = 3;

export function diffText(result: DiffResult, view: View = {}): string {
  const caveat = hasUncheckedPrompt(result) && UNCHECKED;
  return lines(headline(result), caveat, details(result, view) || undefined, tokensText(result), nextStep(result));
}

export function gateText(result: GateResult, view: View = {}): string {
  const failed = result.runs.filter(({ ok }) => !ok);
  const passed = result.runs.filter(({ ok }) => ok);
  const passing = passed
    .toSorted((a, b) => notesOf(b).length - notesOf(a).length)
    .map((run) =>
      lines(
        headline(run),
        capped(notesOf(run), 2).map((note) => indented(note)),
      ),
    );
  const failing = failed.map((run, index) => {
    const isInFull = "alignment" in run && (view.full || index < RUNS_IN_FULL);
    const body = isInFull ? details(run, view) : lines(reasonsOf(run));
    return lines(headline(run), indented(lines(body, nextStep(run))));
  });
  return lines(view.full ? passing : capped(passing, 20), failing, summary(result), tokensText(result));
}

/** For a pull request or a job summary. */
export function gateMarkdown(result: GateResult): string {
  const runs = result.runs.toSorted((a, b) => Number(a.ok) - Number(b.ok));
  const rows = runs.map((run) => {
    const why = capped([...reasonsOf(run), ...notesOf(run)], 4).map((text) => plain(text));
    return `| ${plain(run.label)} | ${verdictOf(run)} | ${coverageOf(run) ?? "none"} | ${why.join("<br>")} |`;
  });
  const models = [result.baseline_model, result.model]
    .filter(Boolean)
    .map((text) => plain(text))
    .join(" → ");
  return lines(
    COMMENT_MARK,
    `### ${summary(result)}`,
    models !== "" && ["", `Model: ${models}`],
    [
      "",
      "| Scenario | Verdict | Compared | Why |",
      "|---|---|---|---|",
      fitting(rows, "\n", "The JSON report lists them all."),
      "",
    ],
    tokensText(result),
    "",
  );
}

export function gateErrorMarkdown(message: string): string {
  return lines(COMMENT_MARK, "### The gate could not run.", "", plain(message), "");
}

function summary({ runs, ok, worst_severity, max_severity }: GateResult): string {
  const count = (status: GateEntry["status"]): number => runs.filter((run) => run.status === status).length;
  const counts = [
    `${count("passed")} passed`,
    count("failed") > 0 && `${count("failed")} failed`,
    count("not-judged") > 0 && `${count("not-judged")} could not be judged`,
  ];
  const verdict = ok ? "Gate passed" : "Gate failed";
  const limits = `Worst ${worst_severity}, limit ${max_severity}.`;
  const caveat = runs.some(hasUncheckedPrompt) ? ` ${UNCHECKED}` : "";
  return `${verdict}: ${counts.filter(Boolean).join(", ")}. ${limits}${caveat}`;
}

function verdictOf({ status, severity }: GateEntry): string {
  return status === "not-judged" ? "not judged" : `${status}, ${severity}`;
}

function coverageOf(run: GateEntry): string | undefined {
  if (!("compared" in run)) return undefined;
  const unchecked = run.unchecked_prompts > 0 ? `, ${counted(run.unchecked_prompts, "prompt")} not checked` : "";
  return `${run.compared.turns} of ${counted(run.compared.of, "turn")}${unchecked}`;
}

function headline(run: GateEntry): string {
  const coverage = coverageOf(run);
  const withheld =
    "withheld" in run && run.withheld.length > 0 ? `, ${counted(run.withheld.length, "call")} withheld` : "";
  return `${run.label}: ${verdictOf(run)}${coverage ? ` (compared ${coverage}${withheld})` : ""}`;
}

const hasUncheckedPrompt = (run: GateEntry): boolean => "compared" in run && run.unchecked_prompts > 0;

const notesOf = (run: GateEntry): string[] => ("notes" in run ? run.notes : []);

function reasonsOf(run: GateEntry): string[] {
  if (!("alignment" in run)) return [run.error.message];
  return run.rules.filter(({ severity }) => severity !== "NONE").map(({ id, detail }) => `${id}: ${detail}`);
}

function details(run: DiffResult, view: View): string {
  const withheld = run.withheld.map(({ tool, arguments: given }) => excerpt(`${tool} ${JSON.stringify(given)}`, 110));
  return lines(
    // The steps that are missing from a run that broke off say nothing about the model.
    (run.compared.turns === 0 && run.gaps.length > 0 ? lines(run.gaps) : judgementText(run, view)) || undefined,
    section("Not in the record, and not executed", [...new Set(withheld)], 8),
    section("Notes", run.notes, 8),
  );
}

function tokensText({ tokens, requests }: Pick<GateResult, "tokens" | "requests">): string {
  return `Spent ${counted(tokens.input, "input token")} and ${counted(tokens.output, "output token")} in ${counted(requests, "request")}.`;
}

function nextStep(run: GateEntry): string | undefined {
  if (run.error) return run.error.hint;
  if (!("alignment" in run)) return undefined;
  const accept = command("agent", "accept", run.candidate_run_id);
  if (run.withheld.some(({ isRead }) => !isRead)) return `If this is intended, record it for real: ${run.record}`;
  if (!run.ok) return run.scenario === undefined ? undefined : `If this is intended: ${accept}`;
  return run.needs_accept && run.scenario ? `The agent has changed. To make it the baseline: ${accept}` : undefined;
}
