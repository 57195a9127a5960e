// A prompt as a source file builds it, from fixed text and values.

/** Its fixed texts, with runs of white space made one space. A value stands between each two. */
type Template = string[];

/** `${x}` and `#{x}`, `{{ x }}`, `{x}`, and `%s`. Braces that hold anything but an expression are an example of JSON. */
const PLACEHOLDER = /[$#]\{[^{}]*\}|\{\{[^{}"]*\}\}|\{(?:\w[^{}\n]*)?\}|%(?:\(\w+\))?[sdv]/;
const LITERAL = /("""|'''|`)((?:\\.|[^\\]){0,100000}?)\1|(["'])((?:\\.|(?!\3)[^\\\n]){0,100000})\3/sy;
const QUOTE = /"""|'''|["'`]/g;
const VALUE = String.raw`[\w$.]+(?:\([^()"'\`\n]*\)|\[[^\]\n]*\])*`;
/** What joins one literal to the next, with or without a value between them. */
const JOINT = new RegExp(String.raw`\s*(?:\+\s*(?:(${VALUE})\s*\+\s*)?)?[frFR]{0,2}(?=["'\`])`, "y");
const VALUE_BEFORE = /[\w)\]]\s*\+\s*[frFR]{0,2}$/;
const VALUE_AFTER = /\s*\+/y;

const PHRASE_WORDS = 4;
const MAX_PHRASES = 100;
const MIN_FIXED = 12;
/** So much fixed text shows a template to be the prompt's, however long its values are. */
const AMPLE_FIXED = 60;

const squeezed = (text: string): string => text.replace(/\s+/g, " ");

/** Short runs of the prompt's words that no language escapes. Its template holds those that no value is part of. */
export function phrasesOf(prompt: string): string[] {
  const phrases = prompt.split(/[^ -~]|["'`\\]/).flatMap((piece) => {
    const words = piece.trim().split(" ");
    return words.slice(PHRASE_WORDS - 1).map((_, at) => words.slice(at, at + PHRASE_WORDS).join(" "));
  });
  const step = Math.ceil(phrases.length / MAX_PHRASES);
  return [...new Set(phrases.filter((phrase, at) => at % step === 0 && phrase.length >= MIN_FIXED))];
}

/**
 * The templates in `source` that can give the prompt. Two are equal unless their fixed words differ: the values' names,
 * the quotes, and how the text is indented or cut into literals do not count.
 */
export function templatesFor(source: string, prompt: string): string[] {
  const text = squeezed(prompt).trim();
  return [[source], ...joinedLiterals(source)]
    .map(templateOf)
    .filter((template) => gives(template, text))
    .map((template) => JSON.stringify(template));
}

function templateOf(texts: readonly string[]): Template {
  const fixed = texts.flatMap((text) => squeezed(text).split(PLACEHOLDER));
  return fixed.map((text, at) => {
    const opened = at === 0 ? text.trimStart() : text;
    return at === fixed.length - 1 ? opened.trimEnd() : opened;
  });
}

function gives(template: Template, prompt: string): boolean {
  const size = template.join("").length;
  if (size < MIN_FIXED || size < Math.min(prompt.length / 2, AMPLE_FIXED)) return false;
  if (template.length === 1) return template[0] === prompt;
  // A value may be empty, or end in white space, so the spaces beside it may not all be there.
  const [first = "", ...rest] = template.map((text) => text.trim());
  const last = rest.pop() ?? "";
  if (!prompt.startsWith(first) || !prompt.endsWith(last)) return false;
  let at = first.length;
  for (const text of rest) {
    const found = prompt.indexOf(text, at);
    if (found === -1) return false;
    at = found + text.length;
  }
  return at <= prompt.length - last.length;
}

/**
 * Each string with those that are joined to it, cut where a value is added. The language is unknown, so any quote may
 * open one. What a closing quote or an apostrophe opens gives no prompt.
 */
function* joinedLiterals(source: string): Generator<string[]> {
  const continuing = new Set<number>();
  for (const { index } of source.matchAll(QUOTE)) {
    if (continuing.has(index) || source[index - 1] === "\\") continue;
    const texts = VALUE_BEFORE.test(source.slice(Math.max(0, index - 80), index)) ? ["", ""] : [""];
    for (let literal = matchAt(LITERAL, source, index); literal; ) {
      texts.push(texts.pop() + unescaped(literal[2] ?? literal[4] ?? ""));
      const end = literal.index + literal[0].length;
      const joint = matchAt(JOINT, source, end);
      if (joint ? joint[1] : matchAt(VALUE_AFTER, source, end)) texts.push("");
      literal = joint && matchAt(LITERAL, source, end + joint[0].length);
      if (literal) continuing.add(literal.index);
    }
    yield texts;
  }
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function unescaped(literal: string): string {
  return literal.replace(/\\(\r?\n|.)/g, (_, mark: string) =>
    mark.endsWith("\n") ? "" : /[nrt]/.test(mark) ? " " : mark,
  );
}
