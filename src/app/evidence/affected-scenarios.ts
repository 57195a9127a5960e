import { Reach } from "../../graph/code/reach.ts";
import { languageOf } from "../../languages/registry.ts";
import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import { groupBy, remembered, sorted } from "../../model/order.ts";
import type { Session } from "../session.ts";
import { placedLinks } from "./scenario-links.ts";

/** Gives the locators of the linked scenarios that can run some code, or read it. It runs nothing. */
export async function affectedScenarios(session: Session): Promise<(ids: readonly string[]) => string[]> {
  const reach = new Reach(session.resolver);
  const reached = new Map<string, Map<string, CodeLocator[]>>();
  const reachedBy = (id: string): Map<string, CodeLocator[]> =>
    remembered(reached, id, () =>
      groupBy(
        [...reach.code([id])].flatMap((each) => parseCodeLocator(each) ?? []),
        ({ path }) => path,
      ),
    );
  const leadsTo = (id: string, place: CodeLocator): boolean => {
    const byPath = reachedBy(id);
    if (byPath.get(place.path)?.some((other) => holdsEither(place, other))) return true;
    return (
      !languageOf(place.path) && [...byPath.keys()].some((path) => languageOf(path) && reach.mayRead(path, place.path))
    );
  };
  const placed = await placedLinks(session);
  return (ids) => {
    const places = ids.flatMap((id) => parseCodeLocator(id) ?? []);
    const leading = placed.filter(({ link, at }) => places.some((place) => leadsTo(at ?? link.to, place)));
    return sorted(new Set(leading.map(({ scenario }) => scenario.id)));
  };
}

function holdsEither(a: CodeLocator, b: CodeLocator): boolean {
  return (
    a.kind === "file" || b.kind === "file" || `${a.name}.`.startsWith(`${b.name}.`) || b.name.startsWith(`${a.name}.`)
  );
}
