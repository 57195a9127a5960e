import { TrueupError } from "../../model/errors.ts";

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A slug becomes a file's name, on every platform. */
export function requireSlug(typed: string, prefix: string): string {
  const slug = (typed.startsWith(prefix) ? typed.slice(prefix.length) : typed).normalize("NFC");
  const isPortable =
    /^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}._-]*[\p{L}\p{M}\p{N}])?$/u.test(slug) && !WINDOWS_DEVICE.test(slug);
  if (isPortable && Buffer.byteLength(slug) <= 100) return slug;
  const reason = WINDOWS_DEVICE.test(slug) ? ": Windows allows no file of that name" : "";
  throw new TrueupError({
    code: "invalid-slug",
    message: `${JSON.stringify(typed.slice(0, 120))} cannot be a slug${reason}.`,
    hint: `Use up to 100 letters, digits, hyphens, dots and underscores, such as: ${slugOf(slug) || "session-expiry"}`,
  });
}

/** A slug made from a title's first words. */
export function slugOf(text: string, maxLength = 32): string {
  const words =
    text
      .normalize("NFC")
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  let slug = [...(words.shift() ?? "")].slice(0, 24).join("");
  for (const word of words) {
    if (slug.length + word.length >= maxLength) break;
    slug += `-${word}`;
  }
  return WINDOWS_DEVICE.test(slug) ? `${slug}-1` : slug;
}
