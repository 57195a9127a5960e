import { TrueupError } from "../../model/errors.ts";
import { remembered } from "../../model/memo.ts";

/** Two tokens can be paired if they have one `family`, and are the same if they also have one `name`. */
export interface Token {
  family: string;
  name: string;
  /** The score for pairing it with the same token. No less than `near`. */
  same: number;
  /** The score for pairing it with another of its family. */
  near: number;
}

/** Indexes into the two sequences. Null is a gap. */
export type Pair = [a: number | null, b: number | null];

export const MAX_ALIGNED = 60_000;
const GAP = -1;
const UNRELATED = -5;
const [DIAGONAL, DELETE, INSERT] = [0, 1, 2];
const BLOCK_CELLS = 32 * 2 ** 20;

/**
 * Needleman-Wunsch. Ties go to the diagonal, then to a deletion, traced from the end. The whole table of moves would not
 * fit in memory, so one row of scores is kept for each block of rows, and a block's moves are computed when the trace reaches it.
 */
export function align(a: readonly Token[], b: readonly Token[], blockCells = BLOCK_CELLS): Pair[] {
  refuseTooLong(Math.max(a.length, b.length));
  const table = new Table(a, b);
  const pairs: Pair[] = [];
  let [i, j] = [a.length, b.length];
  // Pairing two equal last tokens is always among the best, and wins the tie.
  while (i > 0 && j > 0 && table.isSame(i - 1, j - 1)) pairs.push([--i, --j]);

  const height = Math.max(1, Math.min(i, Math.floor(blockCells / Math.max(j, 1))));
  const moves = new Uint8Array(height * j);
  const firstRows = [Int32Array.from({ length: j + 1 }, (_, column) => column * GAP)];
  for (let top = 0; top + height < i; top += height) {
    const scores = (firstRows.at(-1) as Int32Array).slice();
    table.fill(scores, top, top + height, j, moves);
    firstRows.push(scores);
  }
  while (i > 0 && j > 0) {
    const [top, width] = [(firstRows.length - 1) * height, j];
    table.fill(firstRows.pop() as Int32Array, top, i, width, moves);
    while (i > top && j > 0) {
      const move = moves[(i - top - 1) * width + j - 1];
      pairs.push([move === INSERT ? null : --i, move === DELETE ? null : --j]);
    }
  }
  while (i > 0) pairs.push([--i, null]);
  while (j > 0) pairs.push([null, --j]);
  return pairs.reverse();
}

export function refuseTooLong(steps: number): void {
  if (steps <= MAX_ALIGNED) return;
  throw new TrueupError({
    code: "too-large",
    message: `A run has ${steps} steps, and at most ${MAX_ALIGNED} can be compared.`,
    hint: "Split the scenario into shorter ones.",
  });
}

class Table {
  private readonly families: [Int32Array, Int32Array];
  private readonly names: [Int32Array, Int32Array];

  constructor(
    private readonly a: readonly Token[],
    b: readonly Token[],
  ) {
    const numbers = new Map<string, number>();
    const numbered = (tokens: readonly Token[], key: "family" | "name"): Int32Array =>
      new Int32Array(tokens.map((token) => remembered(numbers, token[key], () => numbers.size)));
    this.families = [numbered(a, "family"), numbered(b, "family")];
    this.names = [numbered(a, "name"), numbered(b, "name")];
  }

  isSame(i: number, j: number): boolean {
    return this.families[0][i] === this.families[1][j] && this.names[0][i] === this.names[1][j];
  }

  /** Advances `scores` from row `top` to row `bottom`, and notes each cell's move. */
  fill(scores: Int32Array, top: number, bottom: number, width: number, moves: Uint8Array): void {
    const [families, names] = [this.families[1], this.names[1]];
    for (let row = top, cell = 0; row < bottom; row++) {
      const [family, name] = [this.families[0][row], this.names[0][row]];
      const { same, near } = this.a[row] as Token;
      let corner = scores[0] as number;
      let left = corner + GAP;
      scores[0] = left;
      for (let column = 0; column < width; column++, cell++) {
        const above = scores[column + 1] as number;
        let best = corner + (families[column] !== family ? UNRELATED : names[column] === name ? same : near);
        let move = DIAGONAL;
        if (above + GAP > best) {
          best = above + GAP;
          move = DELETE;
        }
        if (left + GAP > best) {
          best = left + GAP;
          move = INSERT;
        }
        moves[cell] = move;
        scores[column + 1] = best;
        corner = above;
        left = best;
      }
    }
  }
}
