import fs from "node:fs";
import { dirname } from "node:path";
import { digest } from "../model/digest.ts";
import { MAX_MB } from "../model/limits.ts";
import { writeAtomically } from "../system/atomic-write.ts";
import { readFound } from "../system/bounded-read.ts";
import { BUILD_ID } from "../system/build-id.ts";
import { ifPossible } from "../system/files.ts";

/** A cache is given a round time, which git cannot give a file. An inode's number alone could be guessed. */
const TIME_STEP_MS = 2000;

/** Ties a cache to this build and to this very folder, so that one which arrived in a commit or an archive is not believed. */
function checksum(path: string, json: string): string {
  return digest(`${BUILD_ID} ${fs.statSync(dirname(path)).ino} ${json}`);
}

/** Undefined if it is missing, damaged or another build's. */
export function readLocalCache<Value>(path: string): Value | undefined {
  return ifPossible(() => {
    if (fs.lstatSync(path).mtimeMs % TIME_STEP_MS !== 0) return undefined;
    const text = readFound(path, MAX_MB.string).toString();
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
    const time = new Date(Math.floor(Date.now() / TIME_STEP_MS) * TIME_STEP_MS);
    fs.utimesSync(path, time, time);
  });
}
