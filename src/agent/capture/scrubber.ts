import type { HttpHeaders } from "../../model/http.ts";
import type { HttpRequest, HttpResponse, InputPiece } from "../recording.ts";
import { editedTogether, withDeltasEdited } from "./fragments.ts";
import { bufferOf, textOf } from "./json-text.ts";
import {
  isSecretField,
  isSecretHeader,
  isSecretVariable,
  mayHoldKey,
  REDACTED,
  SHORTEST_SECRET,
  secretsInHeader,
} from "./secrets.ts";
import { type ScrubSettings, TextScrubber } from "./text-scrubber.ts";

type Variables = Record<string, string | undefined>;

/** These describe one connection, or bytes that are stored decompressed. */
const TRANSPORT_HEADER =
  /^(?:host|connection|keep-alive|date|expect|te|transfer-encoding|accept-encoding|content-(?:length|encoding))$/;

/** Everything passes through here on its way to the disk. It remembers each key that it meets, to remove its echoes. */
export class Scrubber {
  private readonly texts: TextScrubber;
  private readonly keys: [name: string, value: string][];

  constructor(settings: ScrubSettings, variables: Variables) {
    this.texts = new TextScrubber(settings);
    this.keys = Object.entries(variables).flatMap(([name, value]) =>
      value && isSecretVariable(name) ? [[name, value] as [string, string]] : [],
    );
    for (const [, value] of this.keys) this.texts.learn(value.trim());
    for (const [name, value = ""] of Object.entries(variables)) if (mayHoldKey(name, value)) this.texts.learn(value);
  }

  /** It grows when a key is learnt. */
  get secretCount(): number {
    return this.texts.secretCount;
  }

  /** For bytes that were scrubbed before some key was known. The same object if they do not hold one. */
  withoutEchoes(bytes: Buffer): Buffer {
    const text = textOf(bytes) ?? bytes.toString("latin1");
    if (!isStream(text) && this.texts.withoutKnown(text) === text) return bytes;
    const scrubbed = this.body(bytes, true);
    return scrubbed === bytes ? bytes : bufferOf(scrubbed);
  }

  /** The variables that the agent is likely to insist on. */
  keyVariables(): string[] {
    const used = this.keys.filter(([name, value]) => /API_?KEY$/i.test(name) || this.texts.met.has(value));
    return used.map(([name]) => name);
  }

  text(text: string): string {
    return this.texts.scrub(text);
  }

  /** JSON that may hand out a token. */
  document(text: string): string {
    this.texts.learnFields(text);
    return this.texts.scrub(text);
  }

