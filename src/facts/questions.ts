import { TrueupError } from "../model/errors.ts";
import type { Location } from "../model/finding.ts";
import { REACHES } from "./cards/kinds.ts";
import { lacks } from "./claims/scope.ts";
import type { BindingOutline, PackageFacts, Site, Subject, TrailStep } from "./site.ts";

export interface Reply {
  answer: "yes" | "no" | "unknown";
  summary: string;
  trail: TrailStep[];
}

export interface Answer extends Subject {
  location: Location;
  /** For a binding: whether each parameter reaches the result, and by what path. */
  inputs?: (Reply & { param: string })[];
  users?: BindingOutline["users"];
  /** For a field: whether it is read, and where. */
  read?: Reply;
}

/** The answers for every binding and field that has the name. A name may leave out its class or struct. */
export function answersAbout(
  packages: readonly PackageFacts[],
  { binding, field }: { binding?: string; field?: string },
): Answer[] {
  return [
    ...(binding === undefined ? [] : named(binding, "binding", packages.flatMap(bindingAnswers))),
    ...(field === undefined ? [] : named(field, "field", packages.flatMap(fieldAnswers))),
  ];
}

type Candidate = { name: string; answer(): Answer };

function named(typed: string, noun: string, candidates: Candidate[]): Answer[] {
  const exact = candidates.filter(({ name }) => name === typed);
  const found = exact.length > 0 ? exact : candidates.filter(({ name }) => name.endsWith(`.${typed}`));
  if (found.length > 0) return found.map(({ answer }) => answer());
  const message = lacks(
    "The program",
    noun,
    typed,
    candidates.map(({ name }) => name),
  );
  throw new TrueupError({ code: `unknown-${noun}`, message, hint: "Check the name, and the paths that were given." });
}

function replyOf({ standing, summary, trail }: Site, yes: Site["standing"]): Reply {
  if (standing === "unknown") return { answer: "unknown", summary, trail };
  return { answer: standing === yes ? "yes" : "no", summary, trail };
}

function bindingAnswers({ name: inPackage, bindings, sites }: PackageFacts): Candidate[] {
  return bindings.map(({ name, location, users }) => ({
    name,
    answer: () => ({
      package: inPackage,
      binding: name,
      location,
      inputs: sites
        .filter(({ kind, subject }) => kind === REACHES.kind && subject.binding === name)
        .map((site) => ({ param: site.subject.param as string, ...replyOf(site, "holds") })),
      users,
    }),
  }));
}

function fieldAnswers({ sites }: PackageFacts): Candidate[] {
  return sites
    .filter(({ kind }) => kind === "dead-field")
    .map((site) => ({
      name: `${site.subject.struct}.${site.subject.field}`,
      answer: () => ({ ...site.subject, location: site.location, read: replyOf(site, "fails") }),
    }));
}
