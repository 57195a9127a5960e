import { ownName, type SymbolFacts } from "../../languages/file-facts.ts";
import { fileId, parseCodeLocator, symbolId } from "../../model/locator.ts";
import { excerpt } from "../../model/wording.ts";
import { edgesFrom } from "../code/edges.ts";
import type { Resolver } from "../code/resolver.ts";
import type { CodeItem } from "./answer.ts";
import type { Mention } from "./mentions.ts";
import type { Candidate } from "./packing.ts";
import { byScore, type RankedFile, unmatched } from "./rank-files.ts";
import { isInlineTest } from "./roles.ts";
import { highest } from "./text-scores.ts";
import { TUNING } from "./tuning.ts";

const MAX_SIGNATURE_LENGTH = 100;
/** A further symbol of a file needs this share of the score of the file's best. */
const MIN_SHARE = 0.45;
/** Each further symbol of a file counts for less, so that one file does not fill the answer. */
const DECAY = 0.88;
/** How many of the best files lend weight to the code that they use. */
const SEEDS = 3;
/** What a file gains when a belief that fits the topic perfectly is linked to it alone. */
const LINKED = 2;

export function symbolItem(path: string, symbol: SymbolFacts): CodeItem {
  const signature = excerpt(symbol.signature, MAX_SIGNATURE_LENGTH);
  return { id: symbolId(path, symbol.name), kind: symbol.kind, line: symbol.line, signature };
}

export function fileItem(path: string): CodeItem {
  return { id: fileId(path), kind: "file" };
}

/** Adds what the graph knows to the ranking of files. `linked` is the code of matching beliefs, with weights up to 1. */
export function withGraph(
  ranked: readonly RankedFile[],
  linked: ReadonlyMap<string, number>,
  resolver: Resolver,
): RankedFile[] {
  const gains = new Map<string, number>();
  const gain = (id: string, amount: number): void => {
    const path = parseCodeLocator(id)?.path ?? "";
    gains.set(path, Math.max(gains.get(path) ?? 0, amount));
  };
  for (const [id, weight] of linked) gain(id, LINKED * weight);
  for (const { path, ...file } of ranked.slice(0, SEEDS)) {
    const [best] = scoredParts({ path, ...file }, resolver, linked);
    for (const { to } of best?.symbol ? edgesFrom(resolver, { path, symbol: best.symbol }) : [])
      if (parseCodeLocator(to)?.path !== path) gain(to, TUNING.used);
  }
  const known = new Set(ranked.map(({ path }) => path));
  const added = [...linked.keys()].flatMap((id): RankedFile[] => {
    const path = parseCodeLocator(id)?.path ?? "";
    if (known.has(path) || !resolver.code.project.has(path)) return [];
    known.add(path);
    return [unmatched(path)];
  });
  return [...ranked, ...added]
    .map((file) => ({ ...file, score: file.score + (gains.get(file.path) ?? 0) }))
    .sort(byScore);
}

/** The symbols of these files that fit best. Each file's first has the file's score, so the files keep their order. */
export function codeCandidates(
  files: readonly RankedFile[],
  linked: ReadonlyMap<string, number>,
  resolver: Resolver,
): Candidate[] {
  const top = files[0]?.score || 1;
  return files.flatMap((file) => {
    const parts = scoredParts(file, resolver, linked);
    const best = parts[0]?.score || 1;
    return parts
      .filter(({ symbol, score }, place) => place === 0 || (symbol && score >= MIN_SHARE * best))
      .map(({ symbol, score }, place) => ({
        item: symbol ? symbolItem(file.path, symbol) : fileItem(file.path),
        score: (file.score / top) * (place === 0 ? 1 : (score / best) * DECAY ** place),
        file,
      }));
  });
}

interface Part {
  /** Absent for the text outside every symbol. */
  symbol?: SymbolFacts;
  score: number;
}

/** Top-level text is mostly imports, and a symbol says more than a file's name does. */
const TOP_LEVEL = 0.3;
/** More than words, a name and a phrase can add up to. */
const IN_FRAME = 3;

function scoredParts(file: RankedFile, { code }: Resolver, linked: ReadonlyMap<string, number>): Part[] {
  const symbols = code.facts(file.path)?.symbols ?? [];
  const [topLevel = 0, ...scores] = file.passageScores();
  const frames = file.mentions.map((mention) => ({ symbol: symbolAt(mention, symbols), weight: mention.weight }));
  const parts = symbols.map((symbol, index) => {
    const inFrame = highest(frames.filter((frame) => frame.symbol === symbol).map(({ weight }) => weight));
    const link = linked.get(symbolId(file.path, symbol.name)) ?? 0;
    const weight = isInlineTest(symbol.name) ? (file.testWeight ?? 1) : 1;
    return { symbol, score: weight * (scores[index] ?? 0) + IN_FRAME * inFrame + LINKED * link };
  });
  const whole = { score: TOP_LEVEL * topLevel + LINKED * (linked.get(fileId(file.path)) ?? 0) };
  return [whole, ...parts].sort((a, b) => b.score - a.score);
}

/** A frame's line may be from another version of the file, so the function's name counts first. */
function symbolAt({ line, near }: Mention, symbols: readonly SymbolFacts[]): SymbolFacts | undefined {
  const words = new Set(near.match(/[\w$\u0080-\uffff]+/g));
  const named = symbols.filter((symbol) => words.has(ownName(symbol)));
  const callable = named.filter(({ kind }) => kind === "function" || kind === "method");
  const distance = ({ spans }: SymbolFacts): number =>
    line === undefined ? 0 : Math.min(...spans.map(([start, end]) => Math.max(start - line, line - end, 0)));
  const around = line === undefined ? named : symbols.filter((symbol) => distance(symbol) === 0);
  const hasOwner = ({ owner }: SymbolFacts): number => Number(words.has(owner));
  return (callable.length > 0 ? callable : around)
    .toSorted((a, b) => hasOwner(b) - hasOwner(a) || distance(a) - distance(b) || b.line - a.line)
    .at(0);
}
