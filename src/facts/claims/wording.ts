import type { Location } from "../../model/finding.ts";
import { BASIS } from "../agenda.ts";
import type { TrailStep } from "../site.ts";
import { subjectName } from "../subject.ts";
import type { Claim } from "./claim.ts";
import type { Evidence } from "./verdict.ts";

const MAX_STEPS = 8;

export function place({ file, line }: Location): string {
  return `${file}:${line}`;
}

export function stepLine(step: TrailStep): string {
  return `${place(step)}: ${step.note}`;
}

/** Such as `dead-field Order.qty in Demo/Pricing`. */
export function claimName(claim: Claim): string {
  return [claim.kind, claim.of, subjectName(claim), `in ${claim.package}`].filter(Boolean).join(" ");
}

/** All of the evidence but its summary. */
export function evidenceLines({
  location,
  trail,
  calls = [],
  basis,
  seed,
  note,
}: Partial<Evidence> & Pick<Evidence, "trail">): string[] {
  return [
    ...(note === undefined ? [] : [note]),
    ...(trail.length === 0 && location ? [place(location)] : trail.slice(0, MAX_STEPS).map(stepLine)),
    ...(trail.length > MAX_STEPS ? [`… and ${trail.length - MAX_STEPS} more`] : []),
    ...calls.map(({ call, outcome }) => `run: ${call} -> ${outcome}`),
    ...(basis === BASIS.observed ? [`${basis}; seed ${seed}`] : []),
  ];
}
