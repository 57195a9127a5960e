import { createHash } from "node:crypto";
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

function save(cached: string, code: string): void {
  const temporary = `${cached}.${process.pid}`;
  try {
    fs.mkdirSync(FOLDER, { recursive: true });
    // A program cut short by a power failure might still parse, so it must be whole before it has its name.
    fs.writeFileSync(temporary, code, { flush: true });
    fs.renameSync(temporary, cached);
  } catch {
    // Where the package is read-only, each start compiles.
  }
}

/** A TypeScript source as JavaScript, compiled once for each content. */
export function compiled(path: string, source: string): string {
  const cached = join(FOLDER, createHash("sha256").update(source).digest("hex"));
  try {
    return fs.readFileSync(cached, "utf8");
  } catch {
    const code = compileOrAbort(path, source);
    save(cached, code);
    return code;
  }
}
