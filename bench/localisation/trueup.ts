import { countTokens as countCl100k } from "gpt-tokenizer/encoding/cl100k_base";
import { countTokens as countO200k } from "gpt-tokenizer/encoding/o200k_base";
import type { ContextResult } from "../../src/app/context/context.ts";
import { contextText } from "../../src/report/context.ts";
import { readFile } from "../support/folders.ts";
import { run } from "../support/process.ts";
import { pathOf, trueupCommand } from "../support/trueup.ts";

export interface CountedAnswer {
  /** Best first. */
  files: string[];
  /** In o200k, as is `fileTokens`. */
  tokens: number;
  fileTokens: number;
  /** Under both tokenizers, the text costs no more than its budget, and no more than the answer says. */
  isWithinBudget: boolean;
}

const AS_TEXT = { disallowedSpecial: new Set<string>() };

/** trueup's default answer, counted with the real tokenizers. */
export async function trueupAnswer(root: string, topic: string): Promise<CountedAnswer> {
  const { stdout } = await run({ ...trueupCommand(root, "--json", "context", "-"), input: topic });
  const result: ContextResult = JSON.parse(stdout);
  const text = `${contextText(result)}\n`;
  const files = [...new Set(result.items.filter(({ id }) => /^(sym|file):/.test(id)).map(({ id }) => pathOf(id)))];
  const tokens = countO200k(text, AS_TEXT);
  return {
    files,
    tokens,
    fileTokens: files.reduce((sum, path) => sum + countO200k(readFile(root, path), AS_TEXT), 0),
    isWithinBudget: Math.max(tokens, countCl100k(text, AS_TEXT)) <= Math.min(result.budget, result.tokens),
  };
}
