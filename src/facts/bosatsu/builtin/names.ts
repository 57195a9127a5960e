export const PREDEF = "Bosatsu/Predef";
export const TRUEUP_IO = "Trueup/IO";
