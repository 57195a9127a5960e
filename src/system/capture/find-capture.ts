import fs from "node:fs";
import { basename, delimiter, join } from "node:path";
import { ifPossible, readText } from "../files.ts";
import { CAPTURE_FILE, CAPTURE_VARIABLE, type Capture, FOLDER_PREFIX } from "./address.ts";

/**
 * The capture that this process runs under. MCP clients give a server few variables or none, and a wrapper that
 * wrongly thought itself outside a re-drive would execute real calls, so it looks in three places.
 */
export function findCapture(): Capture | undefined {
  const text = process.env[CAPTURE_VARIABLE] || inPath() || inAncestor(process.ppid);
  return text ? JSON.parse(text) : undefined;
}

function inPath(): string | undefined {
  const folder = process.env.PATH?.split(delimiter).findLast((each) => basename(each).startsWith(FOLDER_PREFIX));
  return folder && readText(join(folder, CAPTURE_FILE));
}

/** Only Linux shows this. */
function inAncestor(pid: number): string | undefined {
  const read = (name: string): string => ifPossible(() => fs.readFileSync(`/proc/${pid}/${name}`, "utf8")) ?? "";
  const entry = read("environ")
    .split("\0")
    .find((each) => each.startsWith(`${CAPTURE_VARIABLE}=`));
  const parent = Number(/^PPid:\s*(\d+)/m.exec(read("status"))?.[1]);
  return entry?.slice(CAPTURE_VARIABLE.length + 1) || (parent > 0 ? inAncestor(parent) : undefined);
}
