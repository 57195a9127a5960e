import type { IgnoreRules } from "../settings.ts";
import type { Difference } from "./differences.ts";
import { escapedForRegExp } from "./json-text.ts";

const DAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?";
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";

/** Text that differs on every run. An earlier pattern may cover what a later one would cut in two. */
const VOLATILE = [
  String.raw`(?:/private)?(?:/tmp|/var/tmp|/var/folders/[^/]+/[^/]+/T)/[\w.-]+`,
  String.raw`[A-Z]:(?:\\+[^\\\s]+)*?\\+Temp\\+[\w.-]+`,
  "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
  String.raw`\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`,
  String.raw`\d{4}-\d\d-\d\d`,
  String.raw`${DAY}${MONTH} +\d\d?(?:st|nd|rd|th)?,? \d{4}`,
  String.raw`${DAY}\d\d? ${MONTH},? \d{4}`,
  String.raw`\b\d\d?[/.]\d\d?[/.]\d{4}\b`,
  String.raw`\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AP]M)?\b`,
  String.raw`\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b`,
  String.raw`(?<=localhost:|127\.0\.0\.1:)\d+`,
  String.raw`\b[12]\d{9}(?:\d{3}|\.\d+)?\b`,
];
const HEX_ID = String.raw`\b[0-9a-f]{12,}\b`;

const ID_KIND =
  "(?:req(?:uest)?|trace|span|run|sess(?:ion)?|corr(?:elation)?|call|msg|job|tmp|nonce|conv(?:ersation)?|thread)";
const PREFIXED_ID = new RegExp(`\\b(${ID_KIND}[_-])(?!id\\b)[A-Za-z0-9]+`, "gi");
const LABELLED_ID = new RegExp(`\\b((?:${ID_KIND}[ _-]?id|nonce|pid)\\\\?"?(?: is |[:=] ?| )\\\\?"?)[\\w.-]+`, "gi");
const VOLATILE_KEY = new RegExp(
  `(?:^|/)(?:user|seed|nonce|ts|now|time|timestamp|\\w+(?:_at|At)|(?:\\w*_)?${ID_KIND}[_-]?id|prompt_cache_key|safety_identifier)$|^/metadata/`,
  "i",
);

/** Rules that would remove those differences that look like dates, made-up ids and temporary paths. */
export function suggestedIgnores(differences: readonly Difference[]): Pick<IgnoreRules, "text" | "request"> {
  const [text, request] = [new Set<string>(), new Set<string>()];
  for (const { pointer, recorded, live } of differences) {
    const patterns = typeof recorded === "string" && typeof live === "string" ? explaining(recorded, live) : [];
    for (const pattern of patterns) text.add(pattern);
    const isValue = [recorded, live].every((side) => typeof side === "string" || typeof side === "number");
    if (patterns.length === 0 && isValue && VOLATILE_KEY.test(pointer)) request.add(pointer);
  }
  const place = (pattern: string): number => (VOLATILE.includes(pattern) ? VOLATILE.indexOf(pattern) : VOLATILE.length);
  return { text: [...text].sort((a, b) => place(a) - place(b)), request: [...request] };
}

/** As few patterns as make the two texts equal, or none if that cannot be done. */
function explaining(recorded: string, live: string): string[] {
  const starts = (pattern: RegExp): string[] => [
    ...new Set([...live.matchAll(pattern)].map(([, start = ""]) => escapedForRegExp(start))),
  ];
  const candidates = [
    ...VOLATILE,
    ...starts(PREFIXED_ID).map((prefix) => `\\b${prefix}[A-Za-z0-9]+`),
    HEX_ID,
    ...starts(LABELLED_ID).map((label) => `(?<=${label})[\\w.-]+`),
  ];
  const without = (text: string, patterns: string[]): string =>
    patterns.reduce((rest, pattern) => rest.replace(new RegExp(pattern, "g"), "…"), text);
  const suffice = (patterns: string[]): boolean => without(recorded, patterns) === without(live, patterns);
  if (!suffice(candidates)) return [];
  return candidates.reduceRight((kept, pattern) => {
    const fewer = kept.filter((each) => each !== pattern);
    return suffice(fewer) ? fewer : kept;
  }, candidates);
}

/** Lines for `.trueup/config.yaml`, or none if there is no rule. */
export function ignoreRulesAsYaml(rules: Partial<IgnoreRules>): string[] {
  const lists = Object.entries(rules).flatMap(([key, items]) =>
    items.length === 0 ? [] : [`    ${key}:`, ...items.map((item) => `      - '${item.replaceAll("'", "''")}'`)],
  );
  return lists.length === 0 ? [] : ["agent:", "  ignore:", ...lists];
}
