import type { Expr } from "../../form.ts";
import { computed, decide } from "./conditions.ts";
import { ownMember } from "./members.ts";
import type { Outcome, Path } from "./path.ts";
import { alsoFrom, type Origin, union, type Value } from "./values.ts";
import type { Walk } from "./walk.ts";
import { GUARD_BIT } from "./watcher.ts";

/**
 * Splits the outcomes of a call of the guard into those where it passed and those where it refused. The caller's own
 * test of the answer then goes one way on each, so a caller that ignores it is seen to write after a refusal.
 */
export function answered(walk: Walk, site: Expr, outcomes: Outcome[], asked: Origin): Outcome[] {
  const { watcher } = walk;
  const at = walk.locate(site);
  const returned = outcomes.filter(({ jump }) => !jump);
  const isSilent = returned.every(({ value }) => value.kind === "constant" && value.value === undefined);
  const gives = watcher.flow.guard?.gives ?? (isSilent ? "returns" : undefined);
  walk.events++;
  return outcomes.flatMap(({ path, value, jump }): Outcome[] => {
    // An IO value has not answered yet: running it does.
    if (!jump && value.kind === "closure") return [{ path, value: alsoFrom({ ...value, isGuard: true }, asked) }];
    const origin = union([asked, value]);
    const sides = jump ? [{ path, truth: false }] : passes(walk, site, path, value, gives);
    return sides.map((side) => {
      watcher.guarded(side.path, at, origin, side.truth);
      return { path: side.path, value: alsoFrom(value, { must: 0, may: GUARD_BIT }), jump };
    });
  });
}

function passes(
  walk: Walk,
  site: Expr,
  path: Path,
  value: Value,
  gives: string | undefined,
): { path: Path; truth: boolean }[] {
  if (gives === "returns") return [{ path, truth: true }];
  const tag = value.kind === "object" ? path.heap.get(value.id)?.tag : undefined;
  if (gives === undefined && tag !== undefined) {
    walk.lose(path, site, `the guard gives ${tag}, and the flow does not say with \`gives\` which answer passes`);
  }
  if (gives === undefined && tag === undefined && value.kind === "object" && mayRefuse(path, value.id)) {
    walk.lose(
      path,
      site,
      "the guard gives an object, and the flow does not say with `gives` which field means that it passed",
    );
  }
  if (gives === undefined || gives === "true") return decide(walk, path, value, site);
  if (gives === "false") return decide(walk, path, value, site).map((side) => ({ ...side, truth: !side.truth }));
  if (/^[A-Z]/.test(gives)) return decide(walk, path, computed(walk, path, `is:${gives}`, [value]), site);
  const field = ownMember(walk, path, value, gives);
  if (field) return decide(walk, path, field, site);
  if (value.kind !== "opaque") return [{ path, truth: false }];
  return decide(walk, path, { ...walk.unknown(value), id: walk.idOf(`${value.id} ${gives}`) }, site);
}

/** An object is truthy even when it says `ok: false`. */
function mayRefuse(path: Path, id: string): boolean {
  return [...(path.heap.get(id)?.fields.values() ?? [])].some((field) =>
    field.kind === "constant" ? typeof field.value === "boolean" : field.kind === "opaque" && field.isBoolean,
  );
}
