import type { Place, Value } from "../analysis/graph/values.ts";
import type { Package } from "../form.ts";
import type { Site, Subject } from "../site.ts";

/** What a kind says of one place. */
export type Finding = Pick<Site, "standing" | "summary" | "trail" | "value" | "interest">;

/** The binding name of code that is outside any binding. */
export const TOP_LEVEL = "(top level)";

const ROUTINE_INTEREST = 4;

export function siteIn(
  place: Place | { package: Package; name: undefined },
  line: number,
  kind: string,
  keys: Omit<Subject, "package">,
  finding: Finding,
): Site {
  const subject: Subject = { package: place.package.name };
  if (place.name !== undefined) subject.binding = place.name;
  else if ("code" in place) subject.binding = TOP_LEVEL;
  const site: Site = {
    kind,
    subject: Object.assign(subject, keys),
    location: { file: place.package.file, line },
    ...finding,
  };
  if (place.package.routine && site.interest !== undefined) site.interest = Math.min(site.interest, ROUTINE_INTEREST);
  return site;
}

export const siteAt = (at: Value, kind: string, keys: Omit<Subject, "package">, finding: Finding): Site =>
  siteIn(at.place, at.line, kind, keys, finding);

/** A leading underscore says that the author knows it is unused. */
export const isMarkedUnused = (name: string) => /^#?_/.test(name) || /^(unused|ignored?)(?![a-z])/.test(name);
