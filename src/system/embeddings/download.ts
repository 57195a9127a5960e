import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../../model/errors.ts";
import { writeAtomically } from "../atomic-write.ts";
import { ifPresent } from "../files.ts";
import { userCache } from "../user-cache.ts";
import { unavailable } from "./unavailable.ts";

export const DEFAULT_MODEL = "all-MiniLM-L6-v2";
const REPOSITORY = `Xenova/${DEFAULT_MODEL}`;
const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;

/** The 8-bit weights: a quarter of the size of the full ones. */
const FILES = [
  {
    name: "tokenizer.json",
    bytes: 711_661,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  },
  {
    name: "tokenizer_config.json",
    bytes: 366,
    sha256: "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
  },
  {
    name: "onnx/model_quantized.onnx",
    bytes: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  },
];

type PinnedFile = (typeof FILES)[number];

export function isDefaultModel(name: string): boolean {
  return name.replace(/^(Xenova|sentence-transformers)\//i, "").toLowerCase() === DEFAULT_MODEL.toLowerCase();
}

/** The folder that holds the default model, every file of it checked. Only `mayDownload` lets it use the network. */
export async function defaultModelFolder(mayDownload: boolean): Promise<string> {
  const folder = join(userCache(), "models", DEFAULT_MODEL);
  for (const file of FILES) {
    const path = join(folder, file.name);
    const cached = ifPresent(() => fs.readFileSync(path));
    if (cached && isIntact(file, cached)) continue;
    if (!mayDownload) {
      throw unavailable(
        cached ? `the cached copy of ${DEFAULT_MODEL} is damaged.` : `${DEFAULT_MODEL} is not downloaded.`,
        "Add --download to fetch it (24 MB, from Hugging Face).",
      );
    }
    writeAtomically(path, await download(file));
  }
  return folder;
}

function isIntact(file: PinnedFile, content: Uint8Array): boolean {
  return createHash("sha256").update(content).digest("hex") === file.sha256;
}

async function download(file: PinnedFile): Promise<Buffer> {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const hint = "Try again, set HF_ENDPOINT to a mirror, or name a copy with --model FOLDER.";
  const content = await fetchAtMost(`${hub}/${REPOSITORY}/resolve/main/${file.name}`, file.bytes).catch((error) => {
    // `fetch` itself says only "fetch failed".
    const cause = errorMessage((error as Error).cause ?? error) || errorMessage(error);
    throw unavailable(`${file.name} could not be downloaded (${cause}).`, hint);
  });
  if (!isIntact(file, content)) throw unavailable(`the downloaded ${file.name} has the wrong checksum.`, hint);
  return content;
}

async function fetchAtMost(url: string, bytes: number): Promise<Buffer> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (!response.ok) {
    await response.body?.cancel();
    throw new Error(`HTTP ${response.status}`);
  }
  const chunks: Uint8Array[] = [];
  let received = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    received += chunk.length;
    if (received > bytes) break;
  }
  return Buffer.concat(chunks);
}
