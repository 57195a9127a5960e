import type { Relay } from "../../form.ts";
import type { Package } from "../core.ts";

/** Follows each imported name through the packages that export it again. Imports form no cycle. */
export function relaysOf({ imports }: Package, packages: ReadonlyMap<string, Package>): Relay[] {
  const relays: Relay[] = [];
  for (const { package: first, names } of imports)
    for (const { name, at } of names) {
      const chain: Relay[] = [{ target: first, name, line: at.line, through: [], isCertain: true }];
      for (const relay of chain) {
        const holder = packages.get(relay.target);
        if (!holder) continue;
        // `export Shape()` passes on the constructors with their type.
        const made = holder.exports.constructors.get(relay.name);
        const type = [...holder.exports.types].find(([, each]) => made && each.constructors.includes(made))?.[0];
        for (const line of holder.imports)
          for (const { name, at, passedOnAs } of line.names) {
            if (passedOnAs === undefined || (passedOnAs !== relay.name && passedOnAs !== type)) continue;
            const through = [...relay.through, { package: holder.name, file: holder.file, line: at.line }];
            chain.push({
              ...relay,
              target: line.package,
              name: passedOnAs === relay.name ? name : relay.name,
              through,
            });
          }
      }
      relays.push(...chain.slice(1));
    }
  return relays;
}

/** A package that defines nothing can only pass on what it imports. */
export function onlyPassedOn({ imports, globals, types }: Package): string[] {
  return globals.length + types.length > 0 ? [] : imports.map((line) => line.package);
}
