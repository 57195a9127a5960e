import { CL100K_TOKEN_SPLIT_REGEX, O200K_TOKEN_SPLIT_REGEX } from "gpt-tokenizer/encodingParams/constants";
import { type Encoding, type RankTable, rankTableOf } from "../../graph/retrieval/token-count.ts";
import { remembered } from "../../model/order.ts";
import type { SealedDatabase } from "../sealed-database.ts";
import { fromBlob, toBlob } from "./tables.ts";

/** The tokenizers under which a budget holds. */
const ENCODINGS = [
  { name: "o200k", pieces: O200K_TOKEN_SPLIT_REGEX, load: () => import("gpt-tokenizer/bpeRanks/o200k_base") },
  { name: "cl100k", pieces: CL100K_TOKEN_SPLIT_REGEX, load: () => import("gpt-tokenizer/bpeRanks/cl100k_base") },
];

/** A server whose index is in memory would otherwise make them for every query. */
const made = new Map<string, Promise<RankTable>>();

/** Makes each vocabulary's table on the first query, and reads it back on the later ones. */
export async function loadEncodings(cache: SealedDatabase): Promise<Encoding[]> {
  const encodings: Encoding[] = [];
  for (const { name, pieces, load } of ENCODINGS) {
    const stored = cache.db.get<{ ranks: Uint8Array }>("SELECT ranks FROM vocabularies WHERE name = ?", name);
    const ranks = stored
      ? fromBlob(stored.ranks)
      : await remembered(made, name, async () => rankTableOf((await load()).default));
    if (!stored)
      await cache.exclusively(async () =>
        cache.write((db) => db.run("INSERT OR REPLACE INTO vocabularies VALUES (?, ?)", name, toBlob(ranks))),
      );
    encodings.push({ pieces, ranks });
  }
  return encodings;
}
