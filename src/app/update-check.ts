import { readLocalCache, writeLocalCache } from "../store/local-cache.ts";
import { localPath } from "../store/workspace/layout.ts";
import { VERSION } from "../system/build-id.ts";
import { latestRelease } from "../system/npm.ts";

interface LastCheck {
  at: number;
  latest?: string;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** The latest release, if it is newer than this one. It asks at most once a day, and any failure means no news. */
export async function newerRelease(root: string): Promise<string | undefined> {
  const path = localPath(root, "update-check.cache");
  let last = readLocalCache<LastCheck>(path);
  if (!last || Math.abs(Date.now() - last.at) > DAY_MS) {
    // The attempt is recorded first, so that one which hangs or is killed is not repeated. If it cannot be, none is made.
    const at = Date.now();
    writeLocalCache(path, { ...last, at });
    if (readLocalCache<LastCheck>(path)?.at !== at) return undefined;
    last = { at, latest: latestRelease("trueup") ?? last?.latest };
    writeLocalCache(path, last);
  }
  return last.latest !== undefined && last.latest.localeCompare(VERSION, "en", { numeric: true }) > 0
    ? last.latest
    : undefined;
}
