import type { Rewrite } from "./rewrites.ts";

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ORDINALS =
  "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth".split(
    " ",
  );
export const SCALES: Record<string, number> = { dozen: 12, hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9 };

const DIGIT = SMALL.slice(1, 10).join("|");
const BELOW_100 = `(?:(?:${TENS.join("|")})(?:[ -](?:${DIGIT})\\b)?|${SMALL.join("|")})\\b`;
const SCALE = `(?:${Object.keys(SCALES).join("|")})\\b`;
const CARDINAL = new RegExp(
  `\\b(?:${BELOW_100}|a(?= ${SCALE}))(?:[ -]${SCALE}(?:(?: and)?[ -]${BELOW_100})?)*(?: point(?: (?:zero|${DIGIT})\\b)+)?`,
  "gi",
);
const ORDINAL = new RegExp(
  `(?<!(?:\\d|\\ba|\\bone|\\bper) )\\b(?:(twenty|thirty)[ -])?(${ORDINALS.join("|")})\\b`,
  "gi",
);

/** Numbers in words become digits. A lone "one" stays, since it is as often a pronoun. */
export const NUMBER_WORDS: readonly Rewrite[] = [
  {
    pattern: ORDINAL,
    by: (_, tens = "zero", last = "") =>
      `${wordValue(tens.toLowerCase()) + ORDINALS.indexOf(last.toLowerCase()) + 1}th`,
    cues: ORDINALS.join(" "),
  },
  {
    pattern: CARDINAL,
    by: (words) => (/^one$/i.test(words) ? words : cardinal(words.toLowerCase())),
    cues: [...SMALL.filter((word) => word !== "one"), ...TENS, ...Object.keys(SCALES), "point"].join(" "),
  },
  { pattern: /\bhalf an hour\b/gi, by: "30 minutes", cues: "half" },
  { pattern: /\btwice\b/gi, by: "2 times", cues: "twice" },
  {
    pattern: /\b(\d+) (dollars?|euros?) and (\d\d?) cents?\b/gi,
    by: (_, whole, unit, cents = "") => `${whole}.${cents.padStart(2, "0")} ${unit}`,
    cues: "cent cents",
  },
];

function wordValue(word: string): number {
  if (word === "a") return 1;
  return TENS.includes(word) ? (TENS.indexOf(word) + 2) * 10 : Math.max(SMALL.indexOf(word), 0);
}

function cardinal(words: string): string {
  const [whole = "", decimals] = words.split(" point ");
  let [total, group] = [0, 0];
  for (const word of whole.split(/[ -]/)) {
    const scale = SCALES[word];
    if (scale === undefined) group += wordValue(word);
    else if (scale < 1000) group *= scale;
    else [total, group] = [total + group * scale, 0];
  }
  return `${total + group}${decimals ? `.${decimals.split(" ").map(wordValue).join("")}` : ""}`;
}
