import { remembered } from "../model/memo.ts";
import type { Analysis } from "./analysis/analysis.ts";
import { shapeOf } from "./analysis/graph/same-code.ts";
import type { Place } from "./analysis/graph/values.ts";
import { parametersOf } from "./cards/parameters.ts";
import { TOP_LEVEL } from "./cards/sites.ts";
import type { Package, Struct } from "./form.ts";
import type { BindingOutline, PackageFacts } from "./site.ts";

/** The bindings and structs of each package, with the bindings that use them. */
export function outlines({ program, graph, heap }: Analysis): Map<Package, Pick<PackageFacts, "bindings" | "structs">> {
  const users = new Map<Place | Struct, Map<Place, number>>();
  const use = (used: Place | Struct | undefined, user: Place, line: number) => {
    const known = used && used !== user ? remembered(users, used, () => new Map<Place, number>()) : undefined;
    if (known && !known.has(user)) known.set(user, line);
  };
  const { survey } = graph;
  for (const { variable, place, line } of survey.mentions) use(survey.placeOf.get(variable), place, line);
  for (const [unit, calls] of heap.callers) {
    if (unit.place.unit === unit) for (const { place, line } of calls) use(unit.place, place, line);
  }
  for (const unit of graph.units) {
    for (const { held, place, line } of unit.values) {
      for (const type of held ?? []) for (const struct of type.structs ?? []) use(struct, place, line);
    }
  }
  const usersOf = (used: Place | Struct): BindingOutline["users"] =>
    [...(users.get(used) ?? [])].map(([{ package: owner, name }, line]) => ({
      package: owner.name,
      binding: name ?? TOP_LEVEL,
      location: { file: owner.file, line },
    }));

  const all = new Map(
    program.packages.map((owner) => {
      const structs = owner.structs.map((struct) => ({
        name: struct.name,
        location: { file: owner.file, line: struct.line },
        fields: struct.fields.map(({ name }) => name),
        users: usersOf(struct),
      }));
      return [owner, { bindings: [] as BindingOutline[], structs }];
    }),
  );
  for (const place of survey.places) {
    const { package: owner, unit, line, endLine } = place;
    all.get(owner)?.bindings.push({
      name: place.name as string,
      location: { file: owner.file, line },
      endLine,
      params: unit ? parametersOf(unit).map(({ name }) => name) : [],
      shape: unit && place.code.op !== "class" ? shapeOf(unit.fn.body, unit.fn) : shapeOf(place.code, undefined),
      users: usersOf(place),
    });
  }
  return all;
}
