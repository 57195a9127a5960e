/**
 * Matches sticky patterns in one text, and looks only once for a closer that is not there. Otherwise thousands of
 * unclosed quotes or comments would each be followed to the end, in time that grows with their square.
 *
 * A pattern for something enclosed ends in an alternative named `unclosed`: an opener, and as much of the text after it
 * as the pattern is then sure to match nowhere in.
 */
export class PatternReader {
  private readonly unclosed = new Map<RegExp, { start: number; end: number }>();

  constructor(private readonly text: string) {}

  at(offset: number, pattern: RegExp): string | undefined {
    const known = this.unclosed.size > 0 ? this.unclosed.get(pattern) : undefined;
    if (known && known.start <= offset && offset < known.end) return undefined;
    pattern.lastIndex = offset;
    const match = pattern.exec(this.text);
    if (match?.groups?.unclosed === undefined) return match?.[0];
    this.unclosed.set(pattern, { start: offset, end: pattern.lastIndex });
    return undefined;
  }

  /** What the first of these patterns matches. */
  firstAt(offset: number, patterns: readonly RegExp[]): string | undefined {
    for (const pattern of patterns) {
      const match = this.at(offset, pattern);
      if (match !== undefined) return match;
    }
    return undefined;
  }

  /** The text cut at every match, which stand at the odd places. `opener` is global, and finds where one may start. */
  split(opener: RegExp, patterns: readonly RegExp[]): string[] {
    const pieces: string[] = [];
    let from = 0;
    opener.lastIndex = 0;
    for (let found = opener.exec(this.text); found; found = opener.exec(this.text)) {
      const match = this.firstAt(found.index, patterns);
      opener.lastIndex = found.index + (match?.length || 1);
      if (!match) continue;
      pieces.push(this.text.slice(from, found.index), match);
      from = opener.lastIndex;
    }
    return [...pieces, this.text.slice(from)];
  }
}
