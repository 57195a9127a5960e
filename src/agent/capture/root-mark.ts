import { bufferOf } from "./json-text.ts";

/** Stands for the repository's own path in a stored run, so that the run works in another clone. */
export const ROOT_MARK = "[trueup:root]";

/** The path has `/` on Windows too, where a backslash would break the JSON around it. */
export function withRoot(stored: Uint8Array, root: string): Buffer {
  const bytes = bufferOf(stored);
  if (!bytes.includes(ROOT_MARK)) return bytes;
  const path = Buffer.from(root.replaceAll("\\", "/")).toString("latin1");
  return Buffer.from(bytes.toString("latin1").split(ROOT_MARK).join(path), "latin1");
}
