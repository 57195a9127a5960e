import { createRequire } from "node:module";
import type TypeScript from "typescript-api";
import { assetPath } from "./assets.ts";
import { type LoadedScript, loadCompiled } from "./compiled-cache.ts";

let loaded: LoadedScript<typeof TypeScript> | undefined;

/** The TypeScript compiler. It is a file of its own, so that no other command pays for it. */
export function loadTypeScript(): typeof TypeScript {
  loaded ??= loadCompiled(assetPath("typescript/compiler.js"), "facts", createRequire(import.meta.url));
  return loaded.exports;
}

/** Call it once the compiler has done real work, so that the next run starts with that code compiled. */
export function keepCompilerWarm(): void {
  loaded?.saveIfLacking(["lowering"]);
}

/** Holds `lib.es5.d.ts` and the rest of the standard library's declarations. */
export function standardLibraryFolder(): string {
  return assetPath("typescript").replaceAll("\\", "/");
}
