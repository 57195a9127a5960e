import type { Claim } from "./claim.ts";

/**
 * Whether a claim's `value` is the literal that a site printed, given as JSON or as the card's own text. Undefined if
 * the literal is one that JSON cannot spell.
 */
export function isSameLiteral(claimed: Claim["value"], printed: string | undefined): boolean | undefined {
  if (printed === undefined) return undefined;
  if (claimed === printed) return true;
  const json = printed.replace(/^(-?\d+)n$/, "$1").replace(/^(True|False)$/, (word) => word.toLowerCase());
  try {
    const literal: unknown = JSON.parse(json);
    const isExact = typeof literal !== "number" || Math.abs(literal) <= Number.MAX_SAFE_INTEGER;
    return isExact && (typeof literal !== "object" || literal === null) ? literal === claimed : undefined;
  } catch {
    return undefined;
  }
}