  request({ method, url, headers, body }: HttpRequest): HttpRequest {
    this.learnHeaders(headers);
    const open = Object.fromEntries(Object.entries(headers).filter(([name]) => !isSecretHeader(name)));
    const address = this.url(url);
    const isForm = headers["content-type"]?.includes("x-www-form-urlencoded");
    const form = isForm ? textOf(body) : undefined;
    const isPairs = form !== undefined && !/^\s*[[{]/.test(form);
    const scrubbed = isPairs ? Buffer.from(this.query(form)) : this.body(body);
    return { method, url: address, body: scrubbed, headers: this.headers(open) };
  }

  response(response: HttpResponse): HttpResponse {
    this.learnHeaders(response.headers);
    const { "set-cookie": _, ...headers } = response.headers;
    return { ...response, body: this.body(response.body, true), headers: this.headers(headers) };
  }

  url(url: string): string {
    const [, start = "", path = "", query] = /^(\w+:\/\/)?(?:[^/?]*@)?([^?]*)(?:\?(.*))?$/s.exec(url) ?? [];
    const end = query === undefined ? "" : `?${this.query(query)}`;
    const segments = path.split("/").map((segment) => this.encoded(segment));
    return start + this.texts.scrub(segments.join("/")) + end;
  }

  /** A key from a variable is stored as that variable's name, so that a live run can put it back. */
  command(words: readonly string[]): string[] {
    return words.map((word, index) => {
      const [, flag = "", value = word] = /^([\w-]+=)(.*)$/s.exec(word) ?? [];
      const variable = this.keys.find(([, key]) => key.length >= SHORTEST_SECRET && word.includes(key));
      if (variable) {
        const [name, key] = variable;
        this.texts.met.add(key);
        const parts = word.split(key).map((part) => this.text(part));
        return parts.join(`[REDACTED:${name}]`);
      }
      const before = words[index - 1] ?? "";
      const label = flag || (/^--[\w-]+$/.test(before) && !word.startsWith("-") ? before : "");
      if (!isSecretField(label, value, "body")) return this.text(word);
      this.texts.learn(value);
      return flag + REDACTED;
    });
  }

  input(pieces: readonly InputPiece[]): InputPiece[] {
    const texts = pieces.map(({ bytes }) => bufferOf(bytes).toString("latin1"));
    const edited = editedTogether(texts, (whole) =>
      bufferOf(this.body(Buffer.from(whole, "latin1"))).toString("latin1"),
    );
    return pieces.flatMap((piece, index) =>
      edited[index] === "" && texts[index] !== ""
        ? []
        : { ...piece, bytes: Buffer.from(edited[index] ?? "", "latin1") },
    );
  }

  private learnHeaders(headers: HttpHeaders): void {
    for (const [name, value] of Object.entries(headers)) {
      if (!isSecretHeader(name)) continue;
      for (const secret of secretsInHeader(name, value)) {
        this.texts.learn(secret);
        this.texts.met.add(secret);
      }
    }
  }

  private headers(headers: HttpHeaders): HttpHeaders {
    const kept = Object.entries(headers).filter(([name]) => !TRANSPORT_HEADER.test(name));
    return Object.fromEntries(kept.map(([name, value]) => [name, isSecretHeader(name) ? REDACTED : this.text(value)]));
  }

  private query(query: string): string {
    const pairs = query.split("&").map((pair) => {
      const [, name = "", value] = /^([^=]*)(?:=(.*))?$/s.exec(pair) ?? [];
      if (value === undefined) return this.encoded(name);
      if (!isSecretField(name, decoded(value), "address")) return `${this.encoded(name)}=${this.encoded(value)}`;
      this.texts.learn(decoded(value));
      this.texts.met.add(decoded(value));
      return `${name}=${REDACTED}`;
    });
    return pairs.join("&");
  }

  private encoded(part: string): string {
    const direct = this.texts.withoutKnown(part);
    const text = decoded(direct);
    const scrubbed = this.texts.scrub(text);
    return scrubbed === text
      ? direct
      : encodeURIComponent(scrubbed).replace(/%5B(REDACTED|trueup)(%3Aroot)?%5D/g, decoded);
  }

  private body(body: Uint8Array, mayStream = false): Uint8Array {
    const utf8 = textOf(body);
    // Byte for byte, so that a file, or a stream cut inside a character, comes back whole.
    const text = utf8 ?? bufferOf(body).toString("latin1");
    this.texts.learnFields(text);
    const scrubbed = mayStream && isStream(text) ? this.stream(text) : this.texts.scrub(text);
    return scrubbed === text ? body : Buffer.from(scrubbed, utf8 === undefined ? "latin1" : "utf8");
  }

  private stream(text: string): string {
    const joined = withDeltasEdited(text, (words) => this.texts.scrub(words));
    if (/^\s*\[/.test(joined) || this.texts.isSurelyClean(joined)) return this.texts.scrub(joined);
    return joined.replace(/^(data: ?)?(.+)$/gm, (_, start = "", rest) => start + this.texts.scrub(rest));
  }
}

/** Server-sent events, a JSON value a line, or Gemini's array of chunks. */
function isStream(text: string): boolean {
  return /^data:|^\{.*\}\r?\n\{/m.test(text) || /^\s*\[\s*\{\s*"candidates"/.test(text);
}

function decoded(part: string): string {
  return /[%+]/.test(part) ? (new URLSearchParams(`v=${part.replaceAll("&", "%26")}`).get("v") ?? part) : part;
}
