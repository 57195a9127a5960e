import { bufferOf, textOf } from "../../agent/capture/json-text.ts";
import { parsedJson, spelled } from "../../model/json.ts";
import { writeBlob } from "../blobs.ts";
import type { Content } from "./format.ts";

export function writeContent(blobs: string, bytes: Uint8Array): Content {
  if (bytes.length === 0) return undefined;
  const text = textOf(bytes);
  if (text === undefined)
    return { blob: writeBlob(blobs, Buffer.from(bufferOf(bytes).toString("base64"))), encoding: "base64" };
  if (text.includes("\r")) return { blob: writeBlob(blobs, Buffer.from(JSON.stringify(text))), encoding: "json" };
  return { blob: writeBlob(blobs, bytes) };
}

export function decodedContent(stored: Buffer, { encoding }: NonNullable<Content>): Buffer {
  if (encoding === "base64") return Buffer.from(stored.toString(), "base64");
  return encoding === "json" ? Buffer.from(spelled(parsedJson(stored.toString()))) : stored;
}
