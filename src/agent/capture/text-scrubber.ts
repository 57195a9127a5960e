import { remembered } from "../../model/memo.ts";
import { escapedForRegExp } from "../../model/text.ts";
import { isJsonContainer, JSON_TOKEN, stringIn } from "./json-text.ts";
import { ROOT_MARK } from "./root-mark.ts";
import { isSecretField, KEY_SHAPES, looksMadeUp, REDACTED, SHORTEST_SECRET } from "./secrets.ts";

const NAME = "[\\w-]{0,40}(?:key|token|secret|password|passwd|passphrase|authorization|cookie)";
const FIELD = new RegExp(`("(${NAME})"\\s*:\\s*")([^"\\\\]*(?:\\\\.[^"\\\\]*)*)(?=")`, "gi");
/** As Python prints a dict. */
const PRINTED_FIELD = new RegExp(`('(${NAME})': ')([^'"\\\\\\n]*)(?=')`, "gi");
const PARAMETER = /((?:^|[?&"])([\w-]{3,40})=)([^&#\s"'<>\\]+)/g;
const ASSIGNMENT = /(_(?:KEY|TOKEN|SECRET|PASSWORD)=["']?)([\w.+/=~-]+)|(Bearer )([\w.+/=~-]+)/g;
const URL_PASSWORD = /(:\/\/[^\s/:@"]*:)[^\s/@"]+(?=@)/g;
const MESSAGE_START = '"role"';
const MAX_CACHED_CHARACTERS = 2 ** 26;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

export interface ScrubSettings {
  /** Regular expressions. */
  patterns: readonly string[];
  /** The repository's absolute path. */
  root: string;
}

/** Removes secrets from text, and leaves JSON valid, so that an agent can still read it in a replay. */
export class TextScrubber {
  private readonly known = new Set<string>();
  private knownPattern: RegExp | undefined;
  private readonly patterns: RegExp[];
  /** Such a pattern can match a string in JSON, yet not the quick check's view of it. */
  private readonly hasAnchoredPattern: boolean;
  private readonly root: RegExp | undefined;
  private readonly cleanness = new Map<string, boolean>();
  private readonly literals = new Map<string, string>();
  private cachedCharacters = 0;
  /** The secrets that were met, of those that it was told. */
  readonly met = new Set<string>();

  constructor({ patterns, root }: ScrubSettings) {
    this.patterns = patterns.map((pattern) => new RegExp(pattern, "g"));
    this.hasAnchoredPattern = patterns.some((pattern) => /(?<!\[)\^|\$|\(\?<?!|\\\\|role/.test(pattern));
    const segments = root.split(/[\\/]/).map(escapedForRegExp);
    // A path as short as /app occurs in text that does not mean it.
    if (segments.length > 2 && !root.includes('"'))
      this.root = new RegExp(`(?<![\\w.-])${segments.join("[\\\\/]")}(?![\\p{L}\\p{N}_-]|\\.\\w)`, "gu");
  }

  get secretCount(): number {
    return this.known.size;
  }

  /** From now on, this value is removed wherever it occurs. */
  learn(secret: string): void {
    if (secret.length < SHORTEST_SECRET || this.known.has(secret) || REDACTED.includes(secret)) return;
    this.known.add(secret).add(JSON.stringify(secret).slice(1, -1)).add(Buffer.from(secret).toString("latin1"));
    if (!/\p{Cs}/u.test(secret)) this.known.add(encodeURIComponent(secret));
    this.forgetResults();
    const longestFirst = [...this.known].flatMap(inPieces).sort((a, b) => b.length - a.length);
    this.knownPattern = new RegExp(longestFirst.map(escapedForRegExp).join("|"), "g");
  }

  /** Learns the tokens that a body hands out or presents. */
  learnFields(text: string): void {
    if (this.isSurelyClean(text)) return;
    for (const [, , name = "", value = ""] of text.matchAll(FIELD))
      if (!/^key$|pass/i.test(name) && looksMadeUp(value) && isSecretField(name, value, "body")) this.learn(value);
  }

  scrub(text: string): string {
    if (this.isSurelyClean(text)) return text;
    return isJsonContainer(text) ? this.json(text) : this.plain(text);
  }

  /** Spares most bodies the pass over each of their strings. A request repeats its history, so each message is read once. */
  isSurelyClean(text: string): boolean {
    this.cachedCharacters += text.length;
    if (this.cachedCharacters > MAX_CACHED_CHARACTERS) this.forgetResults();
    if (this.hasAnchoredPattern) return false;
    const messages = text.split(MESSAGE_START);
    return messages.every((message) => remembered(this.cleanness, message, () => this.isClean(message)));
  }

  private forgetResults(): void {
    this.cleanness.clear();
    this.literals.clear();
    this.cachedCharacters = 0;
  }

  private isClean(text: string): boolean {
    const unescaped = text.replace(/\\+(?:u([\da-f]{4})|(.))/gi, (_, code?: string, letter = "") =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
    );
    const mayHoldWindowsRoot = this.root?.source.includes(":") && text.includes(":\\");
    return (
      !mayHoldWindowsRoot && this.plain(text) === text && (unescaped === text || this.plain(unescaped) === unescaped)
    );
  }

  withoutKnown(text: string): string {
    if (!this.knownPattern) return text;
    return text.replace(this.knownPattern, (secret) => {
      this.met.add(secret);
      return REDACTED;
    });
  }

  private plain(text: string): string {
    const marked = this.root ? text.replace(this.root, ROOT_MARK) : text;
    const unnamed = withoutFields(this.withoutKnown(marked).replace(KEY_SHAPES, REDACTED))
      .replace(PARAMETER, (all, start, name, value) => {
        // At the start of a text, `key=value` is as likely to be prose as a form.
        const place = /^[?&]/.test(start) ? "address" : "body";
        return isSecretField(name, value, place) ? start + REDACTED : all;
      })
      .replace(ASSIGNMENT, (all, name, value, scheme, token) =>
        looksMadeUp(value ?? token) && /\d/.test(value ?? token) ? (name ?? scheme) + REDACTED : all,
      )
      .replace(URL_PASSWORD, `$1${REDACTED}`);
    return this.patterns.reduce(withoutPattern, unnamed);
  }

  private json(text: string): string {
    const named = withoutFields(text);
    // A pattern such as `"ssn": "\d+"` covers a key and its value.
    const spans = this.patterns.flatMap((pattern) =>
      [...named.matchAll(pattern)].map(({ 0: found, index }) => ({ start: index, end: index + found.length })),
    );
    let keyAt: number | undefined;
    return named.replace(JSON_TOKEN, (token: string, literal: string | undefined, colon = "", at: number) => {
      const from = keyAt ?? at;
      keyAt = colon ? at : undefined;
      const isCovered = (last: number): boolean =>
        spans.some(({ start, end }) => start >= from && start <= last && end > Math.max(start, at));
      if (literal === undefined)
        return isCovered(at + token.length - 1) || this.withoutKnown(token) !== token ? "0" : token;
      const own = remembered(this.literals, literal, () => this.literal(literal));
      return own === literal && !colon && isCovered(at + 1) ? `"${REDACTED}"` : own + colon;
    });
  }

  private literal(literal: string): string {
    const value = stringIn(literal);
    const scrubbed = isJsonContainer(value) ? this.json(value) : this.plain(value);
    return scrubbed === value ? literal : JSON.stringify(scrubbed);
  }
}

function withoutFields(text: string): string {
  const blanked = (all: string, start: string, name: string, value: string): string =>
    isSecretField(name, value, "body") ? start + REDACTED : all;
  return text.replace(FIELD, blanked).replace(PRINTED_FIELD, blanked);
}

/** The marks themselves are left alone, so that scrubbing twice is scrubbing once. */
function withoutPattern(text: string, pattern: RegExp): string {
  const parts = text.split(/(\[REDACTED\]|\[trueup:root\])/);
  return parts.map((part, index) => (index % 2 ? part : part.replace(pattern, (found) => found && REDACTED))).join("");
}

/** V8 compiles no pattern that holds a longer run of text. */
const LONGEST_LITERAL = 32_000;

function inPieces(secret: string): string[] {
  if (secret.length <= LONGEST_LITERAL) return [secret];
  const middle = secret.length >> 1;
  return [secret.slice(0, middle), secret.slice(middle)].flatMap(inPieces);
}
