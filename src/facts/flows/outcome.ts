import type { Location } from "../../model/finding.ts";
import type { Site, Subject, TrailStep } from "../site.ts";

export interface Departure {
  location: Location;
  summary: string;
  trail: TrailStep[];
  /** The package that a layer may not reach. */
  target?: string;
}

/** What was found of one mutation, or of one package of a layer. */
export interface Conformance {
  /** Each is certain. */
  departures: Departure[];
  /** Where sight was lost. */
  doubts: TrailStep[];
  /** What to say, and to show, if it conforms. */
  summary: string;
  evidence: TrailStep[];
}

/** A broken declaration is the most telling card there is, and a kept one is routine. */
const DIVERGENCE_INTEREST = 98;
const INSTANCE_INTEREST = 5;

/** One `flow-instance` site, and at least one `flow-divergence` site that says the opposite. */
export function sitesOf(
  subject: Subject,
  location: Location,
  { departures, doubts, summary, evidence }: Conformance,
): Site[] {
  const [departure] = departures;
  if (departure) {
    const divergences = departures.map(
      ({ target, ...found }): Site => ({
        kind: "flow-divergence",
        subject: target === undefined ? subject : { ...subject, target },
        standing: "holds",
        ...found,
        value: found.summary,
        interest: DIVERGENCE_INTEREST,
      }),
    );
    const { location, summary, trail } = departure;
    return [{ kind: "flow-instance", subject, standing: "fails", location, summary, trail }, ...divergences];
  }
  const [doubt] = doubts;
  if (doubt) {
    const unknown = {
      subject,
      standing: "unknown" as const,
      location: { file: doubt.file, line: doubt.line },
      summary: `It is not known whether ${subject.binding ?? subject.package} follows \`${subject.flow}\`: ${doubt.note}.`,
      trail: doubts.slice(0, 5),
    };
    return [
      { kind: "flow-instance", ...unknown },
      { kind: "flow-divergence", ...unknown },
    ];
  }
  const kept = { subject, location, summary, trail: evidence };
  return [
    { kind: "flow-instance", standing: "holds", ...kept, interest: INSTANCE_INTEREST },
    { kind: "flow-divergence", standing: "fails", ...kept },
  ];
}
