import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The folder for what can be made again and belongs to no workspace. */
export function userCache(): string {
  const { TRUEUP_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (TRUEUP_CACHE_DIR) return resolve(TRUEUP_CACHE_DIR);
  if (XDG_CACHE_HOME) return resolve(XDG_CACHE_HOME, "trueup");
  if (process.platform === "win32" && LOCALAPPDATA) return join(LOCALAPPDATA, "trueup", "Cache");
  return join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache", "trueup");
}
