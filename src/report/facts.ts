import type { DiffResult } from "../app/facts/diff.ts";
import type { ExploreResult } from "../app/facts/explore.ts";
import type { VerifyResult } from "../app/facts/verify.ts";
import type { Card } from "../facts/agenda.ts";
import { claimName, evidenceLines, place, stepLine } from "../facts/claims/wording.ts";
import type { ChangedBinding, ChangedFact } from "../facts/diff/diff.ts";
import type { Answer, Reply } from "../facts/questions.ts";
import type { TrailStep } from "../facts/site.ts";
import { subjectName } from "../facts/subject.ts";
import { counted } from "../model/wording.ts";
import { capped, indented, lines, section } from "./layout.ts";

function cardText(card: Card, steps: number): string {
  const basis = card.seed === undefined ? "" : ` (${card.basis}; seed ${card.seed})`;
  const elsewhere = card.evidence.filter((step) => steps > 1 || place(step) !== place(card.location));
  return lines(
    `${card.id} ${card.kind} ${place(card.location)}: ${card.summary}${basis}`,
    elsewhere.slice(0, steps).map((step) => indented(stepLine(step))),
  );
}

function replyText(label: string, { answer, summary, trail }: Reply): string {
  return indented(
    lines(
      `${label}: ${answer}. ${summary}`,
      trail.map((step) => indented(stepLine(step))),
    ),
  );
}

function answerText(answer: Answer): string {
  const users = answer.users?.map((user) => `${place(user.location)}: ${user.binding}`) ?? [];
  return lines(
    `${subjectName(answer)} (${place(answer.location)})`,
    answer.inputs?.map((input) => replyText(`${input.param} reaches the result`, input)),
    answer.inputs?.length === 0 && "  It has no parameters.",
    answer.read && replyText("in use", answer.read),
    section("used by", users).map((line) => indented(line)),
  );
}

function blindText(blindSpots: readonly TrailStep[]): string[] {
  return section("Not analysed", blindSpots.map(stepLine), 5);
}

function samplingText(sampling: ExploreResult["sampling"]): string[] {
  if (!sampling) return [];
  const { sampled, seed, overBudget, notSampled } = sampling;
  const reasons = notSampled.map(({ location, binding, reason }) => `${place(location)}: ${binding}: ${reason}`);
  const rest = overBudget > 0 ? `; ${overBudget} more need --sample-all` : "";
  return [`Sampled ${counted(sampled, "function")} with seed ${seed}${rest}.`, ...section("Not sampled", reasons, 5)];
}

export function exploreText({
  cards,
  total,
  kinds,
  next,
  packages,
  blindSpots,
  sampling,
  answers,
}: ExploreResult): string {
  const listed = cards.map((card) => cardText(card, cards.length === 1 ? Number.POSITIVE_INFINITY : 1));
  if (answers) return lines(capped(answers.map(answerText), 10), listed, blindText(blindSpots));
  const counts = Object.entries(kinds).map(([kind, count]) => `${count} ${kind}`);
  return lines(
    listed,
    listed.length > 0 && "",
    `${counted(total, "card")} in ${counted(packages, "package")}${total > 0 ? `: ${counts.join(", ")}` : ""}.`,
    total > 0 && "Each is a static fact unless it says otherwise. For one card's evidence: --card ID",
    next !== undefined && `For the next page: --offset ${next}`,
    samplingText(sampling),
    blindText(blindSpots),
  );
}

export function verifyText({ ok, verdicts, counts }: VerifyResult): string {
  const each = verdicts.map(({ claim, verdict, evidence }) =>
    lines(
      `${verdict}: ${claimName(claim)}${claim.id === undefined ? "" : ` (id: ${claim.id})`}`,
      indented(lines(evidence.summary, evidenceLines(evidence))),
    ),
  );
  const totals = Object.entries(counts).flatMap(([verdict, count]) => (count > 0 ? [`${count} ${verdict}`] : []));
  const isOpen = ok && counts["not-provable"] > 0;
  const outcome = ok ? "OK" : "FAILED";
  return lines(
    each,
    "",
    isOpen
      ? `None refuted: ${totals.join(", ")}. --strict fails on what is not provable.`
      : `${outcome}: ${totals.join(", ")}.`,
  );
}

function changedText({ binding, location, noLongerReaches, nowReaches, users, differsOn }: ChangedBinding): string {
  const notes = [
    ...noLongerReaches.map((param) => `${param} no longer reaches the result`),
    ...nowReaches.map((param) => `${param} now reaches the result`),
    counted(users, "user"),
  ];
  return lines(
    `${place(location)}: ${binding}: ${notes.join("; ")}`,
    differsOn && indented(`${differsOn.call}: before, it ${differsOn.before}; now it ${differsOn.after}`),
  );
}

export function diffText({ introduced, removed, observed, consumers, changed, blindSpots }: DiffResult): string {
  const factText = (card: ChangedFact): string => {
    const users = consumers.filter(({ facts }) => facts.includes(card.id)).map(({ binding }) => binding);
    return lines(
      cardText(card, 0),
      card.otherwiseUnknown !== undefined && indented(`not known in the other version: ${card.otherwiseUnknown}`),
      users.length > 0 && indented(`consumers: ${capped(users, 6).join(", ")}`),
    );
  };
  return lines(
    section("Introduced", introduced.map(factText), 30),
    section("Removed", removed.map(factText), 30),
    section(
      "Newly observed",
      observed.map((card) => cardText(card, 0)),
      30,
    ),
    section("Changed", changed.map(changedText), 30),
    blindText(blindSpots),
    `${counted(introduced.length, "fact")} introduced, ${removed.length} removed; ${counted(changed.length, "binding")} changed.`,
  );
}
