import type { Global } from "./core.ts";

/** How many arguments a top-level function takes, where its definition shows that. */
export function arityOf(global: Global | undefined): number | undefined {
  let target = global;
  while (target?.value?.kind === "global") target = target.value.global;
  if (target?.value?.kind === "lambda") return target.value.params.length;
  return target?.params?.length;
}
