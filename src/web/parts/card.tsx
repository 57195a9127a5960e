import type { Card } from "../../facts/agenda.ts";
import type { TrailStep } from "../../facts/site.ts";
import { subjectName } from "../../facts/subject.ts";
import type { Location } from "../../model/finding.ts";
import { counted } from "../../model/wording.ts";
import { Badge } from "./inline.tsx";

export function CardHead({ card }: { card: Card }) {
  return (
    <>
      <span class="row">
        <Badge word={card.kind} tone="plain" />
        <strong class="mono grow">{subjectName(card)}</strong>
      </span>
      <span>{card.summary}</span>
      <span class="muted small">
        {card.location.file}:{card.location.line} · {card.basis}
        {card.runs !== undefined && ` (${counted(card.runs, "run")}, seed ${card.seed})`}
      </span>
    </>
  );
}

export function Trail({ steps, onStep }: { steps: readonly TrailStep[]; onStep(at: Location): void }) {
  if (steps.length === 0) return null;
  return (
    <ol class="trail">
      {steps.map((step, index) => (
        <li key={index}>
          <button type="button" class="link mono" onClick={() => onStep(step)}>
            {step.file}:{step.line}
          </button>{" "}
          {step.note}
        </li>
      ))}
    </ol>
  );
}

export function BlindSpots({ spots, onStep }: { spots: readonly TrailStep[]; onStep(at: Location): void }) {
  if (spots.length === 0) return null;
  return (
    <details class="notice warn" open={spots.length <= 3}>
      <summary>{counted(spots.length, "place")} could not be analysed, so cards may be missing.</summary>
      <Trail steps={spots.slice(0, 100)} onStep={onStep} />
    </details>
  );
}
