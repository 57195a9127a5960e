import { groupBy, sorted } from "../../model/order.ts";
import { excerpt } from "../../model/wording.ts";
import type { Package, Program } from "../form.ts";
import type { Site } from "../site.ts";
import { siteIn } from "./sites.ts";

export function packageReaches({ packages }: Program): Site[] {
  return packages.flatMap((owner) => [...namedReaches(owner), ...computedReaches(owner)]);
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
