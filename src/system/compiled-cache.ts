import { createHash } from "node:crypto";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { BUILD_ID } from "./build-id.ts";

export interface LoadedScript<Exports> {
  exports: Exports;
  /** Saves what V8 has compiled by now, if the cache was made by runs that did not cover all of `parts`. */
  saveIfLacking(parts: readonly string[]): void;
}

const CHECKSUM_BYTES = 20;

function checksum(bytes: Buffer): Buffer {
  return createHash("sha1").update(bytes).digest();
}

/**
 * Runs a CommonJS bundle from V8's compiled form, which Node 20 has no switch for. The cache is code, so it lies
 * beside the bundle and never in a repository. Where that folder is read-only, each run compiles.
 */
export function loadCompiled<Exports>(file: string, purpose: string, require: NodeJS.Require): LoadedScript<Exports> {
  const path = join(
    dirname(file),
    "compiled",
    `${basename(file, ".js")}-${purpose}-${BUILD_ID}-${process.version}-${process.arch}`,
  );
  const stored = fs.existsSync(path) ? fs.readFileSync(path) : undefined;
  // V8 does not check the content, and crashes on a damaged one.
  const cache = stored?.subarray(0, CHECKSUM_BYTES).equals(checksum(stored.subarray(CHECKSUM_BYTES)))
    ? stored.subarray(CHECKSUM_BYTES)
    : undefined;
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
        fs.accessSync(dirname(path), fs.constants.W_OK);
        // V8 accepts a cache only under the flags that it was made with, and loading the parser changes these two.
        require("node:v8").setFlagsFromString("--wasm-tier-up --wasm-dynamic-tiering");
        const content = Buffer.concat([
          Buffer.from(`${[...new Set([...covered, ...parts])].join(" ")}\n`),
          script.createCachedData(),
        ]);
        fs.writeFileSync(temporary, Buffer.concat([checksum(content), content]));
        fs.renameSync(temporary, path);
      } catch {
        // The next run compiles again.
      }
    },
  };
}
