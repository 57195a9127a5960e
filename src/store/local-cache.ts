import fs from "node:fs";
import { dirname } from "node:path";
import { digest } from "../model/digest.ts";
import { BUILD_ID } from "../system/build-id.ts";
import { ifPossible, writeAtomically } from "../system/files.ts";

/** Ties a cache to this build and to this very folder, so that one which arrived in a commit or an archive is not believed. */
function checksum(path: string, json: string): string {
  return digest(`${BUILD_ID} ${fs.statSync(dirname(path)).ino} ${json}`);
}

/** Undefined if it is missing, damaged or another build's. */
export function readLocalCache<Value>(path: string): Value | undefined {
  return ifPossible(() => {
    const text = fs.readFileSync(path, "utf8");
    const json = text.slice(text.indexOf("\n") + 1);
    return text.startsWith(`${checksum(path, json)}\n`) ? (JSON.parse(json) as Value) : undefined;
  });
}

/** Does nothing where it cannot write. */
export function writeLocalCache(path: string, value: unknown): void {
  ifPossible(() => {
    fs.mkdirSync(dirname(path), { recursive: true });
    const json = JSON.stringify(value);
    writeAtomically(path, `${checksum(path, json)}\n${json}`, { disposable: true });
  });
}
