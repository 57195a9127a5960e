import { isAlias, isCollection, isMap, isPair, isScalar, parseAllDocuments } from "yaml";

/** Text that some YAML reader takes for another type when it has no quotes: `no`, `1.10`, `2026-01-01`. */
const MAY_NOT_BE_TEXT = /^(?:[-+.]?\d.*|[-+]?\.(?:inf|nan)|~|null|true|false|y|n|yes|no|on|off|<<|=|)$/i;

/** Undefined for a template, and for text that is not YAML. */
export function yamlTokens(text: string): unknown[] | undefined {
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
  } catch (error) {
    // Nested past the depth of the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
