import fs from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { abort } from "../channel.ts";

/** The cache is code, so it lies beside the runner and never in a repository. A new build starts with none. */
const FOLDER = join(__dirname, "compiled");

function compileOrAbort(path: string, source: string): string {
  const { compile }: typeof import("./compile.ts") = createRequire(__filename)("./compile.cjs");
  try {
    return compile(source);
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number; column: number } };
    abort(1, `${path}${loc ? `:${loc.line}:${loc.column}` : ""}: ${message.replace(/ \(\d+:\d+\)$/, "")}`);
  }
}

/** FNV-1a. Loading node:crypto would cost a fifth of a Node start, and an entry holds its source in case two collide. */
function entryName(source: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < source.length; index++) hash = Math.imul(hash ^ source.charCodeAt(index), 0x01000193);
  return `${(hash >>> 0).toString(16)}.json`;
}

function readEntry(entry: string): { source?: string; code?: string } {
  try {
    return JSON.parse(fs.readFileSync(entry, "utf8"));
  } catch {
    // Absent, or half written.
    return {};
  }
}

/** A TypeScript source as JavaScript, compiled once for each content. */
export function compiled(path: string, source: string): string {
  const entry = join(FOLDER, entryName(source));
  const cached = readEntry(entry);
  if (cached.source === source && cached.code !== undefined) return cached.code;
  const code = compileOrAbort(path, source);
  try {
    fs.mkdirSync(FOLDER, { recursive: true });
    fs.writeFileSync(`${entry}.${process.pid}`, JSON.stringify({ source, code }));
    fs.renameSync(`${entry}.${process.pid}`, entry);
  } catch {
    // Where the package is read-only, each start compiles.
  }
  return code;
}
