import type { ContextResult } from "../app/context/context.ts";
import { answerText } from "../graph/retrieval/answer.ts";

/** Exactly the text that `result.tokens` counts. Anything added to it would break the budget. */
export function contextText(result: ContextResult): string {
  return answerText(result);
}
