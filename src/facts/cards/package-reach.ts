import { groupBy, sorted } from "../../model/order.ts";
import { excerpt } from "../../model/wording.ts";
import type { Package, Program, Relay } from "../form.ts";
import { relayTrail } from "../relay-trail.ts";
import type { Site } from "../site.ts";
import { type Finding, siteIn } from "./sites.ts";

export function packageReaches({ packages }: Program): Site[] {
  return packages.flatMap((owner) => [...namedReaches(owner), ...relayedReaches(owner), ...computedReaches(owner)]);
}

/** It names no target, and its `value` is what the name of any would start with. */
function computedReaches(owner: Package): Site[] {
  return (owner.computedImports ?? []).map(({ prefix, line }) =>
    siteIn(
      { package: owner, name: undefined },
      line,
      "package-reach",
      {},
      {
        standing: "unknown",
        summary: `${owner.name} loads code by a computed name or a pattern.`,
        trail: [{ file: owner.file, line, note: `may load any file${prefix && ` whose path starts with ${prefix}`}` }],
        value: prefix,
      },
    ),
  );
}

/** The packages that it does not import itself, but whose names others pass on to it. */
function relayedReaches(owner: Package): Site[] {
  const direct = new Set([owner.name, ...owner.imports.map(({ target }) => target)]);
  const relays = (owner.relays ?? []).filter(({ target }) => !direct.has(target));
  return [...groupBy(relays, ({ target }) => target)].map(([target, all]) => {
    const certain = all.filter(({ isCertain }) => isCertain);
    const first = (certain[0] ?? all[0]) as Relay;
    const names = sorted(new Set(certain.map(({ name }) => name))).join(", ");
    const way = `${target} through ${first.through[0]?.package}`;
    const trail = relayTrail(owner, first);
    const finding: Finding = first.isCertain
      ? {
          standing: "holds",
          summary: `${owner.name} reaches ${way}, by ${excerpt(names, 80)}.`,
          trail,
          value: names,
          interest: 1,
        }
      : {
          standing: "unknown",
          summary: `${owner.name} may reach ${way}: it is not known which names it takes.`,
          trail,
        };
    return siteIn({ package: owner, name: undefined }, first.line, "package-reach", { target }, finding);
  });
}

function namedReaches(owner: Package): Site[] {
  return [...groupBy(owner.imports, ({ target }) => target)].flatMap(([target, imports]) => {
    if (target === owner.name) return [];
    const names = sorted(new Set(imports.map(({ name }) => name))).join(", ");
    const trail = [...groupBy(imports, ({ line }) => line)].slice(0, 5).map(([line, taken]) => ({
      file: owner.file,
      line,
      note: `takes ${excerpt(taken.map(({ name }) => name).join(", "), 80)}`,
    }));
    const summary = `${owner.name} reaches ${target}${names ? `, by ${excerpt(names, 80)}` : ""}.`;
    const finding = { standing: "holds", summary, trail, value: names, interest: 1 } as const;
    return siteIn({ package: owner, name: undefined }, trail[0]?.line ?? 1, "package-reach", { target }, finding);
  });
}
