import { digest } from "../model/digest.ts";
import { extensionOf } from "../model/paths.ts";

const JSON_EXTENSIONS = new Set([".json", ".jsonc", ".webmanifest"]);
const YAML_EXTENSIONS = new Set([".yaml", ".yml"]);

/**
 * The fingerprint of a text file in none of the indexed languages. JSON and YAML count by their tokens, so that a
 * formatter leaves them clean. In any other file, such as a prompt, every character counts but for the final line ends.
 */
export async function dataFileHash(path: string, text: string): Promise<string> {
  const extension = extensionOf(path);
  const tokens = JSON_EXTENSIONS.has(extension)
    ? jsonTokens(text)
    : YAML_EXTENSIONS.has(extension)
      ? (await import("./yaml-tokens.ts")).yamlTokens(text)
      : undefined;
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return digest(tokens ? `tokens ${JSON.stringify(tokens)}` : `text ${text.slice(0, end)}`);
}

/** Numbers keep their digits, and keys their order and their repeats: a parsed value would lose all three. */
function jsonTokens(text: string): string[] | undefined {
  const token = /\s+|\/\/[^\n]*|\/\*[\s\S]*?\*\/|("[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}[\]:,]|[\w.+-]+)/y;
  const tokens: string[] = [];
  try {
    while (token.lastIndex < text.length) {
      const match = token.exec(text);
      if (!match) return undefined;
      const [, found] = match;
      if (found === undefined) continue;
      if ((found === "}" || found === "]") && tokens.at(-1) === ",") tokens.pop();
      tokens.push(found.startsWith('"') ? JSON.stringify(JSON.parse(found)) : found);
    }
  } catch {
    return undefined;
  }
  return tokens;
}
