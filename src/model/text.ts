export interface DecodedText {
  /** Without a byte order mark, and with LF line ends. */
  text: string;
  hadBom: boolean;
  lineEnd: "\n" | "\r\n";
}

const BINARY_SNIFF_BYTES = 8000;
/** What Windows-1252 puts at 0x80 to 0x9F. Node 20 decodes that label as Latin-1, which has controls there. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

/** Reads a file as people save them: UTF-8, UTF-16 or a one-byte encoding. Undefined for binary content. */
export function decodeText(bytes: Buffer): DecodedText | undefined {
  const raw = decode(bytes);
  if (raw === undefined) return undefined;
  const hadBom = raw.startsWith("\ufeff");
  const body = hadBom ? raw.slice(1) : raw;
  if (!body.includes("\r")) return { text: body, hadBom, lineEnd: "\n" };
  return { text: body.replace(/\r\n?/g, "\n"), hadBom, lineEnd: body[body.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n" };
}

function decode(bytes: Buffer): string | undefined {
  const order = bytes.length % 2 === 0 ? utf16Order(bytes) : undefined;
  if (order) {
    const text = (order === "little" ? bytes : Buffer.from(bytes).swap16()).toString("utf16le");
    // Unpaired surrogates would all hash alike.
    return /[\0\p{Cs}]/u.test(text) ? undefined : text;
  }
  const text = bytes.toString("utf8");
  const isUtf8 = !text.includes("\ufffd") || Buffer.from(text).equals(bytes);
  const head = bytes.subarray(0, BINARY_SNIFF_BYTES);
  // A NUL or two inside a string literal does not make valid UTF-8 binary.
  if (head.includes(0) && (!isUtf8 || head.filter((byte) => byte === 0).length * 100 > head.length)) return undefined;
  if (isUtf8) return text;
  return bytes.toString("latin1").replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252[byte.charCodeAt(0) - 0x80] as string);
}

function utf16Order(bytes: Buffer): "little" | "big" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "little";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "big";
  if (bytes.length < 8 || (bytes[0] !== 0 && bytes[1] !== 0)) return undefined;
  const isAsciiAt = (parity: number): boolean =>
    bytes.subarray(0, 16).every((byte, index) => (index % 2 === parity ? byte >= 9 && byte < 127 : byte === 0));
  if (isAsciiAt(0)) return "little";
  return isAsciiAt(1) ? "big" : undefined;
}

/** The inverse of `decodeText`, always as UTF-8. */
export function encodeText({ text, hadBom, lineEnd }: DecodedText): string {
  return (hadBom ? "\ufeff" : "") + (lineEnd === "\n" ? text : text.replaceAll("\n", lineEnd));
}

export function escapedForRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
