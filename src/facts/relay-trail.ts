import type { Package, Relay } from "./form.ts";
import type { TrailStep } from "./site.ts";

/** The import, and then each place that passes the name on. */
export function relayTrail(owner: Package, { target, name, line, through, isCertain }: Relay): TrailStep[] {
  const from = (index: number): string => through[index]?.package ?? target;
  return [
    { file: owner.file, line, note: `${isCertain ? "takes" : "may take"} ${name} from ${from(0)}` },
    ...through.map(({ file, line }, index) => ({ file, line, note: `passes it on from ${from(index + 1)}` })),
  ];
}
