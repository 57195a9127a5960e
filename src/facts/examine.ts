import type { Program } from "./form.ts";
import type { PackageFacts } from "./site.ts";

/** Everything that is known statically about each package, in the program's order. */
export function examine(program: Program): PackageFacts[] {
  return program.packages.map(({ name, file, language }) => ({
    name,
    file,
    language,
    bindings: [],
    structs: [],
    sites: [],
    blindSpots: [{ file, line: 1, note: "not analysed" }],
  }));
}
