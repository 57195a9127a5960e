import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { BUILD_ID } from "../system/build-id.ts";

export interface LoadedScript<Exports> {
  exports: Exports;
  /** Saves what V8 has compiled by now, if the cache was made by runs that did not cover all of `parts`. */
  saveIfLacking(parts: readonly string[]): void;
}

/**
 * Runs a CommonJS bundle from V8's compiled form, which Node 20 has no switch for. The cache is code, so it lies
 * beside the bundle and never in a repository. Where that folder is read-only, each run compiles.
 */
export function loadCompiled<Exports>(file: string, purpose: string): LoadedScript<Exports> {
  const path = join(
    dirname(file),
    "compiled",
    `${basename(file, ".js")}-${purpose}-${BUILD_ID}-${process.version}-${process.arch}`,
  );
  const cache = fs.existsSync(path) ? fs.readFileSync(path) : undefined;
  const headerEnd = cache?.indexOf("\n") ?? 0;
  const script = new Script(
    `(function (module, require, __filename, __dirname) {${fs.readFileSync(file, "utf8")}\n})`,
    {
      filename: file,
      cachedData: cache?.subarray(headerEnd + 1),
    },
  );
  const module = { exports: {} as Exports };
  script.runInThisContext()(module, require, file, dirname(file));
  const covered = cache && !script.cachedDataRejected ? cache.toString("latin1", 0, headerEnd).split(" ") : [];

  return {
    exports: module.exports,
    saveIfLacking(parts) {
      if (parts.every((part) => covered.includes(part))) return;
      const temporary = `${path}.${process.pid}`;
      try {
        fs.mkdirSync(dirname(path), { recursive: true });
        const descriptor = fs.openSync(temporary, "w");
        // V8 accepts a cache only under the flags that it was made with, and loading the parser changes these two.
        require("node:v8").setFlagsFromString("--wasm-tier-up --wasm-dynamic-tiering");
        fs.writeFileSync(
          descriptor,
          Buffer.concat([
            Buffer.from(`${[...new Set([...covered, ...parts])].join(" ")}\n`),
            script.createCachedData(),
          ]),
        );
        // V8 does not check the content, so it must be whole before it has its name.
        fs.fsyncSync(descriptor);
        fs.closeSync(descriptor);
        fs.renameSync(temporary, path);
      } catch {
        // The next run compiles again.
      }
    },
  };
}
