import { createRequire } from "node:module";
import { join } from "node:path";
import { errorCode } from "../../model/errors.ts";
import { unavailable } from "./unavailable.ts";

/** Optional peer dependencies: at 140 MB, too large to bundle or to install for everyone. */
const PACKAGES = ["onnxruntime-web", "@huggingface/tokenizers"] as const;

export interface Runtime {
  onnx: typeof import("onnxruntime-web");
  tokenizers: typeof import("@huggingface/tokenizers");
}

/** Loads the packages from beside trueup, or else from `project`. That runs the project's code, so pass it only when asked to. */
export function loadRuntime(project: string | undefined): Runtime {
  const places = [import.meta.url, ...(project === undefined ? [] : [join(project, "package.json")])];
  const load = places.map((place) => createRequire(place)).find((from) => PACKAGES.every((name) => has(from, name)));
  if (load) return { onnx: load(PACKAGES[0]), tokenizers: load(PACKAGES[1]) };
  throw unavailable(
    "its runtime is not installed beside trueup.",
    `Run: npm install -g ${PACKAGES.join(" ")} (or -D in the project, and pass --semantic)`,
  );
}

function has(from: NodeJS.Require, name: string): boolean {
  try {
    from.resolve(name);
    return true;
  } catch (error) {
    if (errorCode(error) === "MODULE_NOT_FOUND") return false;
    throw error;
  }
}
