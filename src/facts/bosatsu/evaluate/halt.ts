import type { Location } from "../../../model/finding.ts";
import { typeNameOf, type Value } from "./values.ts";

/**
 * Evaluation could not go on: the program is `invalid` (Bosatsu's compiler would have refused it), needs something
 * that is `missing` here, or passed a `limit`. The message is a clause, such as "it did not finish".
 */
export class Halt extends Error {
  location?: Location;

  constructor(
    readonly kind: "invalid" | "missing" | "limit",
    message: string,
  ) {
    super(message);
  }
}

export function wrongType(wanted: string, found: Value): Halt {
  return new Halt("invalid", `it is ill-typed (${wanted} was expected, and ${typeNameOf(found)} was found)`);
}

/** What `work` gives, or the `Halt` that ended it. */
export function attempt<Result>(work: () => Result): Result | Halt {
  try {
    return work();
  } catch (error) {
    if (error instanceof Halt) return error;
    throw error;
  }
}
