import { TrueupError } from "../../model/errors.ts";

/** Something that embedding needs is missing or broken. Callers go on without it. */
export function unavailable(message: string, hint: string): TrueupError {
  return new TrueupError({ code: "no-embeddings", message, hint });
}
