import { isType } from "../../languages/file-facts.ts";
import { parseCodeLocator } from "../../model/locator.ts";
import { compareText } from "../../model/order.ts";
import { roleOf } from "../retrieval/roles.ts";
import { findSymbol } from "./code-base.ts";
import { edgesIn } from "./edges.ts";
import type { Resolver } from "./resolver.ts";

/** Resolving every name of a large repository takes seconds, and what is most used shows in a part of it. */
const SAMPLED_FILES = 120;
const KEPT = 500;

export interface Usage {
  /** Most first. `users` counts the symbols and files that call, use or inherit it. */
  ranking: { id: string; users: number }[];
  /** The counts were scaled up from an evenly spaced sample of the files. */
  isEstimate: boolean;
}

function isFunctionOrType({ code }: Resolver, id: string): boolean {
  const place = parseCodeLocator(id);
  const kind = place?.kind === "sym" ? findSymbol(code, place.path, place.name)?.symbol.kind : undefined;
  return kind !== undefined && (kind === "function" || kind === "method" || isType(kind));
}

/** Tests, examples, and generated or vendored code count neither as users nor as used. */
export function mostUsed(resolver: Resolver, paths: readonly string[]): Usage {
  const own = paths.filter((path) => !roleOf({ path, generated: 0 }));
  const isOwn = new Set(own);
  const stride = Math.max(own.length / SAMPLED_FILES, 1);
  const counts = new Map<string, number>();
  for (let at = 0; at < own.length; at += stride) {
    for (const { from, to } of edgesIn(resolver, own[Math.floor(at)] as string)) {
      const used = parseCodeLocator(to);
      if (used?.kind !== "sym" || !isOwn.has(used.path) || `${from}.`.startsWith(`${to}.`)) continue;
      // In a sample, a file's use of its own helpers would be scaled up as if other files shared it.
      const weight = parseCodeLocator(from)?.path === used.path ? 1 : stride;
      counts.set(to, (counts.get(to) ?? 0) + weight);
    }
  }
  const ranking = [...counts]
    .map(([id, users]) => ({ id, users: Math.round(users) }))
    .filter(({ id, users }) => users > 1 && isFunctionOrType(resolver, id));
  return {
    ranking: ranking.sort((a, b) => b.users - a.users || compareText(a.id, b.id)).slice(0, KEPT),
    isEstimate: stride > 1,
  };
}
