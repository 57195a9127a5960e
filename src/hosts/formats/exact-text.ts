/** A file's text with all that is needed to write the same bytes again. `decodeText` is no use here, as it evens out line ends. */
export interface ExactText {
  /** Without the byte order mark. */
  text: string;
  encode(text: string): Buffer;
}

const BOM = "\ufeff";
/** Bytes that are not UTF-8 are held as lone surrogates, which no real text contains. */
const STRAY_BASE = 0xdc00;
const STRAY = /([\udc80-\udcff])/u;

export function exactText(bytes: Buffer): ExactText {
  const { text, encode } = decoded(bytes);
  return text.startsWith(BOM) ? { text: text.slice(1), encode: (edited) => encode(BOM + edited) } : { text, encode };
}

function decoded(bytes: Buffer): ExactText {
  const mark = bytes.length % 2 === 0 ? bytes.subarray(0, 2).toString("hex") : "";
  if (mark === "fffe" || mark === "feff") {
    const ordered = (units: Buffer): Buffer => (mark === "feff" ? Buffer.from(units).swap16() : units);
    return { text: ordered(bytes).toString("utf16le"), encode: (text) => ordered(Buffer.from(text, "utf16le")) };
  }
  const text = bytes.toString("utf8");
  if (Buffer.from(text).equals(bytes)) return { text, encode: (edited) => Buffer.from(edited) };
  return {
    text: bytes
      .toString("latin1")
      .replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(STRAY_BASE + byte.charCodeAt(0))),
    encode: (edited) =>
      Buffer.concat(
        edited
          .split(STRAY)
          .map((piece, index) => (index % 2 ? Buffer.of(piece.charCodeAt(0) - STRAY_BASE) : Buffer.from(piece))),
      ),
  };
}

export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}
