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
      ? await yamlTokens(text)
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

/** Text that some YAML reader takes for another type when it has no quotes: `no`, `1.10`, `2026-01-01`. */
const MAY_NOT_BE_TEXT = /^(?:[-+.]?\d.*|[-+]?\.(?:inf|nan)|~|null|true|false|y|n|yes|no|on|off|<<|=|)$/i;

async function yamlTokens(text: string): Promise<unknown[] | undefined> {
  const { isAlias, isCollection, isMap, isPair, isScalar, parseAllDocuments } = await import("yaml");
  const tokensOf = (node: unknown): unknown => {
    if (isPair(node)) return [tokensOf(node.key), tokensOf(node.value)];
    if (isAlias(node)) return ["alias", node.source];
    if (isCollection(node)) return [isMap(node) ? "map" : "list", node.tag, node.anchor, node.items.map(tokensOf)];
    if (!isScalar(node)) return null;
    const value = String(node.value ?? "");
    return [node.type === "PLAIN" && MAY_NOT_BE_TEXT.test(value) ? "plain" : "text", node.tag, node.anchor, value];
  };
  try {
    const documents = [
      ...parseAllDocuments(text, { schema: "failsafe", uniqueKeys: false, logLevel: "silent", prettyErrors: false }),
    ];
    // A template's `{{ a }}` parses as nested maps, and its `#` lines may not be comments.
    if (/(?<!\$)\{[{%]/.test(text) || documents.some((document) => document.errors.length > 0)) return undefined;
    return documents.map((document) => tokensOf(document.contents));
  } catch {
    return undefined;
  }
}
