import { compareText } from "../../model/order.ts";
import { escapedForRegExp } from "../../model/text.ts";
import type { IgnoreRules } from "../settings.ts";
import type { Difference } from "./differences.ts";

const DAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?";
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
const NTH = "(?:st|nd|rd|th)?";

/** Each is the folder for temporary files, and a pattern for one step below it. */
const TEMPORARY: [root: string, step: string][] = [
  ["(?:/private)?(?:/var/folders/[^/]+/[^/]+/T|/dev/shm|(?:/var)?/[._]?te?mp)", String.raw`/[\w.-]+`],
  [String.raw`[A-Z]:(?:\\+[^\\\s]+)*?\\+_?[Tt]e?mp`, String.raw`\\+[\w.-]+`],
];

/** Text that differs on every run. An earlier pattern may cover what a later one would cut in two. */
const VOLATILE = [
  String.raw`\btmp[\w.-]{6,}`,
  "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
  String.raw`\b0[0-9A-HJKMNP-TV-Z]{25}\b`,
  String.raw`\d{4}-\d\d-\d\d[T _]\d\d[:-]\d\d(?:[:-]\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?`,
  String.raw`\d{4}-\d\d-\d\d`,
  String.raw`\b\d{4}[/.-]\d\d?[/.-]\d\d?\b`,
  String.raw`\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]`,
  String.raw`\b20\d\d[01]\d[0-3]\d(?:[T_-]?\d{6}Z?)?\b`,
  String.raw`${DAY}${MONTH}\.? +\d\d?${NTH},? \d{4}`,
  String.raw`${DAY}\b\d\d?${NTH}(?: of)?[ -]${MONTH}[.,]?[ -]\d{4}`,
  String.raw`\b\d\d?\.? (?:de )?[^\s\d]{3,10} (?:de )?20\d\d\b`,
  String.raw`${DAY}${MONTH}\.? +\d\d?${NTH}\b`,
  String.raw`${DAY}\b\d\d?${NTH}(?: of)? ${MONTH}`,
  String.raw`${MONTH},? \d{4}`,
  String.raw`\b\d\d?[/.-]\d\d?[/.-]\d{4}\b`,
  String.raw`\b\d\d?/\d\d?/\d\d\b`,
  String.raw`\b\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[AaPp][Mm])?\b`,
  String.raw`\b(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day\b`,
  String.raw`(?<=localhost:|127\.0\.0\.1:)\d+`,
  String.raw`\b[12]\d{9}(?:\d{3}|\d{6}|\d{9}|\.\d+)?\b`,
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
  // A path may hold a date or an id, and its rule must come before theirs.
  const isPath = (pattern: string): boolean => TEMPORARY.some(([root]) => pattern.startsWith(root));
  const place = (pattern: string): number =>
    isPath(pattern) ? -1 : VOLATILE.includes(pattern) ? VOLATILE.indexOf(pattern) : VOLATILE.length;
  return {
    text: [...text].sort((a, b) => place(a) - place(b) || (isPath(a) ? compareText(b, a) : 0)),
    request: [...request],
  };
}

const matchesOf = (text: string, pattern: string): string[] => text.match(new RegExp(pattern, "g")) ?? [];

/** A pattern for each volatile part that was replaced, whatever else differs between the two texts. */
function explaining(recorded: string, live: string): string[] {
  const starts = (pattern: RegExp): string[] => [
    ...new Set([...live.matchAll(pattern)].map(([, start = ""]) => escapedForRegExp(start))),
  ];
  const candidates = [
    ...temporaryPaths(recorded, live),
    ...VOLATILE,
    ...starts(PREFIXED_ID).map((prefix) => `\\b${prefix}[A-Za-z0-9]+`),
    HEX_ID,
    ...starts(LABELLED_ID).map((label) => `(?<=${label})[\\w.…-]+`),
  ];
  let rest = [recorded, live];
  return candidates.filter((pattern) => {
    const [before = [], now = []] = rest.map((text) => matchesOf(text, pattern));
    const hasOwn = (ours: string[], theirs: Set<string>): boolean => ours.some((each) => !theirs.has(each));
    if (!hasOwn(before, new Set(now)) || !hasOwn(now, new Set(before))) return false;
    rest = rest.map((text) => text.replace(new RegExp(pattern, "g"), "…"));
    return true;
  });
}

/** Each goes only as deep as the last step that differs, so the name of a file in such a folder still counts. */
function temporaryPaths(recorded: string, live: string): string[] {
  return TEMPORARY.flatMap(([root, step]) => {
    const [before = [], now = []] = [recorded, live].map((text) =>
      matchesOf(text, `${root}(?:${step})+`).map((path) => matchesOf(path.replace(new RegExp(root), ""), step)),
    );
    const depths = before.map(
      (steps, at) => steps.findLastIndex((each, depth) => each !== (now[at]?.[depth] ?? each)) + 1,
    );
    const deepestFirst = [...new Set(depths)].filter(Boolean).sort((a, b) => b - a);
    return deepestFirst.map((depth) => `${root}(?:${step}){${depth}}`);
  });
}

/** Lines for `.trueup/config.yaml`, or none if there is no rule. */
export function ignoreRulesAsYaml(rules: Partial<IgnoreRules>): string[] {
  const lists = Object.entries(rules).flatMap(([key, items]) =>
    items.length === 0 ? [] : [`    ${key}:`, ...items.map((item) => `      - '${item.replaceAll("'", "''")}'`)],
  );
  return lists.length === 0 ? [] : ["agent:", "  ignore:", ...lists];
}
