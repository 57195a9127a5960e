import type { Rewrite } from "./rewrites.ts";

const AUXILIARIES = "do does did is are was were has have had could would should must need ai".split(" ");

/** Abbreviations lose their dots, which would end a clause, and contractions are spelt out. */
export const SHORT_FORMS: readonly Rewrite[] = [
  { pattern: /\b([ap])\.m\b\.?/gi, by: "$1m", cues: "m" },
  { pattern: /\bno\.(?= ?\d)/gi, by: "number", cues: "no" },
  {
    pattern: /\b(jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.(?= \d)/gi,
    by: "$1",
    cues: "jan feb mar apr jun jul aug sep sept oct nov dec",
  },
  { pattern: /\b(?:can'?t|cannot)\b/gi, by: "can not", cues: "t cant cannot" },
  { pattern: /\bwon'?t\b/gi, by: "will not", cues: "won wont" },
  {
    pattern: new RegExp(`\\b(${AUXILIARIES.join("|")})n'?t\\b`, "gi"),
    by: "$1 not",
    cues: `t ${AUXILIARIES.map((verb) => `${verb}nt`).join(" ")}`,
  },
  { pattern: /'(?<=\p{L}')(?:s|ve|ll|re|d|m)\b/giu, by: "", cues: "s ve ll re d m" },
];

export const NOT_ASCII = /[^\0-~]/;
const EMPHASIS = /[*`]+|~~|_(?<![\p{L}\p{N}_]_)_*|_(?<!__)_*(?![\p{L}\p{N}_])/gu;
const LIST_MARKER = /^[ \t>#]*(?:[-+•]|\d{1,2}[.)]|step \d{1,2}[.:)])[ \t]+(?=\S)/gim;

/** What is left of a text when its Unicode form and its Markdown are set aside. */
export function plainText(original: string): string {
  let text = NOT_ASCII.test(original) ? plainCharacters(original) : original;
  // Looking for one character is many times quicker than any pattern.
  if (text.includes("\r")) text = text.replace(/\r\n?/g, "\n");
  if (text.includes("](")) text = text.replace(/\[([^[\]\n]*)\]\(([^()\s]*)\)/g, "$1 $2");
  if (text.includes("\\")) text = text.replace(/\\(?=[$*_#.-])/g, "");
  if (text.includes("*") || text.includes("_") || text.includes("`") || text.includes("~"))
    text = text.replace(EMPHASIS, "");
  return text.replace(LIST_MARKER, "");
}

function plainCharacters(text: string): string {
  return text
    .normalize("NFC")
    .replace(/(?<=\d)[\u00a0\u2009\u202f](?=\d{3}\b)/g, "")
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[\u2010-\u2013\u2212]/g, "-");
}

/** Equal for two texts that differ only in Unicode form and white space. */
export function spaced(text: string): string {
  return text.normalize("NFC").replace(/\s+/g, " ").trim();
}
