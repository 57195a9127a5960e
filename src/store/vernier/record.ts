import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { parseJson } from "../../agent/providers/values.ts";
import { canonicalJson } from "../../agent/vernier/canonical.ts";
import type { RecordedEvent, VernierRecord } from "../../agent/vernier/record.ts";
import { sha256 } from "../../model/digest.ts";
import { TrueupError, UPGRADE_HINT } from "../../model/errors.ts";
import { isJsonObject, type Json, type JsonObject, spelled } from "../../model/json.ts";
import { MB } from "../../model/limits.ts";
import { confinedEntry } from "../../system/confinement.ts";
import { ifPresent, readText } from "../../system/files.ts";

const LOG = "events.jsonl";
const MANIFEST = "manifest.json";
const VERSION = "vernier-record-v1";
const TAG = "vernier-canon-v1\n";
export const MAX_EVENTS = 5000;
export const MAX_BLOB_BYTES = 8 * MB;

/** The folder of the record that `folder` is, or holds as `run`. */
export function vernierRecordAt(folder: string): string | undefined {
  return [confinedEntry(join(folder, "run")), folder].find((each) => {
    if (fs.existsSync(join(each, MANIFEST)) && fs.existsSync(join(each, "blobs"))) return true;
    if (!ifPresent(() => fs.statSync(confinedEntry(join(each, LOG))))?.isFile()) return false;
    const log = fs.openSync(join(each, LOG), "r");
    const head = Buffer.alloc(10);
    fs.readSync(log, head);
    fs.closeSync(log);
    return /^[0-9a-f]{8} \{$/.test(head.toString());
  });
}

/** Reads a record and checks every line, blob and digest of it. `shown` names it in errors. */
export function readVernierRecord(folder: string, shown: string): VernierRecord {
  const damaged = (cause: string): TrueupError =>
    new TrueupError({
      code: "damaged-record",
      message: `The Vernier record ${shown} is damaged: ${cause}.`,
      hint: "Restore it from git, with no conversion of line ends, or record it again.",
    });
  const objectIn = (text: string | undefined, name: string): JsonObject => {
    const value = text === undefined ? undefined : parseJson(text);
    if (isJsonObject(value)) return value;
    throw damaged(`${name} ${text === undefined ? "is missing" : "is not a JSON object"}`);
  };
  const blob = (reference: Json | undefined): Buffer => {
    const name = /^sha256:([0-9a-f]{64})$/.exec(spelled(reference))?.[1];
    const bytes = name === undefined ? undefined : blobIn(folder, name);
    if (bytes && sha256(bytes) === reference) return bytes;
    throw damaged(`the blob ${name ?? "of an event"} ${bytes ? "was changed" : "is missing or unreadable"}`);
  };

  const manifest = objectIn(readText(join(folder, MANIFEST)), MANIFEST);
  if (manifest.record_version !== VERSION) {
    const message = `${shown} has the format ${spelled(manifest.record_version)}, and this trueup reads ${VERSION}.`;
    throw new TrueupError({ code: "newer-format", message, hint: UPGRADE_HINT });
  }
  const log = readText(join(folder, LOG));
  if (log === undefined) throw damaged(`${LOG} is missing or is not text`);
  const lines: { text: string; name: string }[] = [];
  let number = 0;
  for (const [line] of log.matchAll(/[^\n]*\n?/g)) {
    number++;
    if (line.trim()) lines.push({ text: line.replace(/\n$/, ""), name: `line ${number} of ${LOG}` });
    if (lines.length > MAX_EVENTS) throw damaged(`it has more than ${MAX_EVENTS} events`);
  }
  const root = createHash("sha256").update(`${TAG}vernier-record-root-v1\n`);
  const events = lines.map(({ text, name }): RecordedEvent => {
    const body = Buffer.from(text.slice(9));
    if (text.slice(0, 9) !== `${crc32(body)} `) throw damaged(`${name} fails its checksum`);
    const length = Buffer.alloc(8);
    length.writeBigUInt64BE(BigInt(body.length));
    root.update(length).update(body);
    const { kind, seq, logical_parent_seq, blob_ref, payload_digest } = objectIn(body.toString(), name);
    const payload = objectIn(blob(blob_ref).toString(), `the payload of ${name}`);
    const canonical = canonicalJson(payload, (each) => each.normalize("NFC").replace(/\r\n?/g, "\n"));
    if (sha256(TAG + canonical) !== payload_digest) throw damaged(`the payload of ${name} does not match its digest`);
    const content = payload.body_blob_ref ? blob(payload.body_blob_ref) : undefined;
    return {
      kind: spelled(kind),
      seq: Number(spelled(seq)),
      parent: Number(spelled(logical_parent_seq ?? -1)),
      payload,
      body: content,
    };
  });
  if (manifest.event_count !== events.length)
    throw damaged(`it has ${events.length} events of ${spelled(manifest.event_count)}`);
  if (manifest.root_digest !== `sha256:${root.digest("hex")}`) throw damaged("its events do not match its root digest");
  return { manifest, events };
}

function blobIn(folder: string, name: string): Buffer | undefined {
  const read = (file: string): Buffer | undefined => {
    const path = confinedEntry(join(confinedEntry(join(folder, "blobs")), file));
    const stats = ifPresent(() => fs.statSync(path));
    return stats?.isFile() && stats.size <= MAX_BLOB_BYTES ? fs.readFileSync(path) : undefined;
  };
  const zipped = read(`${name}.gz`);
  try {
    return zipped ? gunzipSync(zipped, { maxOutputLength: MAX_BLOB_BYTES }) : read(name);
  } catch {
    return undefined;
  }
}

/** Read from a gzip trailer, since `zlib.crc32` is missing before Node 20.15. */
function crc32(bytes: Buffer): string {
  const zipped = gzipSync(bytes, { level: 0 });
  return zipped
    .readUInt32LE(zipped.length - 8)
    .toString(16)
    .padStart(8, "0");
}
