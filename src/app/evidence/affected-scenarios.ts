import { Reach } from "../../graph/code/reach.ts";
import { languageOf } from "../../languages/registry.ts";
import { type CodeLocator, parseCodeLocator } from "../../model/locator.ts";
import { remembered } from "../../model/memo.ts";
import { groupBy, sorted } from "../../model/order.ts";
import type { Session } from "../session.ts";
import { placedLinks } from "./scenario-links.ts";

/** Gives the locators of the linked scenarios that can run some code, or read it. It runs nothing. */
export async function affectedScenarios(session: Session): Promise<(ids: readonly string[]) => string[]> {
  const reach = new Reach(session.resolver);
  const scenariosAt = groupBy(await placedLinks(session), ({ link, at }) => at ?? link.to);
  // By file, so that each question costs its answer and not the number of scenarios.
  let byFile: Map<string, { from: string; place: CodeLocator }[]> | undefined;
  const reachedIn = () => {
    byFile ??= groupBy(
      [...scenariosAt.keys()].flatMap((from) =>
        [...reach.code([from])].flatMap((id) => parseCodeLocator(id) ?? []).map((place) => ({ from, place })),
      ),
      ({ place }) => place.path,
    );
    return byFile;
  };
  const readers = new Map<string, string[]>();
  const readersOf = (file: string): string[] =>
    remembered(readers, file, () => {
      const mentioned = reach.mentions([file]);
      return [...reachedIn().keys()].filter((path) => languageOf(path) && mentioned(path).length > 0);
    });
  const leadingTo = (place: CodeLocator) => [
    ...(reachedIn().get(place.path) ?? []).filter((other) => holdsEither(place, other.place)),
    ...(languageOf(place.path) ? [] : readersOf(place.path).flatMap((path) => reachedIn().get(path) ?? [])),
  ];
  return (ids) => {
    const places = ids.flatMap((id) => parseCodeLocator(id) ?? []);
    const links = [...new Set(places.flatMap(leadingTo).map(({ from }) => from))];
    return sorted(new Set(links.flatMap((from) => scenariosAt.get(from) ?? []).map(({ scenario }) => scenario.id)));
  };
}

function holdsEither(a: CodeLocator, b: CodeLocator): boolean {
  return (
    a.kind === "file" || b.kind === "file" || `${a.name}.`.startsWith(`${b.name}.`) || b.name.startsWith(`${a.name}.`)
  );
}
