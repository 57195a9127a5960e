import fs from "node:fs";
import { join } from "node:path";
import type { Scrubber } from "../../agent/capture/scrubber.ts";
import type { HttpHeaders } from "../../model/http.ts";
import { remembered } from "../../model/memo.ts";
import { moveFile } from "../../system/atomic-write.ts";
import { blobPath } from "../blobs.ts";
import { ChainedLogWriter } from "../log/chained-log.ts";
import { readLog } from "../log/event-log.ts";
import { decodedContent, writeContent } from "./content.ts";
import { BLOBS, type Content, LOG_FILE } from "./format.ts";

/** The fields of any event that hold the agent's text. */
interface Texts {
  url?: string;
  reason?: string;
  server?: string;
  words?: string[];
  headers?: HttpHeaders;
  baseUrls?: Record<string, string>;
  body?: Content;
  arguments?: Content;
}

/** Removes, from a run whose log is closed, the keys that were only recognised after they had been written. */
export function scrubAgain(folder: string, scrubber: Scrubber): void {
  const [path, blobs] = [join(folder, LOG_FILE), join(folder, BLOBS)];
  const replaced = new Map<string, Content>();
  const content = (old: Content): Content =>
    old &&
    remembered(replaced, old.blob, () => {
      const bytes = decodedContent(fs.readFileSync(blobPath(blobs, old.blob)), old);
      const scrubbed = scrubber.withoutEchoes(bytes);
      return scrubbed === bytes ? old : writeContent(blobs, scrubbed);
    });
  const text = (old: string | undefined) => old && scrubber.withoutEchoes(Buffer.from(old)).toString();
  const values = (old: object | undefined) =>
    old && Object.fromEntries(Object.entries(old).map(([name, value]) => [name, text(value)]));

  let isChanged = false;
  const events = readLog(path).events.map(({ type, at, data }) => {
    const { hash: _, ...old } = data as Texts & { hash: string };
    const now = {
      ...old,
      url: text(old.url),
      reason: text(old.reason),
      server: text(old.server),
      words: old.words?.map(text),
      headers: values(old.headers),
      baseUrls: values(old.baseUrls),
      body: content(old.body),
      arguments: content(old.arguments),
    };
    isChanged ||= JSON.stringify(now) !== JSON.stringify(old);
    return { type, at, now };
  });
  if (!isChanged) return;
  const log = new ChainedLogWriter(`${path}.new`);
  for (const { type, at, now } of events) log.append(type, now, at);
  log.close();
  moveFile(`${path}.new`, path);
  for (const [old, now] of replaced) if (now?.blob !== old) fs.rmSync(blobPath(blobs, old));
}
