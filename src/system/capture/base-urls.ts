import { TrueupError } from "../../model/errors.ts";
import type { Variables } from "./variables.ts";

/** Each as the provider's own SDKs read it: OpenAI's base has the version in it, and the other two do not. */
const DEFAULTS: Record<string, string> = {
  OPENAI_BASE_URL: "https://api.openai.com/v1",
  ANTHROPIC_BASE_URL: "https://api.anthropic.com",
  GOOGLE_GEMINI_BASE_URL: "https://generativelanguage.googleapis.com",
};

/** The rest go through the proxy only where the user has set them. */
const NAMES = [
  ...Object.keys(DEFAULTS),
  "OPENAI_API_BASE",
  "AZURE_OPENAI_ENDPOINT",
  "ANTHROPIC_API_URL",
  "ANTHROPIC_API_BASE",
  "GOOGLE_VERTEX_BASE_URL",
  "GEMINI_BASE_URL",
  "GEMINI_API_BASE",
];

export interface BaseUrl {
  name: string;
  url: string;
  source: "user" | "record" | "default";
  /** What the variable stood for when the run was recorded. */
  recorded?: string;
}

/** Where each variable leads: where the user says, or else where it did in the record, or else to the provider. */
export function baseUrlsFor(variables: Variables, recorded: Variables = {}): BaseUrl[] {
  return NAMES.flatMap((name): BaseUrl[] => {
    const [own, before] = [variables, recorded].map((each) => valueIn(each, name));
    // Azure's client refuses to start with both of these.
    const isExcluded =
      name === "OPENAI_BASE_URL" && (variables.AZURE_OPENAI_ENDPOINT || recorded.AZURE_OPENAI_ENDPOINT);
    const url = own ?? before ?? (isExcluded ? undefined : DEFAULTS[name]);
    if (url === undefined) return [];
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
      const hint = `Set it to an address such as ${DEFAULTS[name] ?? "https://example.com/v1"}, or unset it.`;
      throw new TrueupError({ code: "invalid-base-url", message: `${name} is not an http or https address.`, hint });
    }
    const isDefault = own === undefined && url === DEFAULTS[name];
    return [{ name, url, source: own ? "user" : isDefault ? "default" : "record", recorded: before ?? DEFAULTS[name] }];
  });
}

/** LangChain and LiteLLM have older names, which trueup's default for the newer one must not override. */
function valueIn(variables: Variables, name: string): string | undefined {
  const older = {
    OPENAI_BASE_URL: variables.OPENAI_API_BASE,
    ANTHROPIC_BASE_URL: variables.ANTHROPIC_API_URL || variables.ANTHROPIC_API_BASE,
  }[name];
  const url = (variables[name] || older)?.trim();
  return url ? (URL.canParse(url) ? new URL(url).href : url).replace(/\/+$/, "") : undefined;
}

/** Vercel's provider reads ANTHROPIC_BASE_URL as having /v1 in it, unless it is Anthropic's own address. */
export function withApiVersion(url: string): string {
  return url.replace(/^(https:\/\/api\.anthropic\.com)(?=\/(?:messages|files|skills|models)\b)/, "$1/v1");
}

/** The base that a request's address starts with. Where one gateway is behind several, that of the request's provider. */
export function baseOf(bases: readonly BaseUrl[], url: string): BaseUrl | undefined {
  const isUnder = ({ url: base }: BaseUrl): boolean =>
    url.startsWith(base) && /^(?:[/?]|$)/.test(url.slice(base.length));
  const provider = /\/messages(?:\?|$)/.test(url)
    ? /^ANTHROPIC/
    : /:\w*generateContent/i.test(url)
      ? /GEMINI|GOOGLE/
      : /OPENAI/;
  const longestFirst = bases.filter(isUnder).sort((a, b) => b.url.length - a.url.length);
  return longestFirst.find(({ name }) => provider.test(name)) ?? longestFirst[0];
}
