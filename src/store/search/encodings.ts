import { type Encoding, type RankTable, rankTableOf } from "../../graph/retrieval/token-count.ts";
import { remembered } from "../../model/memo.ts";
import type { SealedDatabase } from "../sealed-database.ts";
import { fromBlob, toBlob } from "./tables.ts";

/** The tokenizers under which a budget holds. */
const VOCABULARIES = {
  o200k: () => import("gpt-tokenizer/bpeRanks/o200k_base"),
  cl100k: () => import("gpt-tokenizer/bpeRanks/cl100k_base"),
};

type Name = keyof typeof VOCABULARIES;
export type RankTables = Record<Name, RankTable>;

/** A server whose index is in memory would otherwise make them for every query. */
const made = new Map<Name, Promise<RankTable>>();

/** Makes each vocabulary's table on the first query, and reads it back on the later ones. */
export async function loadRankTables(cache: SealedDatabase): Promise<RankTables> {
  const tableOf = async (name: Name): Promise<RankTable> => {
    const stored = cache.db.get<{ ranks: Uint8Array }>("SELECT ranks FROM vocabularies WHERE name = ?", name);
    if (stored) return fromBlob(stored.ranks);
    const ranks = await remembered(made, name, async () => rankTableOf((await VOCABULARIES[name]()).default));
    await cache.exclusively(async () =>
      cache.write((db) => db.run("INSERT OR REPLACE INTO vocabularies VALUES (?, ?)", name, toBlob(ranks))),
    );
    return ranks;
  };
  return { o200k: await tableOf("o200k"), cl100k: await tableOf("cl100k") };
}

/** The tokenizers' patterns, reduced to ASCII and the ellipsis. Compiling the full ones is a tenth of a query's time. */
const PLAIN_PIECES = {
  O200K_TOKEN_SPLIT_REGEX:
    /[^\r\nA-Za-z\d]?(?:[A-Z]*[a-z]+|[A-Z]+)(?:'(?:[sdmtSDMT]|[lL]{2}|[vVrR][eE]))?|\d{1,3}| ?[^\sA-Za-z\d]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+/g,
  CL100K_TOKEN_SPLIT_REGEX:
    /'(?:[sdmt]|ll|ve|re)|[^\r\na-z\d]?[a-z]+|\d{1,3}| ?[^\sa-z\d]+[\r\n]*|\s+$|\s*[\r\n]|\s+(?!\S)|\s/gi,
};

/** Encodings for any text that is made of ASCII and the characters of `sample`. */
export async function encodingsFor(sample: string, tables: RankTables): Promise<Encoding[]> {
  const isPlain = !/[\u0080-\u2025\u2027-\uffff]/.test(sample);
  const pieces = isPlain ? PLAIN_PIECES : await import("gpt-tokenizer/encodingParams/constants");
  return [
    { pieces: pieces.O200K_TOKEN_SPLIT_REGEX, ranks: tables.o200k },
    { pieces: pieces.CL100K_TOKEN_SPLIT_REGEX, ranks: tables.cl100k },
  ];
}
