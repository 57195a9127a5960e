// Bundled apart from the runner, which loads it only for a file that it has not seen.
import { transform } from "sucrase";

/** Removes types and keeps every line where it was, so that stack traces need no source map. */
export function compile(source: string): string {
  return transform(source, { transforms: ["typescript"], disableESTransforms: true }).code;
}
