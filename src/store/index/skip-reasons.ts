/** Why a source file can be left out of the index. */
export const SKIP_REASONS = {
  binary: "it is not text",
  "too-large": "it is larger than maxFileKB",
  minified: "it is minified",
  symlink: "it is a symbolic link",
  unreadable: "it cannot be read",
  "too-deep": "it is nested too deeply",
  "too-slow": "it took too long to parse",
  "parser-failed": "the parser failed on it",
} as const;
export type SkipReason = keyof typeof SKIP_REASONS;
