/** What counts as a secret, by its name or its shape. */

export const REDACTED = "[REDACTED]";

/** A shorter value is too likely to be an ordinary word to be removed wherever it occurs. */
export const SHORTEST_SECRET = 8;

const SECRET_HEADER =
  /auth|cookie|token(?!s)|secret|password|credential|signature|session|key|^openai-(?:organization|project)$/;
const HARMLESS_HEADER = /idempotency|^www-authenticate$|^access-control-|^mcp-session-id$/;

export function isSecretHeader(name: string): boolean {
  return SECRET_HEADER.test(name) && !HARMLESS_HEADER.test(name);
}

export function isSecretVariable(name: string): boolean {
  return /^(?:\w*_)?(?:(?:API|ACCESS)?KEY|TOKEN|SECRET|PASSWORD|PASSWD|PASS|CREDENTIAL|COOKIE|PAT)(?:_?\d+)?$/i.test(
    name,
  );
}

const SECRET_IN_NAME = /key|token|secret|passw|cred|auth|bearer|cookie|(?:^|_)(?:pass|pat|sk)(?:_|$)|_pwd?$/i;
const PLAIN_VARIABLE =
  /(?:^|_)(?:id|name|model|path|dir|file|url|host|user|email|sha|version|branch|ref)s?$|author(?!i)/i;

/** A variable whose name does not settle it may still hold a key: one whose name hints at it, or whose value is random. */
export function mayHoldKey(name: string, value: string): boolean {
  if (PLAIN_VARIABLE.test(name) || !/^\w[\w+/=.~-]{11,}$/.test(value)) return false;
  if (SECRET_IN_NAME.test(name)) return /\d/.test(value) && /[a-z]/i.test(value);
  return (value.match(/[A-Za-z\d]{20,}/g) ?? []).some((run) =>
    [/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(run)),
  );
}

/** A command with only its program, flags, file names, prose and short words left. */
export function withoutPossibleKeys(words: readonly string[]): string[] {
  return words.map((word, index) => {
    if (index === 0 || /^--?[a-z][a-z-]*$|^[\w./\\-]+\.[a-z]{1,4}$/.test(word)) return word;
    return word.replace(/^(--?[\w-]+=)?(\S+)$|(?=\S*[\d_-])\S{8,}/g, (all, flag = "", value = all) =>
      value.length < SHORTEST_SECRET || value.includes("[REDACTED") ? all : flag + REDACTED,
    );
  });
}

const ALWAYS_SECRET =
  /(?:(?:api|access|secret|private|subscription)key|(?:access|refresh|id|auth|authorization|api|session|security|bearer)token|secret|password|passwd|passphrase|authorization|cookie)$/;

/** `token` and `key` also name words of a model's output and entries of a store, so there the value decides. */
export function isSecretField(name: string, value: string, place: "body" | "address"): boolean {
  const plain = name.toLowerCase().replace(/[^a-z]/g, "");
  if (value === "") return false;
  if (ALWAYS_SECRET.test(plain)) return true;
  if (place === "address" && /^(?:key|token|auth|appid|sig|x?(?:amz|goog)?(?:signature|credential))$/.test(plain))
    return value.length >= SHORTEST_SECRET;
  if (plain === "token") return looksMadeUp(value);
  return plain === "key" && /^(?=.*\d)(?=.*[a-z])[\w-]{20,}$/i.test(value) && !/^[\da-f]{8}-[\da-f-]{27}$/i.test(value);
}

export function looksMadeUp(value: string): boolean {
  return /^\S{12,}$/.test(value) && /[\d_-]/.test(value);
}

/** Keys that say what they are. */
export const KEY_SHAPES = new RegExp(
  `(?<![\\w+/-])(?:${[
    "sk-(?=[\\w-]*[\\dA-Z])[\\w-]{20,}",
    "[sr]k_(?:live|test)_\\w{16,}",
    "AIza[\\w-]{35}",
    "(?:gh[pousr]|github_pat|gsk|hf)_\\w{30,}",
    "xox[abprs]-[\\w-]{20,}",
    "A[KS]IA[A-Z\\d]{16}\\b",
    "ya29\\.[\\w.-]{20,}",
    "eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}\\.[\\w-]{8,}",
    "-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*-----END [A-Z ]*PRIVATE KEY-----",
  ].join("|")})`,
  "g",
);

/** The parts of a secret header that could turn up elsewhere on their own. */
export function secretsInHeader(name: string, value: string): string[] {
  if (name.includes("cookie")) {
    const pairs = value.split(/[;,]\s*/).filter((pair) => !/^(?:expires|path|domain|samesite|max-age)=/i.test(pair));
    return pairs.map((pair) => /=(.*)/.exec(pair)?.[1] ?? "").filter((each) => /[\d_-]|.{16}/.test(each));
  }
  const [, scheme, credentials = value] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  if (scheme?.toLowerCase() !== "basic") return [credentials];
  const [user = "", ...password] = Buffer.from(credentials, "base64").toString().split(":");
  return [credentials, password.join(":") || user];
}
