export const PREDEF = "Bosatsu/Predef";
export const TRUEUP_IO = "Trueup/IO";
/** Not built in, but Bosatsu's own tools run its `Main` and `ProgTest` values. */
export const PROG = "Bosatsu/Prog";
