/** For a `PatternReader`. */
export const BLOCK_COMMENT = /\/\*(?:[\s\S]*?\*\/|(?<unclosed>[\s\S]*))/y;
