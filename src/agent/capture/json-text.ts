import type { Json } from "../../model/json.ts";
import { parsedJson } from "../../model/json.ts";

/** A string, then the colon that makes it a key; or a number. Editing these keeps the rest of the text as it was. */
export const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*/g;

export function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Undefined for bytes that are not UTF-8. */
export function textOf(bytes: Uint8Array): string | undefined {
  const text = bufferOf(bytes).toString();
  return !text.includes("\ufffd") || Buffer.from(text).equals(bytes) ? text : undefined;
}

export function isJsonContainer(text: string): boolean {
  return /^\s*[[{]/.test(text) && parsedJson(text) !== undefined;
}

/** Integers that JavaScript would round become strings, so that two ids stay two. */
export function exactJson(text: string): Json | undefined {
  const value = parsedJson(text);
  if (value === undefined || !/\d{16}/.test(text)) return value;
  const isRounded = (token: string): boolean => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  return parsedJson(text.replace(JSON_TOKEN, (token) => (isRounded(token) ? `"${token}"` : token)));
}

export function stringIn(literal: string): string {
  const value = literal.includes("\\") ? parsedJson(literal) : undefined;
  return typeof value === "string" ? value : literal.slice(1, -1);
}
