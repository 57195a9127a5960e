const ONE_LINE_GROUP = /^([ \t]*(?:const|var|type)[ \t]*\([^\n"`/]*[^;\s(][ \t]*)[ \t](?=\)[ \t]*$)/gm;
const GENERIC_ALIAS = /^([ \t]*(?:type[ \t]+)?[\p{L}\w]+\[[\p{L}\w, ]*[\p{L}\w] [^\n=]*\][ \t]*)=(?!=)/gmu;
const NEW_OF_A_VALUE =
  /\bnew(?=\(\s*(?:[-+!&^"'`\d]|(?!(?:func|struct|interface|chan)\b)[\p{L}\w.]+\s*[-+*/%&|^<>=!({]))/gu;
const OWN_MAKE_OR_NEW = /\b(?:make|new)(?=\(\s*\))/g;
const EMPTY_INITIALIZER = /\b((?:if|switch)[ \t]*);/g;

/** Hides what the grammar predates or overlooks. The tree keeps the original text, so fingerprints lose nothing. */
export function prepare(source: string): string {
  return source
    .replace(ONE_LINE_GROUP, "$1;")
    .replace(GENERIC_ALIAS, (whole, head: string) =>
      /^\s*type\s|\w (?:any|comparable|~)/.test(head) ? `${head} ` : whole,
    )
    .replace(NEW_OF_A_VALUE, "NEW")
    .replace(OWN_MAKE_OR_NEW, (name) => name.toUpperCase())
    .replace(EMPTY_INITIALIZER, "$1 ");
}
