import fs from "node:fs";
import { dirname } from "node:path";
import { writeAtomically } from "../system/atomic-write.ts";
import { ifPossible, readText } from "../system/files.ts";
import { localPath } from "./workspace/layout.ts";

/** A hook must never break its host, so it leaves its failures here for `doctor`. */
export interface HookFailure {
  /** ISO 8601. */
  time: string;
  host: string;
  event: string;
  message: string;
  hint: string;
}

const KEPT = 20;

function logPath(root: string): string {
  return localPath(root, "hook-failures.json");
}

function isFailure(value: Record<string, unknown> | null): boolean {
  return ["time", "host", "event", "message", "hint"].every((key) => typeof value?.[key] === "string");
}

/** Oldest first. */
export function hookFailures(root: string): HookFailure[] {
  try {
    const failures: unknown = JSON.parse(readText(logPath(root)) ?? "");
    return Array.isArray(failures) ? failures.filter(isFailure) : [];
  } catch {
    return [];
  }
}

export function recordHookFailure(root: string, failure: HookFailure): void {
  const path = logPath(root);
  ifPossible(() => {
    fs.mkdirSync(dirname(path), { recursive: true });
    writeAtomically(path, JSON.stringify([...hookFailures(root), failure].slice(-KEPT)), { disposable: true });
  });
}

export function clearHookFailures(root: string): void {
  fs.rmSync(logPath(root), { force: true });
}
