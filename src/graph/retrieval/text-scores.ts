import {
  type Hits,
  IN_FILE_NAME,
  IN_FOLDER,
  IN_NAME,
  IN_OWNER,
  lengthIn,
  MAX_COUNT,
  type SearchedFile,
} from "./postings.ts";
import { TUNING } from "./tuning.ts";

/** Scores by a file's place in `Hits.files`, and by a passage's number. */
export interface Scores {
  files: Float64Array;
  passages: Float64Array;
}

type Weights = ReadonlyMap<string, number>;

/** BM25's inverse document frequency. */
export function rarity(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

function saturated(count: number, saturation: number, lengthShare: number, relativeLength: number): number {
  return count / (count + saturation * (1 - lengthShare + lengthShare * relativeLength));
}

/** Scores files and their passages against the terms of a topic. */
export class TextScorer {
  /** The file that holds each passage, or -1 if the passage is out of date. */
  private readonly fileOf: Int32Array;
  private readonly passageCount: number;
  private readonly totalLength: number;

  constructor(private readonly hits: Hits) {
    const { files } = hits;
    this.fileOf = new Int32Array(files.reduce((end, file) => Math.max(end, file.first + file.passages), 0)).fill(-1);
    for (const [index, { first, passages }] of files.entries()) this.fileOf.fill(index, first, first + passages);
    this.passageCount = files.reduce((sum, file) => sum + file.passages, 0);
    this.totalLength = files.reduce((sum, file) => sum + file.length, 1);
  }

  /** BM25F, over whole files and over passages, and the words that are in each file's path. */
  words(weights: Weights): Scores & { paths: Float64Array } {
    const { files } = this.hits;
    const scores = { ...this.empty(), paths: new Float64Array(files.length) };
    const meanFile = this.totalLength / files.length;
    const meanPassage = this.totalLength / this.passageCount;
    const { inName, inOwner, passageSaturation, passageLength, fileSaturation, fileLength } = TUNING;
    for (const [term, weight] of weights) {
      const counts = new Map<number, number>();
      const inPaths = new Map<number, number>();
      const postings = this.current(term);
      const passageWeight = weight * rarity(postings.length / 2, this.passageCount) ** TUNING.passageRarity;
      for (let at = 0; at < postings.length; at += 2) {
        const passage = postings[at] as number;
        const occurrence = postings[at + 1] as number;
        const file = this.fileOf[passage] as number;
        const count = (occurrence & MAX_COUNT) + (occurrence & IN_NAME ? inName : 0);
        const withOwner = count + (occurrence & IN_OWNER ? inOwner : 0);
        const match = saturated(withOwner, passageSaturation, passageLength, lengthIn(occurrence) / meanPassage);
        add(scores.passages, passage, passageWeight * match);
        counts.set(file, (counts.get(file) ?? 0) + count);
        if (occurrence & (IN_FILE_NAME | IN_FOLDER)) inPaths.set(file, occurrence & IN_FILE_NAME ? 1 : 0.5);
      }
      const fileWeight = weight * rarity(counts.size, files.length);
      for (const [file, count] of counts) {
        const relativeLength = (files[file] as SearchedFile).length / meanFile;
        add(scores.files, file, fileWeight * saturated(count, fileSaturation, fileLength, relativeLength));
      }
      for (const [file, share] of inPaths) add(scores.paths, file, weight * share * rarity(inPaths.size, files.length));
    }
    return scores;
  }

  /** For names and phrases, which point at one place: a term's weight is shared among the files that have it. */
  exact(weights: Weights): Scores {
    const scores = this.empty();
    for (const [term, weight] of weights) {
      const passages = this.current(term).filter((_, at) => at % 2 === 0);
      const files = new Set(passages.map((passage) => this.fileOf[passage] as number));
      for (const passage of passages) add(scores.passages, passage, weight / passages.length);
      for (const file of files) add(scores.files, file, weight / files.size);
    }
    return scores;
  }

  private empty(): Scores {
    return { files: new Float64Array(this.hits.files.length), passages: new Float64Array(this.fileOf.length) };
  }

  /** A term's postings less those out of date, so that an index that was updated scores as a new one does. */
  private current(term: string): number[] {
    const postings: number[] = [];
    for (const list of this.hits.postings.get(term) ?? []) {
      for (let at = 0; at < list.length; at += 2) {
        const passage = list[at] as number;
        if ((this.fileOf[passage] ?? -1) >= 0) postings.push(passage, list[at + 1] as number);
      }
    }
    return postings;
  }
}

function add(scores: Float64Array, index: number, amount: number): void {
  scores[index] = (scores[index] as number) + amount;
}

export function highest(scores: Iterable<number>): number {
  let most = 0;
  for (const score of scores) if (score > most) most = score;
  return most;
}
